// Generated from the .proto files by `./dev generate`. Do not edit.
// clang-format off
#pragma once

#include <optional>
#include <tautline/vec2.hpp>

namespace tautline::testing {

/// The keys and defaults are those of a scene file.
struct BodySpec {
    /// Its centre. In m.
    Vec2 position{};
    /// A fixed body ignores it. In m/s.
    Vec2 velocity = Vec2{0, 0};
    /// With 0 it is a point that collides with nothing. In m.
    double radius = 0.5;
    /// It does not follow from the radius. In kg.
    double mass = 1;
    /// Nothing moves a fixed body but its own drive. Use it for pegs, wheels and anchors.
    bool fixed = false;
    /// The share of an impact's speed that comes back.
    double restitution = 0.5;
    /// Coulomb's coefficient for sliding.
    double friction = 0;
    /// It slows at `drag` times its speed. In 1/s.
    double drag = 0;
    /// Against its motion until it stops, as on a table seen from above. In m/s^2.
    double deceleration = 0;
    /// It acts for as long as the world runs. Divided by the mass, it has the range of gravity. In N.
    Vec2 force = Vec2{0, 0};
};

/// The keys and defaults are those of a scene file.
struct StringSpec {
    /// The longest that its route can be, arcs included. In m.
    std::optional<double> length{};  ///< Without it, that of its route.
    /// The share of the speed that comes back when it snaps taut.
    double restitution = 0;
    /// Where it is tied, from the body's centre. In m.
    Vec2 offset_a = Vec2{0, 0};
    /// Where it is tied, from the body's centre. In m.
    Vec2 offset_b = Vec2{0, 0};
    /// It catches on any body that has a radius, other than its own ends. Otherwise it passes through them.
    std::optional<bool> wraps{};  ///< Without it, true if it has `over`, else false.
};

/// The keys and defaults are those of a scene file.
struct WallSpec {
    /// The share of an impact's speed that comes back.
    double restitution = 1;
    /// Coulomb's coefficient for sliding.
    double friction = 1;
    /// A third point, which makes the wall the circular arc from `a` through it to `b`. In m.
    std::optional<Vec2> through{};  ///< Without it, none.
};

/// The keys and defaults are those of a scene file.
struct RodSpec {
    /// How far apart it holds its ends. In m.
    std::optional<double> length{};  ///< Without it, the distance between its ends.
    /// Where it is tied, from the body's centre. In m.
    Vec2 offset_a = Vec2{0, 0};
    /// Where it is tied, from the body's centre. In m.
    Vec2 offset_b = Vec2{0, 0};
};

/// The keys and defaults are those of a scene file.
struct SpringSpec {
    /// Its natural length, at which it has no stretch. In m.
    std::optional<double> length{};  ///< Without it, the distance between its ends.
    /// Its force for each metre of stretch. In N/m.
    double stiffness{};
    /// Its force for each metre a second at which it stretches. In N s/m.
    double damping = 0;
    /// Where it is tied, from the body's centre. In m.
    Vec2 offset_a = Vec2{0, 0};
    /// Where it is tied, from the body's centre. In m.
    Vec2 offset_b = Vec2{0, 0};
};

}  // namespace tautline::testing
