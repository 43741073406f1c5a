// A room's policy, on a fake clock.

#include <stdexcept>

#include <gmock/gmock.h>

#include "tests/hosting/fake_room.hpp"

namespace tautline::app {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr Sender teacher{1, v1::ROLE_HOST, "Teacher"};
constexpr Sender bot{2, v1::ROLE_HOST, "Bot"};
constexpr Sender ada{3, v1::ROLE_PLAYER, "Ada"};
constexpr Sender bo{4, v1::ROLE_PLAYER, "Bo"};

constexpr const char* push = "push {body {name: 'ball'} impulse {y: 1}}";
constexpr const char* add = R"(add {piece: '{"bodies": [{"position": [0, 9]}]}'})";
constexpr const char* pause = "set_clock {paused: true}";

struct RoomPolicy : ::testing::Test, FakeRoom {
    void join(bool wants_repeats = true) { runner.inbox().attend({.clients = 1, .wants_repeats = wants_repeats}); }

    /// Runs until a tick has begun and ended, in the midst of which `meanwhile` is called.
    void during_a_tick(std::function<void()> meanwhile) {
        in_tick = std::move(meanwhile);
        while (in_tick) {
            now = std::max(now, runner.next_turn());
            turn();
        }
    }
};

/// A long step from a client that would send it again after a restart.
struct ResentStep : RoomPolicy {
    ResentStep() {
        send(resumer, push);
        send(resumer, std::string("step {ticks: 100000000 edits {edits {") + push + "}}}");
        reading_cost = 100us;
        step_for(1s);
    }

    void step_for(Duration duration) {
        for (const Time end = now + duration; now < end;) turn();
    }

    [[nodiscard]] auto stored_edits() const { return std::ranges::count_if(records, &v1::Record::has_edit); }

