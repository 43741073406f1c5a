#pragma once

#include <cmath>

#include "server/physics/geometry/box.hpp"
#include "server/physics/geometry/polynomial.hpp"

namespace tautline::physics {

/// Motion under constant acceleration, from time 0.
struct Parabola {
    Vec2 position;
    Vec2 velocity;
    Vec2 acceleration;

    [[nodiscard]] constexpr Vec2 position_at(double t) const {
        return position + (velocity + acceleration * (t / 2)) * t;
    }
    [[nodiscard]] constexpr Vec2 velocity_at(double t) const { return velocity + acceleration * t; }
    [[nodiscard]] constexpr Parabola from(double t) const { return {position_at(t), velocity_at(t), acceleration}; }

    /// The curve lies within the triangle of its ends and the point where their tangents meet.
    [[nodiscard]] constexpr Box box_until(double t) const {
        const Vec2 corner = position + velocity * (t / 2);
        return merged(box_around(position, position_at(t)), {corner, corner});
    }

    /// The squared distance from the origin, less `radius` squared.
    [[nodiscard]] constexpr Quartic beyond(double radius) const {
        return {length_squared(position) - radius * radius, 2 * dot(position, velocity),
                length_squared(velocity) + dot(position, acceleration), dot(velocity, acceleration),
                length_squared(acceleration) / 4};
    }
};

/// When a path that keeps to one side of a circle about the origin first presses on it: from outside if `side` is
/// 1, from inside if it is -1. A path within `touch` (m) of the circle, or past it, counts as on it.
/// A result past `end` means that there is none until then.
inline double time_to_circle(const Parabola& path, double radius, double side, double touch, double end) {
    Quartic f = path.beyond(radius);
    for (double& coefficient : f) coefficient *= side;
    if (f[0] <= 2 * radius * touch) f[0] = 0;
    // A quadratic that lies below the quartic rules most paths out: it must end below zero, or dip there on the way.
    const double bend = f[2] + end * (std::min(f[3], 0.0) + end * std::min(f[4], 0.0));
    const double dip = std::max({f[1], -f[1] - 2 * bend * end, 4 * bend * f[0] - f[1] * f[1]});
    if (std::min(f[0] + end * (f[1] + end * bend), dip) > 0) return never;
    if (f[4] == 0) return falling_root(f[0], f[1], f[2]);
    const Roots roots = sign_changes(f, end);
    return roots.count > 0 ? roots.times[0] : never;
}

}  // namespace tautline::physics
