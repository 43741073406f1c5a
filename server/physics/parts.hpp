#pragma once

#include <optional>
#include <variant>

#include <tautline/ids.hpp>
#include <tautline/vec2.hpp>

#include "common/generated/keys.hpp"

/// What a world is made of. proto/tautline/v1/world.proto gives each member's meaning, unit, range and default.
namespace tautline::physics {

struct Body {
    Vec2 position;
    Vec2 velocity;  ///< That of a fixed body reads as zero.
    double radius = keys::Body::radius.usual;
    double mass = keys::Body::mass.usual;
    bool fixed = keys::Body::fixed.usual;
    double restitution = keys::Body::restitution.usual;
    double friction = keys::Body::friction.usual;
    double drag = keys::Body::drag.usual;
    double deceleration = keys::Body::deceleration.usual;
    Vec2 force;

    bool operator==(const Body&) const = default;
};

struct String {
    BodyId a{};
    BodyId b{};
    double length = 1;
    double restitution = keys::String::restitution.usual;
    Vec2 offset_a;
    Vec2 offset_b;

    bool operator==(const String&) const = default;
};

struct Wall {
    Vec2 a;
    Vec2 b;
    double restitution = keys::Wall::restitution.usual;
    double friction = keys::Wall::friction.usual;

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

using Zone = std::variant<Circle, Box>;

struct Settings {
    Vec2 gravity = keys::Settings::gravity.usual;
    double tick_rate = keys::Settings::tick_rate.usual;
    std::optional<Box> bounds;

    bool operator==(const Settings&) const = default;
};

/// The part of a body that changes as the world runs.
struct Motion {
    Vec2 position;
    Vec2 velocity;

    bool operator==(const Motion&) const = default;
};

}  // namespace tautline::physics
