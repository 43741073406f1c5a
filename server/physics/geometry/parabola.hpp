#pragma once

#include <array>
#include <cmath>

#include "server/physics/budget.hpp"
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
    [[nodiscard]] constexpr std::array<Vec2, 3> hull_until(double t) const {
        return {position, position + velocity * (t / 2), position_at(t)};
    }

    [[nodiscard]] constexpr Box box_until(double t) const {
        const auto [start, corner, end] = hull_until(t);
        return merged(box_around(start, end), {corner, corner});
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
[[gnu::always_inline]] inline double time_to_circle(const Parabola& path, double radius, double side, double touch,
                                                    double end) {
    const auto may_fall = [end](double c0, double c1, double c2) {
        const double dip = std::max(std::max(c1, -c1 - 2 * c2 * end), 4 * c2 * c0 - c1 * c1);
        return std::min(c0 + end * (c1 + end * c2), dip) <= 0;
    };
    double room = side * (length_squared(path.position) - radius * radius);
    if (room <= 2 * radius * touch) room = 0;
    const double opening = 2 * side * dot(path.position, path.velocity);
    if (path.acceleration == Vec2{}) {
        const double bend = side * length_squared(path.velocity);
        return may_fall(room, opening, bend) ? falling_root(room, opening, bend) : never;
    }
    const Quartic whole = path.beyond(radius);
    const Quartic f{room, opening, side * whole[2], side * whole[3], side * whole[4]};
    // A quadratic that lies below the quartic rules most paths out.
    if (!may_fall(room, opening, f[2] + end * (std::min(f[3], 0.0) + end * std::min(f[4], 0.0)))) return never;
    spend(400);
    const Roots roots = sign_changes(f, end);
    return roots.count > 0 ? roots.times[0] : never;
}

}  // namespace tautline::physics
