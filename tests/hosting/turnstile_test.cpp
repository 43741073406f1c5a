#include "server/app/turnstile.hpp"

#include <atomic>
#include <thread>
#include <vector>

#include <gtest/gtest.h>

namespace tautline::app {
namespace {

TEST(Turnstile, LetsNoMoreThroughAtOnceThanItHasPlaces) {
    Turnstile turnstile(2, std::chrono::hours(1));
    std::atomic<int> inside = 0;
    std::vector<std::jthread> rooms(20);
    for (std::jthread& room : rooms) {
        room = std::jthread([&] {
            for (int tick = 0; tick < 100; ++tick) {
                const Turnstile::Turn turn(turnstile, {});
                EXPECT_LE(++inside, 2);
                std::this_thread::yield();
                --inside;
            }
        });
    }
}

TEST(Turnstile, HoldsNobodyUpForASlowRoom) {
    Turnstile turnstile(1, std::chrono::milliseconds(1));
    const Turnstile::Turn known_to_be_slow(turnstile, 2 * Turnstile::max_cost);
    {
        const Turnstile::Turn suddenly_slow(turnstile, {});
        EXPECT_TRUE(suddenly_slow.has_place());
        EXPECT_FALSE(Turnstile::Turn(turnstile, {}).has_place());
    }
    EXPECT_TRUE(Turnstile::Turn(turnstile, {}).has_place());
}

}  // namespace
}  // namespace tautline::app
