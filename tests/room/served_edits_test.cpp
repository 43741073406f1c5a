#include <future>
#include <string>
#include <utility>

#include <gmock/gmock.h>

#include <tautline/testing/test_server.hpp>
#include "common/protocol/limits.hpp"
#include "tests/bots/refusals.hpp"
#include "tests/e2e/relay.hpp"
#include "tests/e2e/scenes.hpp"

namespace tautline::testing {
namespace {

using ::testing::ElementsAre;

TEST(Edits, OneClientSeesWhatAnotherAddsPlacesAndRemoves) {
    const TestServer server(space_scene);
    const Client watcher = server.join(Transport::udp);
    Client builder = server.join(Transport::tcp);

    const Added added = builder.add(R"({"bodies": [{"name": "moon", "position": [10, 0]}],
                                        "strings": [{"name": "tether", "a": "ball", "b": "moon", "length": 900}]})");
    EXPECT_THAT(added.bodies, ElementsAre(BodyId{4}));
    EXPECT_THAT(added.strings, ElementsAre(StringId{1}));

    const Receipt placed = builder.place(added.bodies.at(0), {20, 5}, {0, 3});
    const Snapshot seen = watcher.wait_for_tick(placed.tick + 1);
    const double elapsed = static_cast<double>(seen.tick - placed.tick) / 60;
    EXPECT_LT(length(seen.body("moon").position - Vec2{20, 5 + 3 * elapsed}), 1e-9);
    EXPECT_EQ(seen.structure->find_body("moon")->placements, 1);
    EXPECT_EQ(seen.structure->strings.size(), 1);

