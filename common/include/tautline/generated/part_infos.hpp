// Generated from the .proto files by `./dev generate`. Do not edit.
// clang-format off
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <tautline/anchor.hpp>
#include <tautline/groups.hpp>
#include <tautline/ids.hpp>
#include <tautline/vec2.hpp>

namespace tautline {

/// Moves a fixed body to and fro, or round an ellipse, and nothing slows it. At the phase p the body is at
/// `origin + sine sin(p) + cosine (cos(p) - 1)`.
struct DriveInfo {
    /// Cycles a second. In Hz.
    double frequency{};
    /// The amplitude that goes with the sine of the phase. In m.
    Vec2 sine{};
    /// The amplitude that goes with its cosine. In m.
    Vec2 cosine{};
    /// Where the body is at the phase 0. Only structures have it.
    Vec2 origin{};

    bool operator==(const DriveInfo&) const = default;
};

/// A winch, which takes a string's length to `to` and stops there.
struct ReelInfo {
    /// The length at which it stops. In m.
    double to{};
    /// At which it winds in or pays out. In m/s.
    double speed{};

    bool operator==(const ReelInfo&) const = default;
};

/// A circle that does not rotate.
struct BodyInfo {
    BodyId id{};
    std::string name;
    std::optional<std::uint32_t> color;
    /// With 0 it is a point that collides with nothing. In m.
    double radius{};
    /// It does not follow from the radius. In kg.
    double mass{};
    /// Nothing moves a fixed body but its own drive. Use it for pegs, wheels and anchors.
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
    /// For a fixed body.
    std::optional<DriveInfo> drive{};
    /// The number by which other parts' `passes` know it.
    std::size_t group{};
    /// The groups that it passes through, as in `[1, 2]`. It is enough that one of two parts lists the other's.
    Groups passes{};

    bool operator==(const BodyInfo&) const = default;
};

/// A string has no mass, does not stretch and only pulls. It passes through walls and other strings.
struct StringInfo {
    StringId id{};
    std::string name;
    std::optional<std::uint32_t> color;
    /// The body at one end.
    BodyId a{};
    /// The body at the other.
    BodyId b{};
    /// The longest that its route can be, arcs included. In m.
    double length{};
    /// The share of the speed that comes back when it snaps taut.
    double restitution{};
    /// Where it is tied, from the body's centre. In m.
    Vec2 offset_a{};
    /// Where it is tied, from the body's centre. In m.
    Vec2 offset_b{};
    /// It catches on any body that has a radius, other than its own ends. Otherwise it passes through them.
    bool wraps{};
    /// A winch.
    std::optional<ReelInfo> reel{};

    bool operator==(const StringInfo&) const = default;
};

/// A fixed line segment or arc, infinitely thin and solid from both sides.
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
    /// A third point, which makes the wall the circular arc from `a` through it to `b`. In m.
    std::optional<Vec2> through{};
    /// The number by which other parts' `passes` know it.
    std::size_t group{};
    /// The groups that pass through it, as in `[1, 2]`.
    Groups passes{};

    bool operator==(const WallInfo&) const = default;
};

/// A rod has no mass, keeps its length, pushes as well as pulls, and touches nothing.
struct RodInfo {
    RodId id{};
    std::string name;
    std::optional<std::uint32_t> color;
    /// The body at one end.
    BodyId a{};
    /// The body at the other.
    BodyId b{};
    /// How far apart it holds its ends. In m.
    double length{};
    /// Where it is tied, from the body's centre. In m.
    Vec2 offset_a{};
    /// Where it is tied, from the body's centre. In m.
    Vec2 offset_b{};

    bool operator==(const RodInfo&) const = default;
};

/// A spring has no mass and touches nothing. It pulls with `stiffness` times its stretch, plus `damping` times
/// the rate of that, and pushes likewise.
struct SpringInfo {
    SpringId id{};
    std::string name;
    std::optional<std::uint32_t> color;
    /// The body at one end.
    BodyId a{};
    /// The body at the other.
    BodyId b{};
    /// Its natural length, at which it has no stretch. In m.
    double length{};
    /// Its force for each metre of stretch. In N/m.
    double stiffness{};
    /// Its force for each metre a second at which it stretches. In N s/m.
    double damping{};
    /// Where it is tied, from the body's centre. In m.
    Vec2 offset_a{};
    /// Where it is tied, from the body's centre. In m.
    Vec2 offset_b{};

    bool operator==(const SpringInfo&) const = default;
};

/// A line of text that touches nothing. It lies in the world if it has a `position`, and otherwise over the view.
struct LabelInfo {
    LabelId id{};
    std::string name;
    std::optional<std::uint32_t> color;
    /// `{NAME}` stands for the room's value of that name, and `{{` and `}}` for braces. The label shows only while
    /// all the values that it names are set.
    std::string text{};
    /// Where it lies in the world. In m.
    std::optional<Vec2> position{};
    /// The point of the text that lies at its `position`, or else its place in the view.
    Anchor anchor{};
    /// The height of its type: in metres if it has a `position`, and otherwise 0.5 to 8 times that of a heading.
    double size{};

    bool operator==(const LabelInfo&) const = default;
};

}  // namespace tautline
