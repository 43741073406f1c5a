#pragma once

#include <algorithm>
#include <cmath>

#include "server/physics/solver/rows.hpp"

namespace tautline::physics {

/// Meets one row's demand as if it were alone, and returns the weighted change that this took.
/// Bodies do not spin, so the push and the friction do not disturb each other.
inline double relax(Problem& problem, Row& row) {
    const Vec2 velocity = problem.relative_velocity(row);
    const double impulse = std::max(row.impulse + (row.target - dot(row.normal, velocity)) * row.mass, 0.0);
    const double sticking = row.side_impulse - cross(row.normal, velocity) * row.mass;
    const double damping = row.side_damping(impulse);
    const double grip = damping > 0 ? std::abs(sticking) * damping / (damping + row.mass) : row.friction * impulse;
    const double side = std::max(std::min(sticking, grip), -grip);
    const double change = std::abs(impulse - row.impulse) + std::abs(side - row.side_impulse);
    problem.set_impulses(row, impulse, side);
    return change * (problem.particles[row.a].inverse_mass + problem.particles[row.b].inverse_mass) * row.weight;
}

}  // namespace tautline::physics
