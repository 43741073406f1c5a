#include "tests/net/crowd_fixture.hpp"

namespace tautline::testing {
namespace {

using namespace std::chrono_literals;

class StillRoom : public CrowdTest {};

TEST_F(StillRoom, RepeatsItselfOnlyForThoseWhoNeedIt) {
    Guest& modern = join();
    modern.read();
    EXPECT_FALSE(attendance.wants_repeats);
    Guest& old = join([](v1::Hello& hello) { hello.set_no_repeats(false); });
    EXPECT_TRUE(attendance.wants_repeats);
    for (int i = 0; i < 5; ++i) beat(still_snapshot());
    EXPECT_EQ(modern.count(Message::kSnapshot), 1);
    EXPECT_EQ(old.count(Message::kSnapshot), 5);
    old.session.leave(now);
    EXPECT_FALSE(attendance.wants_repeats);
}

TEST_F(StillRoom, SendsEveryKindOfChangeOnce) {
    Guest& guest = join();
    guest.read();
    const std::vector<std::function<void(Snapshot&)>> changes{
        [](Snapshot& world) { world.bodies[1].velocity.x += 1; }, [](Snapshot& world) { ++world.tick; },
        [](Snapshot& world) { ++world.epoch; },
        [](Snapshot& world) { world.structure = std::make_shared<const Structure>(falling_structure(3, 2)); }};
    Snapshot world = *still_snapshot();
    for (const auto& change : changes) {
        guest.heard.clear();
        change(world);
        for (int i = 0; i < 3; ++i) {
            world.sequence = ++sequence;
            room().publish({.snapshot = std::make_shared<Snapshot>(world), .on_beat = i > 0});
            guest.read();
        }
        EXPECT_EQ(guest.count(Message::kSnapshot), 1);
    }
}

TEST_F(StillRoom, SendsAChangeOfARouteAlone) {
    Guest& guest = join();
    Snapshot world = *still_snapshot();
    Structure tied = falling_structure(3, 2);
    tied.strings = {{.id = StringId{1}, .a = BodyId{1}, .b = BodyId{2}, .length = 9, .reel = ReelInfo{1, 1}}};
    world.structure = std::make_shared<const Structure>(tied);
    for (const double reeled : {8, 7}) {
        world.sequence = ++sequence;
        world.routes = {{StringId{1}, reeled}};
        beat(std::make_shared<Snapshot>(world));
        ASSERT_TRUE(guest.heard.back().snapshot().has_routes());
        EXPECT_EQ(guest.heard.back().snapshot().routes().lengths(0), reeled);
    }
}

TEST_F(StillRoom, SendsNoBodiesWhileItSleepsWithItsClockRunning) {
    Guest& modern = join();
    Guest& old = join([](v1::Hello& hello) { hello.set_no_repeats(false); });
    Snapshot world = *still_snapshot();
    world.clock_speed = 1;
    for (const bool moves : {true, false, false, true}) {
        world.sequence = ++sequence;
        world.tick += 3;
        if (moves) world.bodies[0].position.x += 1;
        beat(std::make_shared<Snapshot>(world));
        EXPECT_EQ(modern.heard.back().snapshot().tick(), world.tick);
        EXPECT_EQ(modern.heard.back().snapshot().has_exact(), moves);
        EXPECT_TRUE(old.heard.back().snapshot().has_exact());
    }
}

TEST_F(StillRoom, GivesASlowReaderAChangeThatOnlyRepeatsHaveFollowed) {
    Guest& guest = join();
    guest.read();
    for (int i = 0; i < 3; ++i) room().publish({.snapshot = still_snapshot(2, 2), .on_beat = true});
    guest.read();
    EXPECT_EQ(guest.heard.back().snapshot().body_count(), 2);
}

TEST_F(StillRoom, SendsOneRepeatForAnEmptyAcknowledgement) {
    Guest& guest = join();
    guest.read();
    v1::ClientMessage ask;
    ask.mutable_ack();
    send(guest, ask);
    EXPECT_TRUE(attendance.wants_repeats);
    beat(still_snapshot());
    EXPECT_FALSE(attendance.wants_repeats);
    beat(still_snapshot());
    EXPECT_EQ(guest.count(Message::kSnapshot), 2);
}

TEST_F(StillRoom, BeatsUntilTheFirstReadingsHaveCome) {
    Guest& guest = join([](v1::Hello& hello) { hello.mutable_subscription()->set_readings(true); });
    guest.read();
    EXPECT_TRUE(attendance.wants_repeats);
    room().publish({.snapshot = still_snapshot(), .readings = v1::Readings(), .on_beat = true});
    guest.read();
    EXPECT_EQ(guest.count(Message::kReadings), 1);
    EXPECT_FALSE(attendance.wants_repeats);
}

TEST_F(StillRoom, TellsOfNewRulesWithoutABeat) {
    Guest& guest = join();
    wait(1s);
    v1::RoomInfo info;
    info.mutable_rules()->set_frozen(true);
    room().publish({.info = info});
    wait();
    EXPECT_TRUE(guest.heard.back().room().rules().frozen());
}

TEST_F(StillRoom, PromptsAQuietClientBeforeItHangsUp) {
    Guest& guest = join();
    guest.read();
    guest.heard.clear();
    while (!guest.session.close_reason()) {
        guest.session.advance(guest.session.deadline());
        guest.read();
    }
    EXPECT_EQ(guest.session.deadline(), now + limits::silence);
    EXPECT_GE(guest.count(Message::KIND_NOT_SET), 2);
}

TEST_F(StillRoom, AnswersAHostAheadOfALongWorld) {
    beat(still_snapshot(10'000, 2));
    Guest& host = join([](v1::Hello& hello) { hello.set_host_token("token"); });
    ASSERT_TRUE(decoded(host.session.take_outgoing().value()).has_structure());
    command(host, [](v1::Command& command) { command.mutable_get_status(); });
    command(host, [](v1::Command& command) { command.mutable_set_clock()->set_paused(true); });
    room::Outcome paused{.follows_updates = true};
    paused.reply.set_number(2);
    host.session.deliver(paused);
    host.read();
    EXPECT_TRUE(host.heard.at(0).has_attachment());
    EXPECT_EQ(host.heard.at(1).reply().number(), 1);
    EXPECT_EQ(host.heard.at(2).reply().number(), 2);
    EXPECT_TRUE(host.heard.back().has_snapshot());
}

TEST_F(StillRoom, KeepsTwoLongAnswersApart) {
    Guest& host = join([](v1::Hello& hello) { hello.set_host_token("token"); });
    host.read();
    command(host, [](v1::Command& command) { command.mutable_get_state(); });
    room::Outcome state{.state = still_snapshot(10'000, 2)};
    state.reply.set_number(1);
    host.session.deliver(state);
    ASSERT_TRUE(host.session.take_outgoing());
    command(host, [](v1::Command& command) { command.mutable_get_status(); });
    host.read();
    const std::size_t last = host.heard.size() - 1;
    EXPECT_EQ(host.heard.at(last - 2).reply().number(), 1);
    EXPECT_TRUE(host.heard.at(last - 1).has_attachment());
    EXPECT_EQ(host.heard.at(last).reply().number(), 2);
}

}  // namespace
}  // namespace tautline::testing
