#include <vector>

#include <gmock/gmock.h>

#include <tautline/testing/test_server.hpp>
#include "tests/bots/refusals.hpp"
#include "tests/e2e/relay.hpp"
#include "tests/e2e/scenes.hpp"

namespace tautline::testing {
namespace {

using namespace std::chrono_literals;

auto is_disconnected(ErrorCode code) {
    return ::testing::Throws<ConnectionError>(::testing::Property(&Error::code, code));
}

void expect_drifted(const Snapshot& snapshot, std::size_t count) {
    ASSERT_EQ(snapshot.bodies.size(), count);
    for (std::size_t i = 0; i < count; ++i) {
        ASSERT_NEAR(snapshot.bodies[i].position.x, static_cast<double>(i) + snapshot.time, 1e-7) << "body " << i;
    }
}

TEST(Bots, OnTcpAndUdpPushAndAllSeeTheSameOutcome) {
    const TestServer server(space_scene);
    std::vector<Client> bots;
    for (const Transport transport : {Transport::tcp, Transport::udp, Transport::automatic, Transport::udp}) {
        bots.push_back(server.join(transport));
    }
    const std::vector<Vec2> impulses{{4, 0}, {0, -2}, {-1, 1}, {0.5, 3}};
    std::vector<std::uint64_t> ticks;
    for (std::size_t i = 0; i < bots.size(); ++i) {
        ticks.push_back(bots[i].push("ball", impulses[i]).tick);
        bots[i].wait_for_tick(ticks.back() + 1);
    }

    for (const Client& bot : bots) {
        const Snapshot seen = bot.wait_for_tick(ticks.back() + 10);
        Vec2 position;  // Each impulse adds J / m for the time since its tick.
        for (std::size_t i = 0; i < bots.size(); ++i) {
            position += impulses[i] / 2 * (static_cast<double>(seen.tick - ticks[i]) / 60);
        }
        EXPECT_LT(length(seen.body("ball").position - position), 1e-9);
        EXPECT_EQ(seen.body("ball").velocity, (Vec2{1.75, 1}));
    }
    EXPECT_EQ(bots[0].status().transport, Transport::tcp);
    EXPECT_EQ(bots[1].status().transport, Transport::udp);
    EXPECT_TRUE(eventually([&] { return bots[2].status().transport == Transport::udp; }));
}

TEST(Bots, SeeAnImpactAsMechanicsHasIt) {
    const TestServer server(R"({"gravity": [0, 0], "bodies": [
        {"name": "cue", "position": [0, 0], "mass": 1, "restitution": 1},
        {"name": "heavy", "position": [2, 0], "mass": 3, "restitution": 1}]})");
    const Client watcher = server.join(Transport::udp);
    server.join(Transport::tcp).push("cue", {8, 0});

    const Snapshot after = watcher.wait_until([](const Snapshot& seen) { return seen.body("heavy").velocity.x != 0; });
    EXPECT_NEAR(after.body("cue").velocity.x, 8 * (1.0 - 3) / (1 + 3), 1e-9);
    EXPECT_NEAR(after.body("heavy").velocity.x, 8 * 2.0 / (1 + 3), 1e-9);
}

