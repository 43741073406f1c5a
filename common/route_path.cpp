#include <tautline/route_path.hpp>

#include <cmath>
#include <cstddef>

#include "common/geometry/span.hpp"

namespace tautline {
namespace {

/// Over a route's wraps. Each settles all but those whose later neighbours changed, so two or three are usual.
constexpr int max_sweeps = 8;

/// An end of the string, or a body that it may run round.
struct Candidate {
    Wrap wrap;
    Stop stop;
    bool touches = true;
};

std::vector<Candidate> candidates_of(const Snapshot& world, const StringInfo& string) {
    std::vector<Candidate> all{{{string.a}, {world.body(string.a).position + string.offset_a}}};
    if (const StringRoute* route = world.find_route(string.id)) {
        for (const Wrap& wrap : route->over) {
            const Vec2 center = world.body(wrap.body).position;
            const double radius = world.structure->find_body(wrap.body)->radius;
            all.push_back({wrap, {center, radius * sign_of(wrap.turn)}, radius == 0 || wrap.angle >= 0});
        }
    }
    all.push_back({{string.b}, {world.body(string.b).position + string.offset_b}});
    return all;
}

/// Asks of each wrap whether the string would touch it between the nearest stops that it does touch. True if any answer
/// is new.
bool sweep(std::vector<Candidate>& all) {
    bool changed = false;
    std::size_t before = 0;
    std::size_t after = 0;
    for (std::size_t i = 1; i + 1 < all.size(); ++i) {
        while (after <= i || !all[after].touches) ++after;
        Candidate& own = all[i];
        const BodyId previous = all[before].wrap.body;
        const BodyId next = all[after].wrap.body;
        // No span leads from a body to itself, so a change that would need one is not made.
        if (own.stop.radius != 0 && previous != next && previous != own.wrap.body && next != own.wrap.body) {
            const bool touches = wrap_angle(own.wrap.turn, span_between(all[before].stop, own.stop),
                                            span_between(own.stop, all[after].stop), own.wrap.angle) > 0;
            changed |= touches != own.touches;
            own.touches = touches;
        }
        if (own.touches) before = i;
    }
    return changed;
}

}  // namespace

RoutePath path_of(const Snapshot& world, const StringInfo& string) {
    std::vector<Candidate> stops = candidates_of(world, string);
    for (int left = max_sweeps; left > 0 && sweep(stops);) --left;
    std::erase_if(stops, [](const Candidate& one) { return !one.touches; });

    RoutePath path;
    Span before;
    for (std::size_t i = 0; i + 1 < stops.size(); ++i) {
        const Stop& from = stops[i].stop;
        const Stop& to = stops[i + 1].stop;
        const Span span = span_between(from, to);
        path.spans.push_back({tangent_point(from, span.direction), tangent_point(to, span.direction)});
        path.length += span.length;
        if (i > 0) {
            RouteArc& arc = path.arcs.emplace_back(RouteArc{stops[i].wrap, from.center, std::abs(from.radius)});
            if (arc.radius > 0) arc.wrap.angle = wrap_angle(arc.wrap.turn, before, span, arc.wrap.angle);
            path.length += arc.radius * arc.wrap.angle;
        }
        before = span;
    }
    return path;
}

}  // namespace tautline
