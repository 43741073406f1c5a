#pragma once

#include <algorithm>

namespace tautline::physics {

/// The share of its ends' mass up to which a string's `lean` needs no damping.
constexpr double undamped_lean = 0.75;

/// kg: the side impulse with which a string answers each m/s at which it turns. `lean` is its impulse times the
/// step's length over its own, and `mass` that of its ends together, 1 / (the sum of their inverses).
///
/// A string that pulls along its starting normal throws a light body past the straight line once `lean` nears that
/// body's mass, as in any hard snap. Past that point its pull leans towards where it will lie at the end of the step
/// instead, which loses a little energy but is stable whatever the tension.
constexpr double side_damping(double lean, double mass) {
    return std::clamp(4 * (lean - undamped_lean * mass), 0.0, lean);
}

/// kg: the most impulse that a direct solver spends per m/s of shortfall. A demand that would take more, such as
/// holding a rope dead straight under a load, gives a little instead.
constexpr double stiffness_for(double total_mass) { return 1e4 * total_mass; }

}  // namespace tautline::physics