TEST(Bots, FollowABodyOutOfBoundsAndALateJoinerNeverSeesIt) {
    const TestServer server(space_scene);
    Client early = server.join(Transport::udp);
    const BodyId ball = early.latest().body("ball").id;
    const Receipt nudge = early.push("1", {1, 0});
    early.push(ball, {20'000, 0});
    early.wait_until([&](const Snapshot& seen) { return seen.find_body(ball) == nullptr; });
    EXPECT_THAT([&] { early.push(ball, {1, 0}); }, is_refused(ErrorCode::unknown_body));

    const Snapshot late = server.join().latest();
    EXPECT_EQ(*late.structure, *early.latest().structure);
    EXPECT_EQ(late.bodies.size(), 2);
    EXPECT_NEAR(late.body("1").position.x, static_cast<double>(late.tick - nudge.tick) / 60, 1e-9);
}

TEST(Bots, GetEachRefusalAndCarryOn) {
    const TestServer server(space_scene);
    Client bot = server.join();
    EXPECT_THAT([&] { bot.push("bal", {1, 0}); }, is_refused(ErrorCode::unknown_body));
    EXPECT_THAT([&] { bot.push("peg", {1, 0}); }, is_refused(ErrorCode::fixed_body));
    EXPECT_THAT([&] { bot.push("ball", {NAN, 0}); }, is_refused(ErrorCode::not_finite));
    EXPECT_THAT([&] { bot.push("ball", {1e12, 0}); }, is_refused(ErrorCode::over_limit));
    bot.push("ball", {2, 0});
    EXPECT_EQ(bot.state().body("ball").velocity, (Vec2{1, 0}));
}

TEST(Bots, HaveEveryPushOfALongBurstAppliedOnceAndInOrder) {
    const TestServer server(space_scene);
    Client bot = server.join();
    std::vector<std::future<Receipt>> answers(4096);
    for (std::future<Receipt>& answer : answers) answer = bot.push_async("ball", {1.0 / 1024, 0});
    EXPECT_EQ(bot.state().body("ball").velocity, (Vec2{2, 0}));

    std::uint64_t tick = 0;
    for (std::future<Receipt>& answer : answers) {
        const std::uint64_t before = std::exchange(tick, answer.get().tick);
        ASSERT_GE(tick, before);
    }
}

TEST(Bots, SampleFreeFallAtTheTimeThatTheyDraw) {
    const TestServer server(R"({"gravity": [0, -10], "bodies": [{"name": "stone", "position": [0, 100]}]})");
    const Client bot = server.join();
    const Snapshot first = bot.latest();
    const double halfway = (first.time + bot.wait_for_tick(first.tick + 1).time) / 2;
    EXPECT_NEAR(bot.sample(halfway).body("stone").position.y, 100 - 5 * halfway * halfway, 1e-9);
    EXPECT_TRUE(eventually([&] { return bot.sample().time > halfway; }));
}

TEST(Bots, StayOnTcpWhileUdpIsBlockedAndMoveWhenItIsNot) {
    const TestServer server(space_scene);
    Relay relay(server.port());
    relay.lose_every(1);
    Client bot(relay.address(), {.timeout = patience});
    bot.wait_for_tick(bot.push("ball", {1, 0}).tick + 20);
    EXPECT_EQ(bot.status().transport, Transport::tcp);

    relay.lose_every(0);
    EXPECT_TRUE(eventually([&] { return bot.status().transport == Transport::udp; }));
    relay.lose_every(1);
    bot.wait_for_tick(bot.state().tick + 20);
    EXPECT_EQ(bot.status().transport, Transport::tcp);
}

TEST(Bots, FollowALargeWorldOverLossyUdpInSmallDatagrams) {
    const TestServer server(drifting_points(1000));
    Relay relay(server.port());
    const Client bot(relay.address(), {.transport = Transport::udp, .timeout = patience});
    expect_drifted(bot.wait_for_tick(bot.latest().tick + 10), 1000);

    relay.lose_every(7);  // A snapshot takes 31 datagrams, so none arrives whole.
    Snapshot seen = bot.latest();
    for (int patched = 0; patched < 10; patched += seen.exact ? 0 : 1) {
        seen = bot.next_snapshot(seen.sequence, patience).value();
        for (std::size_t i = 0; i < seen.bodies.size(); ++i) {
            ASSERT_NEAR(seen.bodies[i].position.x, static_cast<double>(i) + seen.time, 0.5);
        }
    }
    EXPECT_LE(relay.longest_datagram(), 1200);
}

TEST(Bots, JoinAWorldOfAHundredThousandBodies) {
    const TestServer server(drifting_points(100'000), {.snapshot_rate = 2});
    Client bot = server.join();
    expect_drifted(bot.wait_for_tick(bot.latest().tick + 1), 100'000);
    expect_drifted(bot.state(), 100'000);
}

TEST(Bots, LearnWhyTheConnectionEndedAndKeepTheLastWorld) {
    TestServer server(space_scene);
    Client bot(server.address(), {.timeout = patience, .reconnect_limit = {}});
    server.stop();
    EXPECT_THAT([&] { bot.wait_for_tick(UINT64_MAX); }, is_disconnected(ErrorCode::server_stopped));
    EXPECT_THAT([&] { bot.push("ball", {1, 0}); }, is_disconnected(ErrorCode::server_stopped));
    EXPECT_EQ(bot.sample().bodies.size(), 3);
}

TEST(Bots, ComeAndGoOnOneThread) {
    const TestServer server(space_scene);
    std::vector<Client> bots;
    bots.reserve(100);
    for (int i = 0; i < 100; ++i) bots.push_back(server.join());
    EXPECT_EQ(server.client_count(), 100);
    bots.erase(bots.begin() + 2, bots.end());
    bots[0].close();
    EXPECT_TRUE(eventually([&] { return server.client_count() == 1; }));
    EXPECT_THAT([&] { (void)bots[0].state(); }, is_disconnected(ErrorCode::closed));
    EXPECT_EQ(bots[1].state().bodies.size(), 3);
}

TEST(Bots, AreToldWhenTheServerIsFull) {
    const TestServer server(space_scene, {.admission = {.max_clients = 1}});
    const Client first = server.join();
    EXPECT_THAT([&] { return server.join(Role::player); }, is_refused(ErrorCode::server_full));
}

TEST(Bots, GiveUpOnAConditionThatNeverHolds) {
    const TestServer server(space_scene);
    Client bot(server.address(), {.timeout = 2s});
    EXPECT_THROW(bot.wait_for_tick(UINT64_MAX), TimedOut);
    EXPECT_FALSE(bot.status().ended);
}

}  // namespace
}  // namespace tautline::testing
