#pragma once

#include <optional>
#include <variant>

#include <tautline/ids.hpp>
#include <tautline/vec2.hpp>

/// What a world is made of. Units are SI.
namespace tautline::physics {

/// A circle that does not rotate.
struct Body {
    Vec2 position;
    Vec2 velocity;
    double radius = 0.5;  ///< 0 is a point mass, which collides with nothing.
    double mass = 1;
    bool fixed = false;  ///< A fixed body never moves; its velocity reads as zero.
    double restitution = 0.5;
    double friction = 0;      ///< Coulomb sliding coefficient.
    double drag = 0;          ///< 1/s: dv/dt = -drag v.
    double deceleration = 0;  ///< m/s^2 against the motion until the body stops.
    Vec2 force;

    bool operator==(const Body&) const = default;
};

/// Massless and inextensible: it pulls, never pushes, and touches nothing.
struct String {
    BodyId a{};
    BodyId b{};
    double length = 1;
    double restitution = 0;  ///< The share of the separating speed that comes back when it snaps taut.
    Vec2 offset_a;           ///< Where it is tied, from the body's centre.
    Vec2 offset_b;

    bool operator==(const String&) const = default;
};

/// A fixed, two-sided segment of no thickness.
struct Wall {
    Vec2 a;
    Vec2 b;
    double restitution = 1;
    double friction = 1;

    bool operator==(const Wall&) const = default;
};

struct Circle {
    Vec2 center;
    double radius = 0;

    bool operator==(const Circle&) const = default;
};

struct Box {
    Vec2 min;
    Vec2 max;

    bool operator==(const Box&) const = default;
};

/// A region that touches nothing, and reports the free bodies whose centres enter and leave it.
using Zone = std::variant<Circle, Box>;

struct Settings {
    Vec2 gravity{0, -9.81};
    double tick_rate = 60;      ///< Ticks a second: how often the world is reported, not what happens in it.
    std::optional<Box> bounds;  ///< A free body whose centre leaves them is removed.

    bool operator==(const Settings&) const = default;
};

/// The part of a body that changes as the world runs.
struct Motion {
    Vec2 position;
    Vec2 velocity;

    bool operator==(const Motion&) const = default;
};

}  // namespace tautline::physics
