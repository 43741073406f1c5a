#include "client/sdk/src/render_clock.hpp"

#include <random>

#include <gtest/gtest.h>

#include "client/sdk/src/timeline.hpp"

namespace tautline {
namespace {

constexpr double interval = 0.05;
constexpr double delay = interval + 0.001;  // On a clean link: until just after the next snapshot has come.

Time at(double seconds) { return Time{} + from_seconds(seconds); }

TEST(RenderClock, TrailsPunctualSnapshotsByTheDelay) {
    RenderClock clock({.time = 0}, interval, at(0));
    for (int i = 1; i <= 200; ++i) clock.observe({.time = i * interval}, at(i * interval));
    EXPECT_NEAR(clock.time_at(at(10.02)), 10.02 - delay, 1e-6);
}

TEST(RenderClock, RunsEvenlyAndWithinTheSnapshotsThroughJitter) {
    std::mt19937 random(7);
    std::uniform_real_distribution jitter(0.0, 0.04);
    RenderClock clock({.time = 0}, interval, at(0));
    constexpr double frame = 0.001;
    int next = 1;
    double arrival = interval;
    double drawn = clock.time_at(at(0));
    for (int i = 1; i <= 20'000; ++i) {
        const double now = i * frame;
        if (now >= arrival) {
            clock.observe({.time = next * interval}, at(now));
            arrival = ++next * interval + jitter(random);
        }
        const double before = std::exchange(drawn, clock.time_at(at(now)));
        ASSERT_NEAR((drawn - before) / frame, 1, 0.1) << "at " << now;
        ASSERT_LT(drawn, (next - 1) * interval) << "at " << now;
    }
}

TEST(RenderClock, StopsDuringAStallAndThenJumpsForward) {
    RenderClock clock({.time = 10}, interval, at(0));
    EXPECT_EQ(clock.time_at(at(3)), 10 + max_extrapolation);
    clock.observe({.time = 13}, at(3));
    EXPECT_NEAR(clock.time_at(at(3)), 13 - delay, interval);
}

TEST(RenderClock, NeverGoesBackWhenTheServerDropsTime) {
    RenderClock clock({.time = 10}, interval, at(0));
    double drawn = clock.time_at(at(3));
    for (int i = 1; i <= 100; ++i) {
        const Time now = at(3 + i * interval);
        clock.observe({.time = 10 + i * interval}, now);
        const double before = std::exchange(drawn, clock.time_at(now));
        ASSERT_GE(drawn, before);
    }
    EXPECT_NEAR(drawn, 15 - delay, 1e-3);
}

TEST(RenderClock, SlowsWithAnOverloadedServer) {
    RenderClock clock({.time = 0, .clock_speed = 0.5}, interval, at(0));
    for (int i = 1; i <= 100; ++i) clock.observe({.time = i * interval, .clock_speed = 0.5}, at(2 * i * interval));
    EXPECT_NEAR(clock.time_at(at(10.08)), 5.04 - delay, 1e-3);
}

TEST(RenderClock, CatchesUpWithAWorldThatStandsStill) {
    RenderClock clock({.time = 10}, interval, at(0));
    const double first = clock.time_at(at(0));
    clock.observe({.time = 10, .clock_speed = 0}, at(interval));
    EXPECT_NEAR(clock.time_at(at(interval)), first + interval, 1e-6);
    EXPECT_EQ(clock.time_at(at(1)), 10);

    clock.observe({.time = 10.02, .clock_speed = 0}, at(1));
    EXPECT_EQ(clock.time_at(at(2)), 10.02);

    clock.observe({.time = 10.02 + interval}, at(2));
    EXPECT_GT(clock.time_at(at(2.01)), 10.02);
    EXPECT_EQ(RenderClock({.time = 7, .clock_speed = 0}, interval, at(0)).time_at(at(1)), 7);
}

TEST(RenderClock, TakesBackAGuessWhenTheWorldHadStoppedOrSlowedSharply) {
    for (const double speed : {0.0, 0.1, 0.5}) {
        RenderClock clock({.time = 10}, interval, at(0));
        ASSERT_EQ(clock.time_at(at(0.4)), 10 + max_extrapolation);
        clock.observe({.time = 10.02, .clock_speed = speed}, at(0.4));
        EXPECT_EQ(clock.time_at(at(0.4)), 10.02);
        EXPECT_EQ(clock.furthest_at(at(0.4)), 10 + max_extrapolation);
    }
}

}  // namespace
}  // namespace tautline
