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
    /// A fixed body never moves. Use it for pegs and anchors.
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
    /// The farthest that its ends can part. In m.
    std::optional<double> length{};  ///< Without it, the distance between its ends.
    /// The share of the speed that comes back when it snaps taut.
    double restitution = 0;
    /// Where it is tied, from the body's centre. In m.
    Vec2 offset_a = Vec2{0, 0};
    /// Where it is tied, from the body's centre. In m.
    Vec2 offset_b = Vec2{0, 0};
};

/// The keys and defaults are those of a scene file.
struct WallSpec {
    /// The share of an impact's speed that comes back.
    double restitution = 1;
    /// Coulomb's coefficient for sliding.
    double friction = 1;
};

}  // namespace tautline::testing
