#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <limits>

namespace tautline::physics {

constexpr double never = std::numeric_limits<double>::infinity();

/// Coefficients of 1, t, t^2, t^3 and t^4.
using Quartic = std::array<double, 5>;

struct Roots {
    std::array<double, 4> times{};
    std::size_t count = 0;
};

/// The times in [0, end] at which `f` turns negative or stops being so, in rising order.
Roots sign_changes(const Quartic& f, double end);

/// The time t >= 0 at which c0 + c1 t + c2 t^2 falls through zero, or `never`.
inline double falling_root(double c0, double c1, double c2) {
    const double discriminant = c1 * c1 - 4 * c2 * c0;
    if (discriminant < 0 || (c1 >= 0 && c2 >= 0)) return never;
    // Of the two forms of the root, each is the one that subtracts no near-equal numbers.
    const double root = std::sqrt(discriminant);
    const double time = c1 < 0 ? 2 * c0 / (root - c1) : (c1 + root) / (-2 * c2);
    return time >= 0 ? time : never;
}

}  // namespace tautline::physics