    EXPECT_TRUE(watcher.wait_for_tick(builder.remove("tether").tick + 1).structure->strings.empty());
}

TEST(Edits, ThatAreUndoneReachEveryClientWithTheirOldIds) {
    const TestServer server(space_scene);
    const Client by_udp = server.join(Transport::udp);
    Client builder = server.join(Transport::tcp);
    const BodyState first = builder.state().bodies.at(0);
    const Added copied = builder.copy({.bodies = {first.id}}, {0, 50});
    EXPECT_EQ(by_udp.wait_for_tick(builder.remove(first.id).tick + 1).bodies.size(), 3);

    const Undone undone = builder.undo();
    EXPECT_THAT(undone.summary, ::testing::HasSubstr("brought back"));
    for (const Client* client : {&by_udp, &std::as_const(builder)}) {
        const Snapshot seen = client->wait_for_tick(undone.tick + 1);
        ASSERT_EQ(seen.bodies.size(), 4);
        EXPECT_EQ(seen.bodies.front().id, first.id);
        EXPECT_EQ(seen.bodies.back().id, copied.bodies.at(0));
    }
    builder.redo();
    EXPECT_THAT([&] { builder.redo(); }, is_refused(ErrorCode::nothing_to_undo));
}

TEST(Edits, ToALargeWorldAreInAJoinersFirstSnapshot) {
    Scene scene;
    for (int i = 0; i < 1500; ++i) scene.body("", {.position = {2.0 * i, 0}});
    const TestServer server(scene, {.snapshot_rate = limits::min_snapshot_rate, .clock = ClockKind::manual});
    Client builder = server.join();
    for (std::uint64_t removed = 1; removed <= 5; ++removed) {
        builder.remove(BodyId{removed});
        builder.place(BodyId{1000}, {-1.0 * static_cast<double>(removed), 5});
        const Snapshot first = server.join(Transport::tcp).next_snapshot(0, patience).value();
        EXPECT_EQ(first.bodies.size(), 1500 - removed);
        EXPECT_EQ(first.structure->find_body(BodyId{1000})->placements, removed);
        EXPECT_EQ(builder.rooms().at(0).bodies, 1500 - removed);
    }
}

TEST(Edits, ThatAreRefusedSayWhyAndLeaveTheConnectionOpen) {
    const TestServer server(space_scene);
    Client bot = server.join(Role::player);
    EXPECT_THAT([&] { bot.add(R"({"bodies": [{}]})"); }, is_refused(ErrorCode::invalid));
    EXPECT_THAT([&] { bot.add("{\"\xff\": 1}"); }, is_refused(ErrorCode::invalid));
    EXPECT_THAT([&] { bot.add(std::string(100'000, ' ')); }, is_refused(ErrorCode::over_limit));
    EXPECT_THAT([&] { bot.remove("\xff"); }, is_refused(ErrorCode::unknown_body));
    EXPECT_THAT([&] { bot.place(BodyId{99}, {0, 0}); }, is_refused(ErrorCode::unknown_body));
    EXPECT_EQ(bot.state().bodies.size(), 3);
}

TEST(Edits, AResetBringsBackTheSceneForEveryone) {
    const TestServer server(space_scene);
    const Client watcher = server.join(Transport::udp);
    Client host = server.join(Transport::tcp);
    host.push("1", {5, 0});
    const Receipt removed = host.remove("ball");
    EXPECT_EQ(watcher.wait_for_tick(removed.tick + 1).find_body("ball"), nullptr);

    const Receipt reset = host.reset();
    EXPECT_GT(reset.epoch, removed.epoch);
    const Snapshot seen = watcher.wait_until([&](const Snapshot& snapshot) { return snapshot.epoch == reset.epoch; });
    EXPECT_EQ(seen.body("ball").id, BodyId{1});
    EXPECT_EQ(seen.body("1").position, (Vec2{0, -500}));
    EXPECT_EQ(host.state().bodies, seen.bodies);
}

TEST(Edits, ShowToAClientThatJoinsAsSoonAsTheyAreAnswered) {
    const TestServer server(space_scene, {.snapshot_rate = limits::min_snapshot_rate});
    Client host = server.join(Transport::tcp);
    host.remove("ball");
    EXPECT_EQ(server.join(Transport::tcp).latest().find_body("ball"), nullptr);
    host.reset();
    EXPECT_NE(server.join(Transport::tcp).latest().find_body("ball"), nullptr);
}

TEST(Edits, MixWithAnotherClientsRequestsForTheState) {
    constexpr std::uint64_t removals = 20;
    const TestServer server(drifting_points(removals + 1));
    Client reader = server.join(Transport::tcp);
    auto removing = std::async(std::launch::async, [&] {
        Client remover = server.join(Transport::tcp);
        for (std::uint64_t id = 1; id <= removals; ++id) remover.remove(BodyId{id});
    });
    std::size_t left = removals + 1;
    EXPECT_TRUE(eventually([&] {
        const std::size_t seen = reader.state().bodies.size();
        EXPECT_LE(seen, left);
        left = seen;
        return left == 1;
    }));
    removing.get();
}

class EditsUnderLoss : public ::testing::TestWithParam<SnapshotForm> {
protected:
    static Client join_through(Relay& relay) {
        Client client(relay.address(), {.transport = Transport::udp, .timeout = patience, .snapshots = GetParam()});
        relay.lose_every(5);
        return client;
    }
};

TEST_P(EditsUnderLoss, ARemovedBodyNeverComesBackAndALateJoinerNeverSeesIt) {
    constexpr std::uint64_t bodies = 90;
    constexpr std::uint64_t removals = 10;
    constexpr int snapshots_after_each = 6;
    const TestServer server(drifting_points(bodies), {.snapshot_rate = 60});
    Relay relay(server.port());
    Client watcher = join_through(relay);

    // The bodies go in the order of their ids, so the lowest id left says how many have gone.
    std::uint64_t sequence = 0;
    std::uint64_t lowest_id = 1;
    for (std::uint64_t id = 1; id <= removals; ++id) {
        const Receipt removed = watcher.remove(BodyId{id});
        for (int after = 0; after < snapshots_after_each;) {
            const Snapshot seen = watcher.next_snapshot(sequence, patience).value();
            sequence = seen.sequence;
            ASSERT_GE(number(seen.bodies.front().id), lowest_id);
            lowest_id = number(seen.bodies.front().id);
            ASSERT_EQ(seen.bodies.size(), bodies + 1 - lowest_id);
            if (seen.tick <= removed.tick) continue;
            ASSERT_EQ(lowest_id, id + 1);
            ++after;
        }
    }

    Relay late_relay(server.port());
    const Client late = join_through(late_relay);
    sequence = 0;
    for (int i = 0; i < snapshots_after_each; ++i) {
        const Snapshot seen = late.next_snapshot(sequence, patience).value();
        sequence = seen.sequence;
        EXPECT_EQ(seen.structure->bodies.front().id, BodyId{removals + 1});
        EXPECT_EQ(seen.bodies.size(), bodies - removals);
        EXPECT_EQ(late.sample().bodies.size(), bodies - removals);
    }
}

INSTANTIATE_TEST_SUITE_P(BothForms, EditsUnderLoss, ::testing::Values(SnapshotForm::exact, SnapshotForm::compact),
                         [](const auto& form) { return form.param == SnapshotForm::exact ? "exact" : "compact"; });

}  // namespace
}  // namespace tautline::testing
