#include "server/room/pacer.hpp"

#include <vector>

#include <gtest/gtest.h>

namespace tautline::room {
namespace {

using namespace std::chrono_literals;

const Time start{1h};

TEST(Pacer, DoesNotDriftInADayOfLateTicks) {
    Pacer pacer(60, 20, start);
    for (int tick = 1; tick < 60 * 86'400; ++tick) {
        ASSERT_EQ(pacer.begin_tick(pacer.next_tick() + 3ms).dropped, Duration{});
    }
    EXPECT_EQ(pacer.next_tick(), start + 24h);
}

TEST(Pacer, SpacesSnapshotsEvenlyInTicks) {
    Pacer pacer(60, 20, start);
    std::vector<int> ticks;
    for (int tick = 1; tick <= 10; ++tick) {
        if (pacer.begin_tick(pacer.next_tick()).snapshot) ticks.push_back(tick);
    }
    EXPECT_EQ(ticks, (std::vector{3, 6, 9}));
}

TEST(Pacer, KeepsASnapshotRateThatDoesNotDivideTheTickRate) {
    Pacer pacer(60, 25, start);
    int snapshots = 0;
    for (int tick = 1; tick <= 600; ++tick) snapshots += pacer.begin_tick(pacer.next_tick()).snapshot ? 1 : 0;
    EXPECT_EQ(snapshots, 250);
}

/// Runs the ticks that are due at `now`, as if they cost nothing.
std::pair<int, Duration> catch_up(Pacer& pacer, Time now) {
    int ticks = 0;
    Duration dropped{};
    for (; pacer.next_tick() <= now; ++ticks) dropped += pacer.begin_tick(now).dropped;
    return {ticks, dropped};
}

TEST(Pacer, CatchesUpAfterAShortStall) {
    Pacer pacer(100, 20, start);
    EXPECT_EQ(catch_up(pacer, start + 200ms), std::pair(20, Duration{}));
}

TEST(Pacer, DropsALongStallRatherThanRaceThroughIt) {
    Pacer pacer(100, 20, start);
    const auto [ticks, dropped] = catch_up(pacer, start + 10s);
    EXPECT_EQ(ticks, 1 + max_lag / 10ms);
    EXPECT_EQ(dropped + ticks * 10ms, 10s);
    EXPECT_EQ(pacer.clock_speed(), 1);
}

TEST(Pacer, ReportsTheSpeedOfAnOverloadedRoomAndKeepsSnapshotsComing) {
    Pacer pacer(100, 20, start);
    Time now = start;
    int snapshots = 0;
    for (int tick = 0; tick < 100; ++tick) snapshots += pacer.begin_tick(now += 100ms).snapshot ? 1 : 0;
    EXPECT_NEAR(pacer.clock_speed(), 0.1, 1e-6);  // Each tick is worth 10 ms and costs 100.
    EXPECT_EQ(snapshots, 100);
    EXPECT_LE(now - pacer.next_tick(), max_lag);

    catch_up(pacer, now);
    EXPECT_EQ(pacer.clock_speed(), 1);
}

}  // namespace
}  // namespace tautline::room
