#pragma once

#include <algorithm>

#include "server/physics/solver/section.hpp"

/// The passes that PositionSolver makes over its rows. Each aims to leave a gap at half its slop below zero: still
/// closed, so that a load is not dropped.
namespace tautline::physics {

struct PositionError {
    double squares = 0;  ///< m^2 by which the gaps fall short, summed.
    double worst = 0;    ///< The most, as a share of that link's size.
    bool past_slop = false;

    void operator+=(const PositionError& other) {
        squares += other.squares;
        worst = std::max(worst, other.worst);
        past_slop = past_slop || other.past_slop;
    }
};

/// Also readies the rows for the solver: the velocities that meet their targets mend them in 1 / `rate` seconds.
PositionError measure_error(Section& section, const Vec2* positions, double rate);

/// Pushes each contact's ends apart in turn, along its normal as it is by then, which copes with any crowd.
/// Returns the worst that it met, as in PositionError.
double push_rows_apart(Section& section, const double* inverse_masses, Vec2* positions);

}  // namespace tautline::physics