    static constexpr Sender resumer{5, v1::ROLE_HOST, "Bot", true};
};

TEST_F(ResentStep, IsStoredInPartOnlyTogetherWithAnAnswerThatSaysSo) {
    EXPECT_EQ(stored_edits(), 1);
    EXPECT_THAT(answered(), ElementsAre(1));
    EXPECT_EQ(answers_if_lost.size(), 0);
    step_for(2s);
    EXPECT_EQ(stored_edits(), 2);
    ASSERT_EQ(answers_if_lost.size(), 1);
    EXPECT_EQ(answers_if_lost[0].outcome.reply.number(), 2);
    EXPECT_THAT(answers_if_lost[0].outcome.reply.refusal().message(), HasSubstr("some of its ticks stand"));
}

TEST_F(ResentStep, NeverHappenedIfTheServerStopsFirst) {
    const std::size_t stored = records.size();
    send(resumer, push);
    runner.inbox().close({now});
    run_for(1s);
    EXPECT_TRUE(runner.is_finished());
    EXPECT_EQ(records.size(), stored);
    EXPECT_THAT(answered(), ElementsAre(1));
}

TEST_F(RoomPolicy, TicksAtItsRateInOneTurnForEachSnapshot) {
    join();
    run_for(10s + 1ms);
    EXPECT_EQ(latest->tick, 600);
    EXPECT_EQ(beats, 200);
    EXPECT_LE(turns, 203);
}

TEST_F(RoomPolicy, PublishesEveryTickOnlyIfAskedAndTheRateWasNotChosen) {
    const auto snapshots_in_a_second = [this] {
        run_for(100ms);
        const std::uint64_t before = latest->sequence;
        const int beats_before = beats;
        run_for(1s);
        EXPECT_EQ(beats - beats_before, 20);
        return latest->sequence - before;
    };
    runner.inbox().attend({.clients = 1, .wants_every_tick = true});
    run_for(1ms);
    EXPECT_EQ(snapshots_in_a_second(), 60);
    join();
    EXPECT_EQ(snapshots_in_a_second(), 20);
    options.every_tick = false;
    runner.inbox().attend({.clients = 1, .wants_every_tick = true});
    EXPECT_EQ(snapshots_in_a_second(), 20);
}

TEST_F(RoomPolicy, RunsWithNoSnapshotsUntilSomeoneJoins) {
    ASSERT_EQ(ask(teacher, "set_rules {keep_running: true}"), "");
    run_for(10s + 1ms);
    EXPECT_EQ(latest->tick, 0);
    EXPECT_LE(turns, 110);
    EXPECT_EQ(runner.status().dropped_time(), 0);
    join();
    run_for({});
    EXPECT_EQ(latest->tick, 600);
}

TEST_F(RoomPolicy, AnIdleRoomAsksForNoTurn) {
    EXPECT_EQ(runner.next_turn(), Time::max()) << "nobody is there";
    join(false);
    ASSERT_EQ(ask(teacher, "set_clock {manual: true}"), "");
    run_for(1s);
    EXPECT_EQ(runner.next_turn(), Time::max());

    const int before = beats;
    ASSERT_EQ(ask(teacher, "step {ticks: 3}"), "");
    run_for(1s);
    EXPECT_EQ(beats, before + 1);
    EXPECT_EQ(latest->tick, 3);

    join(true);
    run_for(1s);
    EXPECT_NEAR(beats, before + 21, 1);
}

TEST_F(RoomPolicy, CommandsKeepTheOrderOfArrivalWhileNoHostIsKeptWaiting) {
    for (const Sender& sender : {ada, bot, bo}) send(sender, push);
    send(teacher, "reset {}");
    run_for({});
    EXPECT_THAT(answered(), ElementsAre(1, 2, 3, 4));
}

TEST_F(RoomPolicy, AWaitingHostPassesThePlayersAndKeepsItsOwnOrder) {
    for (int i = 0; i < 3; ++i) send(ada, add);
    send(teacher, push);
    send(teacher, "set_rules {frozen: true}");
    now += host_patience;
    run_for({});
    EXPECT_THAT(answered(), ElementsAre(4, 5, 1, 2, 3));
    EXPECT_THAT(answers.back().outcome.reply.refusal().message(), HasSubstr("frozen"));
}

TEST_F(RoomPolicy, WhatAResetHasPassedDoesNotLandAfterIt) {
    send(ada, add);
    send(bot, "step {ticks: 5}");
    send(teacher, "reset {}");
    send(bo, push);
    now += host_patience;
    run_for({});
    ASSERT_THAT(answered(), ElementsAre(3, 2, 1, 4));
    EXPECT_THAT(answers[2].outcome.reply.refusal().message(), HasSubstr("a host took the room in hand"));
    EXPECT_EQ(latest->tick, 0);
    ASSERT_EQ(latest->bodies.size(), 1);
    EXPECT_EQ(latest->bodies[0].velocity, (Vec2{1, 1}));
}

TEST_F(RoomPolicy, WaitingHostsAndPlayersTakeTurns) {
    for (const Sender& sender : {ada, ada, ada, bot, bot}) send(sender, push);
    now += host_patience;
    run_for({});
    EXPECT_THAT(answered(), ElementsAre(4, 1, 5, 2, 3));
}

TEST_F(RoomPolicy, TwoHostsDoNotInterruptEachOtherForEver) {
    Inbox& inbox = runner.inbox();
    send(bot, "load {built_in: 'playground'}");
    Inbox::Waiting load = inbox.take(now).value();
    send(teacher, "reset {}");
    now += host_patience;
    EXPECT_TRUE(inbox.pressure_on(SessionId{bot.id}, {}, now).ready_urgent);
    inbox.put_back(std::move(load));
    EXPECT_TRUE(inbox.take(now).value().request.command.has_reset());
    EXPECT_FALSE(inbox.pressure_on(SessionId{teacher.id}, {}, now).ready_urgent);
    EXPECT_TRUE(inbox.pressure_on({}, {}, now).other_urgent) << "it still stops a tick";
}

TEST_F(RoomPolicy, AKickDropsThatPlayersQueue) {
    for (const Sender& sender : {ada, bo, ada}) send(sender, add);
    Inbox::Waiting in_hand = runner.inbox().take(now).value();
    runner.inbox().expel(PersonId{ada.id});
    EXPECT_TRUE(runner.inbox().pressure_on(SessionId{ada.id}, {}, now).was_expelled);
    runner.inbox().put_back(std::move(in_hand));
    run_for({});
    EXPECT_THAT(answered(), ElementsAre(2));
}

TEST_F(RoomPolicy, PlayersCannotFillTheHostsQueue) {
    room::Request flood{SessionId{ada.id}, {PersonId{ada.id}, ada.role}};
    while (runner.inbox().add(flood, now)) continue;
    send(teacher, pause);
    now += host_patience;
    turn();
    EXPECT_THAT(answered(), ElementsAre(1));
}

TEST_F(RoomPolicy, APauseAbandonsATickOnlyOnceItHasWaited) {
    join();
    during_a_tick([this] {
        send(teacher, pause);
        now += host_patience / 2;
        runner.watch(false);
    });
    run_for({});
    const std::uint64_t reached = latest->tick;
    EXPECT_EQ(reached, 1);

    ASSERT_EQ(ask(teacher, "set_clock {paused: false}"), "");
    during_a_tick([this] {
        send(teacher, pause);
        now += host_patience;
        runner.watch(false);
    });
    turn();
    EXPECT_EQ(answers.back().outcome.reply.number(), sent);
    EXPECT_EQ(answers.back().outcome.reply.tick(), reached);
    EXPECT_EQ(runner.status().health(), v1::RoomStatus::RECOVERING);
    run_for({});
    EXPECT_EQ(runner.status().health(), v1::RoomStatus::WELL);
    EXPECT_EQ(latest->tick, reached);
}

TEST_F(RoomPolicy, AStepThatYieldsItsThreadGoesOnWithTheSameBits) {
    send(bot, "step {ticks: 60 edits {edits {push {body {name: 'ball'} impulse {y: 1}}}}}");
    during_a_tick([this] {
        now += host_patience;
        runner.watch(true);
    });
    EXPECT_EQ(runner.status().health(), v1::RoomStatus::RECOVERING);
    run_for({});
    const BodyState ball = answers.at(0).outcome.state->body("ball");
    EXPECT_EQ(ball.velocity, (Vec2{1, 1}));
    EXPECT_NEAR(ball.position.y, 1, 1e-12);
}

TEST_F(RoomPolicy, AnotherHostsResetEndsALongStepButItsSendersOwnWaits) {
    reading_cost = 1ms;
    send(bot, "step {ticks: 1000}");
    send(bot, "reset {}");
    run_for(10s);
    EXPECT_EQ(answers.at(0).outcome.state->tick, 1000);

    send(bot, "step {ticks: 100000000}");
    turn();
    const Time asked = now;
    send(teacher, "reset {}");
    while (answers.size() < 4) turn();
    EXPECT_THAT(answers.at(2).outcome.reply.refusal().message(), HasSubstr("stopped after"));
    EXPECT_LT(now - asked, 2 * host_patience);
}

TEST_F(RoomPolicy, AHostsResetEndsItsOwnStepIfOneTickIsStuck) {
    send(teacher, "step {ticks: 1}");
    during_a_tick([this] {
        send(teacher, "reset {}");
        now += own_tick_patience;
        runner.watch(false);
    });
    turn();
    ASSERT_THAT(answered(), ElementsAre(1, 2));
    EXPECT_THAT(answers[0].outcome.reply.refusal().message(), HasSubstr("stopped after 0 of the 1 ticks"));
}

TEST_F(RoomPolicy, ATaskWaitsForARecoveryAndNoLonger) {
    join();
    bool saw_world = false;
    during_a_tick([&] {
        runner.inbox().add_task([&](const room::Room* room) { saw_world = room != nullptr; });
        send(teacher, pause);
        now += host_patience;
        runner.watch(false);
    });
    run_for({});
    EXPECT_TRUE(saw_world);
}

TEST_F(RoomPolicy, AStuckRoomNamesTheLatestEditWhileItIsStuck) {
    join();
    ASSERT_EQ(ask(ada, add), "");
    ASSERT_EQ(ask(bo, push), "");
    ASSERT_NE(ask(bo, "remove {name: 'nobody'}"), "");
    during_a_tick([this] {
        now += 2s;
        runner.watch(false);
        const v1::RoomStatus status = runner.status();
        EXPECT_EQ(status.health(), v1::RoomStatus::STUCK);
        EXPECT_EQ(status.latest_edit().verb(), "add");
        EXPECT_EQ(status.latest_edit().author(), "Ada");
        EXPECT_THAT(log_text.str(), HasSubstr(R"(room "lab" is stuck: one tick or command has taken 2.0 s so far; )"
                                              R"(the latest edit was add by "Ada" at tick 0)"));
    });
    EXPECT_EQ(runner.status().health(), v1::RoomStatus::BEHIND);
    turn();
    EXPECT_THAT(log_text.str(), HasSubstr(R"(skips no tick; the latest edit was add by "Ada")"));
    run_for(2s);
    EXPECT_EQ(runner.status().health(), v1::RoomStatus::WELL);
    ASSERT_EQ(ask(bo, push), "");
    EXPECT_EQ(runner.status().latest_edit().author(), "Bo");
}

TEST_F(RoomPolicy, AFullDiskRefusesEditsButNotAPauseOrAFreeze) {
    journal.failure = "the disk is full";
    EXPECT_THAT(ask(ada, add), HasSubstr("the disk is full"));
    for (const char* command : {pause, "set_rules {frozen: true}", "set_clock {paused: false}"}) {
        EXPECT_EQ(ask(teacher, command), "");
        EXPECT_FALSE(answers.back().changed_room) << "or it would be turned into a warning";
    }
    EXPECT_TRUE(records.back().settings().rules().frozen());
}

TEST_F(RoomPolicy, ClosingAbandonsATickAndAnswersAllThatWaits) {
    join();
    run_for(1s + 1ms);
    during_a_tick([this] {
        send(ada, add);
        runner.inbox().close({now});
        now += host_patience;
        runner.watch(false);
    });
    run_for({});
    EXPECT_TRUE(runner.is_finished());
    EXPECT_THAT(answers.at(0).outcome.reply.refusal().message(), HasSubstr("the room stopped"));
    EXPECT_EQ(room::Room(records, {}).tick(), 60);
}

TEST(FailedRoom, IsReportedAndLeftAloneUntilAHostLoadsAScene) {
    FakeRoom failed([]() -> room::Room { throw std::runtime_error("a record is damaged"); });
    EXPECT_EQ(failed.runner.status().health(), v1::RoomStatus::FAILED);
    EXPECT_THAT(failed.runner.status().trouble(), HasSubstr("a record is damaged"));
    EXPECT_THAT(failed.log_text.str(), HasSubstr(R"(room "lab": it cannot be recovered: a record is damaged)"));
    for (const char* command : {push, pause, "reset {}", "step {ticks: 1}"}) {
        EXPECT_THAT(failed.ask(teacher, command), HasSubstr("cannot be recovered"));
    }
    EXPECT_THAT(failed.ask(teacher, "load {text: '{'}"), HasSubstr("line 1"));
    EXPECT_TRUE(failed.records.empty());
    EXPECT_EQ(failed.runner.next_turn(), Time::max());

    EXPECT_EQ(failed.ask(teacher, "load {built_in: 'playground'}"), "");
    EXPECT_EQ(failed.runner.status().health(), v1::RoomStatus::WELL);
    EXPECT_EQ(room::Room(failed.records, {}).world().count<BodyId>(), failed.latest->bodies.size());
}

}  // namespace
}  // namespace tautline::app
