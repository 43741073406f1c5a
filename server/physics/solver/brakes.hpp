#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>

#include <tautline/vec2.hpp>

#include "server/physics/budget.hpp"
#include "server/physics/geometry/size_sum.hpp"

namespace tautline::physics {

/// A point's friction with the plane that it lies on, in any direction. It stops the point if it can, and otherwise
/// takes all that it may from its velocity v:
///
///     |change| <= limit     with v = 0 short of that limit, and `change` against v at it
struct Brake {
    std::uint32_t point = 0;
    double inverse_size = 0;  ///< 1/m, as a row's.
    double limit = 0;         ///< m/s
    Vec2 change;              ///< m/s, already part of the velocity.
};

/// Meets each brake's demand as if it were alone. Returns the sweep's error; see Solver.
inline double sweep_brakes(std::span<Brake> brakes, Vec2* velocities) {
    spend(10 * brakes.size());
    double error = 0;
    for (Brake& brake : brakes) {
        const Vec2 unbraked = velocities[brake.point] - brake.change;
        const double speed = length(unbraked);
        const Vec2 change = speed > brake.limit ? unbraked * (-brake.limit / speed) : -unbraked;
        const Vec2 more = change - brake.change;
        error = std::max(error, size_sum(more) * brake.inverse_size);
        velocities[brake.point] = unbraked + change;
        brake.change = change;
    }
    return error;
}

}  // namespace tautline::physics
