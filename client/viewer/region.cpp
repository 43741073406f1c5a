#include "client/viewer/region.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <queue>
#include <set>
#include <vector>

#include <tautline/route_path.hpp>

#include "client/viewer/outlines.hpp"

namespace tautline::viewer {
namespace {

/// How far beyond the scenery, in its own diagonals, a receding body counts as gone.
constexpr double runaway_distance = 2;

constexpr double arc_error = 1e-3;  ///< m by which an arc may pass the region.

/// The farthest that strings, rods and springs let a body's centre get from the nearest fixed body.
struct Tether {
    BodyId body{};
    Vec2 anchor;
    double reach = 0;

    bool operator>(const Tether& other) const { return reach > other.reach; }
};

double longest_of(const Snapshot& world, const StringInfo& string) {
    return std::max(world.length_of(string), string.reel ? string.reel->to : 0);
}

/// A string, rod or spring, seen from one of its ends.
struct Lead {
    BodyId to{};
    Vec2 shift;  ///< Bodies do not rotate, so offsets only shift the circle that the far centre can reach.
    double reach = 0;
};

/// m that a spring stretches to when the lighter of its ends is dropped from its natural length, within reason.
double reach_of(const SpringInfo& spring, const Structure& structure) {
    double weight = Extent::far;
    for (const BodyInfo* end : {structure.find_body(spring.a), structure.find_body(spring.b)}) {
        if (!end->fixed) weight = std::min(weight, end->mass * length(structure.gravity));
    }
    return spring.length +
           (weight < spring.stiffness * spring.length ? 2 * weight / spring.stiffness : 2 * spring.length);
}

std::multimap<BodyId, Lead> find_leads(const Snapshot& world) {
    const Structure& structure = *world.structure;
    std::multimap<BodyId, Lead> leads;
    const auto add = [&leads](const auto& tie, double reach) {
        leads.emplace(tie.a, Lead{tie.b, tie.offset_a - tie.offset_b, reach});
        leads.emplace(tie.b, Lead{tie.a, tie.offset_b - tie.offset_a, reach});
    };
    for (const StringInfo& string : structure.strings) {
        const StringRoute* route = world.find_route(string.id);
        if (route == nullptr || route->over.empty()) add(string, longest_of(world, string));
    }
    for (const SpringInfo& spring : structure.springs) add(spring, reach_of(spring, structure));

    // A free joint of more than two rods is taken for part of a frame, which does not swing.
    std::map<BodyId, int> rod_counts;
    for (const RodInfo& rod : structure.rods) {
        for (const BodyId end : {rod.a, rod.b}) rod_counts[end] += structure.find_body(end)->fixed ? 0 : 1;
    }
    for (const RodInfo& rod : structure.rods) {
        if (std::max(rod_counts[rod.a], rod_counts[rod.b]) <= 2) add(rod, rod.length);
    }
    return leads;
}

/// Dijkstra's shortest paths along the leads, from every fixed body at once.
std::vector<Tether> find_tethers(const Snapshot& world) {
    const std::multimap<BodyId, Lead> leads = find_leads(world);
    std::priority_queue<Tether, std::vector<Tether>, std::greater<>> frontier;
    for (const BodyInfo& body : world.structure->bodies) {
        if (body.fixed) frontier.push({body.id, world.body(body.id).position, 0});
    }
    std::vector<Tether> tethers;
    std::set<BodyId> reached;
    while (!frontier.empty()) {
        const Tether tether = frontier.top();
        frontier.pop();
        if (!reached.insert(tether.body).second) continue;
        tethers.push_back(tether);
        for (auto [it, end] = leads.equal_range(tether.body); it != end; ++it) {
            const Lead& lead = it->second;
            frontier.push({lead.to, tether.anchor + lead.shift, tether.reach + lead.reach});
        }
    }
    return tethers;
}

/// Under gravity a body swings below its anchor; without, all the way round.
Extent swing_of(const Tether& tether, Vec2 gravity) {
    if (length(gravity) == 0) return Extent::around(tether.anchor, tether.reach);
    const Vec2 down = gravity * (tether.reach / length(gravity));
    Extent swing;
    for (const Vec2 arm : {down, perpendicular(down), -perpendicular(down)}) swing.include(tether.anchor + arm);
    return swing;
}

/// Where the ends of a string that runs over fixed bodies would hang, if each took all that it could.
Extent drop_of(const Snapshot& world, const StringInfo& string) {
    const Structure& structure = *world.structure;
    const RoutePath path = path_of(world, string);
    const auto is_fixed = [&structure](BodyId id) { return structure.find_body(id)->fixed; };
    if (path.arcs.empty() || length(structure.gravity) == 0) return {};

    const auto free_length = [&](BodyId end, const RouteSpan& span) {
        return is_fixed(end) ? 0 : length(span.to - span.from);
    };
    const double reach = longest_of(world, string) - path.length + free_length(string.a, path.spans.front()) +
                         free_length(string.b, path.spans.back());
    const Vec2 down = structure.gravity * (reach / length(structure.gravity));
    Extent drop;
    if (!is_fixed(string.a) && is_fixed(path.arcs.front().wrap.body))
        drop.include(Extent::around(path.spans.front().to + down, structure.find_body(string.a)->radius));
    if (!is_fixed(string.b) && is_fixed(path.arcs.back().wrap.body))
        drop.include(Extent::around(path.spans.back().from + down, structure.find_body(string.b)->radius));
    return drop;
}

Extent extent_of(const Disc& disc) { return Extent::around(disc.center, disc.radius); }
Extent extent_of(const Rect& rect) { return {rect.min, rect.max}; }

Extent scenery_of(const Snapshot& world) {
    const Structure& structure = *world.structure;
    Extent walls;
    for (const WallInfo& wall : structure.walls) {
        for (const Vec2 point : wall_points(wall, arc_error)) walls.include(point);
    }
    Extent scenery = walls;
    for (const BodyInfo& body : structure.bodies) {
        if (!body.drive) continue;
        for (const Vec2 point : drive_points(*body.drive)) scenery.include(Extent::around(point, body.radius));
    }
    for (const StringRoute& route : world.routes) scenery.include(drop_of(world, *structure.find_string(route.id)));
    for (const ZoneInfo& zone : structure.zones) {
        scenery.include(std::visit([](const auto& shape) { return extent_of(shape); }, zone.shape));
    }
    for (const Tether& tether : find_tethers(world)) {
        const BodyInfo& body = *structure.find_body(tether.body);
        // Walls frame what swings between them well enough.
        if (!body.fixed && walls.contains(world.body(body.id).position)) continue;
        scenery.include(swing_of(tether, structure.gravity).grown(body.radius));
    }
    return scenery;
}

bool has_run_away(const BodyState& body, const Extent& scenery) {
    if (scenery.empty() || scenery.size() == Vec2{}) return false;
    return !scenery.grown(runaway_distance * length(scenery.size())).contains(body.position) &&
           dot(body.position - scenery.center(), body.velocity) > 0;
}

}  // namespace

Extent region_to_show(const Snapshot& world) {
    const Extent scenery = scenery_of(world);
    Extent region = scenery;
    for (std::size_t i = 0; i < world.bodies.size(); ++i) {
        const BodyState& body = world.bodies[i];
        if (has_run_away(body, scenery)) continue;
        region.include(Extent::around(body.position, world.structure->bodies[i].radius));
    }
    for (const LabelInfo& label : world.structure->labels) {
        if (label.position) region.include(Extent::around(*label.position, label.size));
    }
    return region.empty() ? Extent::around({}, 1) : region;
}

}  // namespace tautline::viewer
