#include "client/viewer/route_curve.hpp"

#include <algorithm>
#include <cmath>

#include "client/viewer/outlines.hpp"
#include "client/viewer/string_curve.hpp"
#include "common/geometry/span.hpp"

namespace tautline::viewer {
namespace {

Vec2 clear_of(const RouteArc& arc, Vec2 on_rim, double clearance) {
    return arc.radius > 0 ? on_rim + (on_rim - arc.center) * (clearance / arc.radius) : on_rim;
}

/// All but its two ends, which are the spans'. Laps lie on one another, so one stands for them all.
void append_arc(const RouteArc& arc, Vec2 start, double chord_error, std::vector<Vec2>& points) {
    if (arc.radius == 0) return;
    const double angle = std::min(arc.wrap.angle, full_turn + std::fmod(arc.wrap.angle, full_turn));
    const std::vector<Vec2> rim = arc_points(arc.center, start, angle * sign_of(arc.wrap.turn), chord_error);
    points.insert(points.end(), rim.begin() + 1, rim.end() - 1);
}

/// On the slack, by length. A span that comes steeply down on a body has little, or it would hang through that body.
double claim_of(const RoutePath& path, std::size_t span, Vec2 gravity) {
    constexpr double least = 1e-6;
    const Vec2 line = path.spans[span].to - path.spans[span].from;
    const double fall = dot(line, gravity);
    if (fall == 0 || (fall > 0 ? span + 1 == path.spans.size() : span == 0)) return length(line);
    const double level = 1 - fall * fall / (length_squared(line) * length_squared(gravity));
    return length(line) * std::max(level * level, least);
}

}  // namespace

std::vector<Vec2> route_curve(const Snapshot& world, const StringInfo& string, const StringLayout& layout) {
    const RoutePath path = path_of(world, string);
    const auto span_count = static_cast<double>(path.spans.size());
    double straight = 0;
    for (const RouteSpan& span : path.spans) straight += length(span.to - span.from);

    // Rounding would show as slack. And `string_curve` hides only that share of the slack which goes with the spans.
    const double whole = world.length_of(string);
    const double rounding = std::min(2 * world.accuracy * span_count, whole / 2);
    const double slack = std::max(whole - rounding - path.length - hidden_slack * (path.length - straight), 0.0);

    double claims = 0;
    for (std::size_t i = 0; i < path.spans.size(); ++i) claims += claim_of(path, i, world.structure->gravity);

    std::vector<Vec2> points;
    for (std::size_t i = 0; i < path.spans.size(); ++i) {
        auto [from, to] = path.spans[i];
        const double share = claims > 0 ? claim_of(path, i, world.structure->gravity) / claims : 1 / span_count;
        if (i > 0) from = clear_of(path.arcs[i - 1], from, layout.rim_clearance);
        if (i < path.arcs.size()) to = clear_of(path.arcs[i], to, layout.rim_clearance);
        std::vector<Vec2> curve = string_curve(from, to, length(to - from) + slack * share, world.structure->gravity);
        rest_on_walls(curve, layout.walls, layout.wall_clearance);
        points.insert(points.end(), curve.begin(), curve.end());
        if (i < path.arcs.size()) append_arc(path.arcs[i], to, layout.chord_error, points);
    }
    return points;
}

}  // namespace tautline::viewer
