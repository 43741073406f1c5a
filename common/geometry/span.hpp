#pragma once

#include <algorithm>
#include <cmath>

#include <tautline/vec2.hpp>
#include <tautline/wrap.hpp>

#include "common/geometry/angle.hpp"

// A string's *route* is straight spans between its *stops*, which are its two ends and the bodies that it runs round.
namespace tautline {

/// 1 for anticlockwise, and -1 for clockwise.
constexpr double sign_of(Turn turn) { return turn == Turn::ccw ? 1 : -1; }

struct Stop {
    Vec2 center;
    double radius = 0;  ///< m, times `sign_of` its turn: positive if the centre lies to the left of the string.
};

/// The tangent from one stop to the next.
struct Span {
    /// Also the rate at which the route grows as the second stop moves. Its size is 1, unless the stops overlap so that
    /// there is no tangent: the span then has no length, and its direction is along their rims.
    Vec2 direction;
    double length = 0;  ///< m
};

/// With D the line between the centres and R the difference of the radii, D = length direction + R perp(direction).
inline Span span_between(const Stop& from, const Stop& to) {
    const Vec2 line = to.center - from.center;
    const double aside = to.radius - from.radius;
    const double squared = length_squared(line);
    constexpr double one_spot = 1e-24;  // m^2
    if (squared < one_spot) return {{1, 0}, 0};
    const double along = std::sqrt(std::max(squared - aside * aside, 0.0));
    return {(line * along - perpendicular(line) * aside) * (1 / squared), along};
}

/// Where a span of that direction meets a stop.
constexpr Vec2 tangent_point(const Stop& stop, Vec2 direction) {
    return stop.center - perpendicular(direction) * stop.radius;
}

/// rad through which a string lies on a stop between two spans. Geometry leaves whole laps open, so the answer is the
/// one nearest to `near`. A negative one means that the string has come away.
inline double wrap_angle(Turn turn, const Span& before, const Span& after, double near) {
    return nearest_lap(sign_of(turn) * angle_between(before.direction, after.direction), near);
}

}  // namespace tautline
