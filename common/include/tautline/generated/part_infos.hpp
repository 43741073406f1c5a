// Generated from the .proto files by `./dev generate`. Do not edit.
// clang-format off
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <tautline/ids.hpp>
#include <tautline/vec2.hpp>

namespace tautline {

/// A circle that does not rotate.
struct BodyInfo {
    BodyId id{};
    std::string name;
    std::optional<std::uint32_t> color;
    /// With 0 it is a point that collides with nothing. In m.
    double radius{};
    /// It does not follow from the radius. In kg.
    double mass{};
    /// A fixed body never moves. Use it for pegs and anchors.
    bool fixed{};
    /// The share of an impact's speed that comes back.
    double restitution{};
    /// Coulomb's coefficient for sliding.
    double friction{};
    /// It slows at `drag` times its speed. In 1/s.
    double drag{};
    /// Against its motion until it stops, as on a table seen from above. In m/s^2.
    double deceleration{};
    /// It acts for as long as the world runs. Divided by the mass, it has the range of gravity. In N.
    Vec2 force{};
    /// Rises when the body is put somewhere else, so that it is drawn as a jump.
    std::uint64_t placements{};

    bool operator==(const BodyInfo&) const = default;
};

/// A string has no mass, does not stretch, only pulls, and passes through everything.
struct StringInfo {
    StringId id{};
    std::string name;
    std::optional<std::uint32_t> color;
    /// The body at one end.
    BodyId a{};
    /// The body at the other.
    BodyId b{};
    /// The farthest that its ends can part. In m.
    double length{};
    /// The share of the speed that comes back when it snaps taut.
    double restitution{};
    /// Where it is tied, from the body's centre. In m.
    Vec2 offset_a{};
    /// Where it is tied, from the body's centre. In m.
    Vec2 offset_b{};

    bool operator==(const StringInfo&) const = default;
};

/// A fixed line segment, infinitely thin and solid from both sides.
struct WallInfo {
    WallId id{};
    std::string name;
    std::optional<std::uint32_t> color;
    /// One end. In m.
    Vec2 a{};
    /// The other, at least as far from it as the shortest string is long. In m.
    Vec2 b{};
    /// The share of an impact's speed that comes back.
    double restitution{};
    /// Coulomb's coefficient for sliding.
    double friction{};

    bool operator==(const WallInfo&) const = default;
};

}  // namespace tautline
