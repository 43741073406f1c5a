#pragma once

#include <vector>

#include <tautline/snapshot.hpp>

namespace tautline {

/// A straight part of a route.
struct RouteSpan {
    Vec2 from;
    Vec2 to;
};

/// Where a route lies on a body: `wrap.angle` round its rim, from the end of one span to the start of the next.
struct RouteArc {
    Wrap wrap;
    Vec2 center;
    double radius = 0;  ///< m; 0 for an eye.
};

/// The line that a string takes when it is pulled straight, from its `a` to its `b`.
struct RoutePath {
    std::vector<RouteSpan> spans;
    std::vector<RouteArc> arcs;  ///< `arcs[i]` joins `spans[i]` to `spans[i + 1]`.
    double length = 0;           ///< m of them all. The string is slack by as much as it is longer.
};

/// For any string of `world`'s structure. Its angles are worked out from where the bodies are, and it leaves out a wrap
/// that the string does not touch there.
[[nodiscard]] RoutePath path_of(const Snapshot& world, const StringInfo& string);

}  // namespace tautline
