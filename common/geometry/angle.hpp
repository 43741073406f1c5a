#pragma once

#include <cmath>
#include <numbers>

#include <tautline/vec2.hpp>

// Angles from series, since the library's sine and arctangent differ between processors. Each is good to a few units in
// the last place.
namespace tautline {

constexpr double full_turn = 2 * std::numbers::pi;

/// rad from one direction to another, from -pi to pi and positive anticlockwise. Neither needs a length of 1.
inline double angle_between(Vec2 from, Vec2 to) {
    constexpr double small = 1.0 / 16;  // Of a tangent, below which the series is exact to rounding.
    Vec2 turn{dot(from, to), cross(from, to)};
    double scale = 1;
    if (turn.y == 0) return turn.x < 0 ? std::numbers::pi : 0;
    // Each round halves the angle. Of the two forms, each is the one that subtracts no near-equal numbers.
    for (; std::abs(turn.y) > small * turn.x; scale *= 2) {
        const double size = length(turn);
        turn = turn.x >= 0 ? Vec2{size + turn.x, turn.y} : Vec2{std::abs(turn.y), std::copysign(size - turn.x, turn.y)};
    }
    const double t = turn.y / turn.x;
    const double s = t * t;
    return scale * t *
           (1 - s * (1.0 / 3 - s * (1.0 / 5 - s * (1.0 / 7 - s * (1.0 / 9 - s * (1.0 / 11 - s * (1.0 / 13)))))));
}

/// The angle's cosine and sine.
inline Vec2 direction_at(double angle) {
    constexpr int terms = 9;
    const double quarters = std::round(angle / (full_turn / 4));
    const double rest = angle - quarters * (full_turn / 4);
    Vec2 unit{1, 1};
    for (int n = 2 * terms; n > 0; n -= 2)
        unit = {1 - unit.x * rest * rest / (n * (n - 1)), 1 - unit.y * rest * rest / (n * (n + 1))};
    unit.y *= rest;
    for (auto left = static_cast<int>(quarters - 4 * std::floor(quarters / 4)); left > 0; --left)
        unit = perpendicular(unit);
    return unit;
}

/// The angle that differs from `angle` by whole turns and lies nearest to `near`.
inline double nearest_lap(double angle, double near) {
    return angle + full_turn * std::round((near - angle) / full_turn);
}

}  // namespace tautline
