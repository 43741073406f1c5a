// Generated from the .proto files by `./dev generate`. Do not edit.
// clang-format off
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>
#include <tautline/anchor.hpp>
#include <tautline/groups.hpp>
#include <tautline/vec2.hpp>
#include <tautline/wrap.hpp>

namespace tautline::testing {

/// The keys and defaults are those of a scene file.
struct DriveSpec {
    /// Cycles a second. In Hz.
    double frequency{};
    /// The amplitude that goes with the sine of the phase. In m.
    Vec2 sine = Vec2{0, 0};
    /// The amplitude that goes with its cosine. In m.
    Vec2 cosine = Vec2{0, 0};
    /// How far through its cycle it is, with the body at its `position`. In rad.
    double phase = 0;
};

/// The keys and defaults are those of a scene file.
struct WrapSpec {
    /// It may be fixed or free.
    std::string body{};
    /// `"cw"` or `"ccw"`, walking from `a` to `b`.
    std::optional<Turn> turn{};  ///< Without it, the side that gives the shorter string.
    /// Whole turns beyond the first part of one.
    std::size_t laps = 0;
};

/// The keys and defaults are those of a scene file.
struct ReelSpec {
    /// The length at which it stops. In m.
    double to{};
    /// At which it winds in or pays out. In m/s.
    double speed{};
};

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
    /// For a fixed body.
    std::optional<DriveSpec> drive{};
    /// The number by which other parts' `passes` know it.
    std::size_t group = 0;
    /// The groups that it passes through, as in `[1, 2]`. It is enough that one of two parts lists the other's.
    Groups passes = Groups{};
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
    /// The bodies that it runs round, in order from `a` to `b`. One may come again, but not twice in a row. A string
    /// that has as many as this allows passes through any more.
    std::vector<WrapSpec> over{};
    /// It catches on any body that has a radius, other than its own ends. Otherwise it passes through them.
    std::optional<bool> wraps{};  ///< Without it, true if it has `over`, else false.
    /// A winch.
    std::optional<ReelSpec> reel{};
};

/// The keys and defaults are those of a scene file.
struct WallSpec {
    /// The share of an impact's speed that comes back.
    double restitution = 1;
    /// Coulomb's coefficient for sliding.
    double friction = 1;
    /// A third point, which makes the wall the circular arc from `a` through it to `b`. In m.
    std::optional<Vec2> through{};  ///< Without it, none.
    /// The number by which other parts' `passes` know it.
    std::size_t group = 0;
    /// The groups that pass through it, as in `[1, 2]`.
    Groups passes = Groups{};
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

/// The keys and defaults are those of a scene file.
struct LabelSpec {
    /// `{NAME}` stands for the room's value of that name, and `{{` and `}}` for braces. The label shows only while
    /// all the values that it names are set.
    std::string text{};
    /// Where it lies in the world. In m.
    std::optional<Vec2> position{};  ///< Without it, none.
    /// The point of the text that lies at its `position`, or else its place in the view.
    Anchor anchor = Anchor::center;
    /// The height of its type: in metres if it has a `position`, and otherwise 0.5 to 8 times that of a heading.
    double size = 1;
};

}  // namespace tautline::testing
