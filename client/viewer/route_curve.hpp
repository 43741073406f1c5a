#pragma once

#include <span>
#include <vector>

#include <tautline/route_path.hpp>

namespace tautline::viewer {

/// How a world's strings are laid out at one zoom. Lengths are in m.
struct StringLayout {
    std::span<const WallInfo> walls;  ///< That slack strings lie on.
    double wall_clearance = 0;
    double rim_clearance = 0;   ///< From a body's rim to the middle of a string on it.
    double chord_error = 1e-3;  ///< By which an arc's points may cut it short.
};

/// The points of a string from its `a` to its `b`, along its tangents and arcs. Each span sags as a `string_curve`,
/// with a share of the slack that goes by its length.
std::vector<Vec2> route_curve(const Snapshot& world, const StringInfo& string, const StringLayout& layout);

}  // namespace tautline::viewer
