#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <tautline/ids.hpp>
#include <tautline/vec2.hpp>
#include <tautline/wrap.hpp>

#include "common/generated/keys.hpp"

/// What a world is made of. proto/tautline/v1/world.proto gives each member's meaning, unit, range and default.
namespace tautline::physics {

struct Drive {
    double frequency = 1;
    Vec2 sine;
    Vec2 cosine;
    double phase = 0;

    bool operator==(const Drive&) const = default;
};

struct Body {
    Vec2 position;
    Vec2 velocity;  ///< That of a fixed body reads as zero, or as its drive's.
    double radius = keys::Body::radius.usual;
    double mass = keys::Body::mass.usual;
    bool fixed = keys::Body::fixed.usual;
    double restitution = keys::Body::restitution.usual;
    double friction = keys::Body::friction.usual;
    double drag = keys::Body::drag.usual;
    double deceleration = keys::Body::deceleration.usual;
    Vec2 force;
    std::optional<Drive> drive;
    std::size_t group = keys::Body::group.usual;
    Groups passes;

    bool operator==(const Body&) const = default;
};

struct Reel {
    double to = 1;
    double speed = 1;

    bool operator==(const Reel&) const = default;
};

/// As the world runs, `over` follows the route, and a reel changes `length`.
struct String {
    BodyId a{};
    BodyId b{};
    double length = 1;
    double restitution = keys::String::restitution.usual;
    Vec2 offset_a;
    Vec2 offset_b;
    std::vector<Wrap> over;
    bool wraps = false;
    std::optional<Reel> reel;

    /// Whether it is more than a plain string, whose route is a straight line of a steady length.
    [[nodiscard]] bool is_routed() const { return wraps || reel || !over.empty(); }

    bool operator==(const String&) const = default;
};

struct Rod {
    BodyId a{};
    BodyId b{};
    double length = 1;
    Vec2 offset_a;
    Vec2 offset_b;

    bool operator==(const Rod&) const = default;
};

struct Spring {
    BodyId a{};
    BodyId b{};
    double length = 1;
    double stiffness = 0;
    double damping = keys::Spring::damping.usual;
    Vec2 offset_a;
    Vec2 offset_b;

    bool operator==(const Spring&) const = default;
};

/// A part that joins the bodies `a` and `b`.
template <class Part>
concept Tied = std::same_as<decltype(Part::a), BodyId>;

struct Wall {
    Vec2 a;
    Vec2 b;
    double restitution = keys::Wall::restitution.usual;
    double friction = keys::Wall::friction.usual;
    std::optional<Vec2> through;
    std::size_t group = keys::Wall::group.usual;
    Groups passes;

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

/// A world only keeps it, so that it is edited and saved as the other parts are.
struct Label {
    std::string text;
    std::optional<Vec2> position;
    Anchor anchor = keys::Label::anchor.usual;
    double size = keys::Label::size.usual;

    bool operator==(const Label&) const = default;
};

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
