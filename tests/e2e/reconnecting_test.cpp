#include <atomic>
#include <thread>

#include <gmock/gmock.h>

#include <tautline/copies.hpp>
#include <tautline/testing/test_server.hpp>
#include "tests/e2e/relay.hpp"
#include "tests/e2e/scenes.hpp"

namespace tautline::testing {
namespace {

using namespace std::chrono_literals;

TEST(Reconnecting, ThroughCutsOnABadLinkAppliesEveryPushOnce) {
    const TestServer server(space_scene);
    Relay relay(server.port());
    const LinkConditions link = parse_link_conditions("loss=10%,delay=5ms,jitter=5ms,duplicate=20%,reorder=10%");
    Client bot(relay.address(), {.timeout = patience, .simulated_link = link});
    const std::uint64_t player = bot.status().player;
    for (int round = 0; round < 4; ++round) {
        std::vector<std::future<Receipt>> answers(512);
        for (std::future<Receipt>& answer : answers) answer = bot.push_async("ball", {1.0 / 512, 0});
        answers.front().get();
        relay.cut_tcp();
    }
    EXPECT_EQ(bot.state().body("ball").velocity, (Vec2{2, 0}));
    EXPECT_EQ(bot.status().player, player);
    EXPECT_GE(bot.status().round_trip, 1ms);
    EXPECT_TRUE(eventually([&] { return server.client_count() == 1; }));
}

TEST(Reconnecting, KeepsCopiesAndMakesEachOfTheirStepsOnce) {
    const TestServer server(space_scene, {.threads = 2});
    Relay relay(server.port());
    const LinkConditions link = parse_link_conditions("delay=5ms");
    Client bot(relay.address(), {.timeout = patience, .simulated_link = link, .host_token = server.host_token()});
    Copies copies(bot, 600, {{"ball.impulse.x"}, {"ball.velocity.x"}});
    const std::vector<double> impulses(copies.size(), 1);  // N s, on 2 kg.
    constexpr int steps = 12;
    std::atomic<int> begun = 0;
    const std::jthread cutter([&] {
        for (const int step : {2, 5, 8}) {
            if (eventually([&] { return begun >= step; })) relay.cut_tcp();
        }
    });
    while (++begun <= steps) EXPECT_THAT(copies.step(4, impulses), ::testing::Each(0.5 * begun));
}

TEST(Reconnecting, ToARestartedServerFollowsItsNewWorld) {
    TestServer server(space_scene);
    Client bot = server.join();
    const std::uint64_t player = bot.status().player;
    Snapshot seen = bot.wait_for_tick(30);
    server.stop();
    ASSERT_TRUE(eventually([&] { return bot.status().reconnecting.has_value(); }));
    EXPECT_EQ(bot.status().reconnecting->code(), ErrorCode::server_stopped);
    const std::uint64_t last_sequence = bot.latest().sequence;

    server.restart(drifting_points(5));
    seen = bot.next_snapshot(last_sequence, patience).value();
    EXPECT_EQ(seen.bodies.size(), 5);
    EXPECT_GT(bot.next_snapshot(seen.sequence, patience).value().tick, seen.tick);
    EXPECT_NE(bot.status().player, player);
    EXPECT_FALSE(bot.status().reconnecting);
    EXPECT_EQ(bot.state().bodies.size(), 5);
}

TEST(Reconnecting, EndsWhenTheClientIsClosed) {
    TestServer server(space_scene);
    Client bot = server.join();
    server.stop();
    ASSERT_TRUE(eventually([&] { return bot.status().reconnecting.has_value(); }));
    std::future<Receipt> push = bot.push_async("ball", {1, 0});
    bot.close();
    EXPECT_THROW(push.get(), ConnectionError);
}

}  // namespace
}  // namespace tautline::testing
