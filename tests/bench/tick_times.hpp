#pragma once

#include <algorithm>
#include <chrono>

#include "server/physics/world.hpp"

namespace tautline::bench {

/// Wall time, in ms.
struct TickTimes {
    double total = 0;
    double slowest = 0;
    int ticks = 0;

    [[nodiscard]] double mean() const { return total / ticks; }

    void operator+=(const TickTimes& other) {
        *this = {total + other.total, std::max(slowest, other.slowest), ticks + other.ticks};
    }
};

inline TickTimes time_ticks(physics::World& world, int ticks) {
    using Clock = std::chrono::steady_clock;
    TickTimes times;
    for (int tick = 0; tick < ticks; ++tick) {
        const Clock::time_point start = Clock::now();
        world.step();
        const double spent = std::chrono::duration<double, std::milli>(Clock::now() - start).count();
        times += {spent, spent, 1};
    }
    return times;
}

}  // namespace tautline::bench
