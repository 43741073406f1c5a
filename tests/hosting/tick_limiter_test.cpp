#include "server/app/tick_limiter.hpp"

#include <atomic>
#include <thread>
#include <vector>

#include <gtest/gtest.h>

namespace tautline::app {
namespace {

TEST(TickLimiter, LetsNoMoreThroughAtOnceThanItHasPlaces) {
    TickLimiter tick_limiter(2, std::chrono::hours(1));
    std::atomic<int> inside = 0;
    std::vector<std::jthread> rooms(20);
    for (std::jthread& room : rooms) {
        room = std::jthread([&] {
            for (int tick = 0; tick < 100; ++tick) {
                const TickLimiter::Turn turn(tick_limiter, {});
                EXPECT_LE(++inside, 2);
                std::this_thread::yield();
                --inside;
            }
        });
    }
}

TEST(TickLimiter, HoldsNobodyUpForASlowRoom) {
    TickLimiter tick_limiter(1, std::chrono::milliseconds(1));
    const TickLimiter::Turn known_to_be_slow(tick_limiter, 2 * TickLimiter::max_cost);
    {
        const TickLimiter::Turn suddenly_slow(tick_limiter, {});
        EXPECT_TRUE(suddenly_slow.has_place());
        EXPECT_FALSE(TickLimiter::Turn(tick_limiter, {}).has_place());
    }
    EXPECT_TRUE(TickLimiter::Turn(tick_limiter, {}).has_place());
}

}  // namespace
}  // namespace tautline::app
