#pragma once

#include <algorithm>
#include <chrono>

#include "server/physics/world.hpp"

namespace tautline::bench {

/// Wall time, in ms.
struct TickTimes {
    double mean = 0;
    double slowest = 0;
};

inline TickTimes time_ticks(physics::World& world, int ticks) {
    using Clock = std::chrono::steady_clock;
    TickTimes times;
    for (int tick = 0; tick < ticks; ++tick) {
        const Clock::time_point start = Clock::now();
        world.step();
        const double spent = std::chrono::duration<double, std::milli>(Clock::now() - start).count();
        times.mean += spent / ticks;
        times.slowest = std::max(times.slowest, spent);
    }
    return times;
}

}  // namespace tautline::bench
