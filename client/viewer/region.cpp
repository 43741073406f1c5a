#include "client/viewer/region.hpp"

#include <functional>
#include <map>
#include <queue>
#include <set>
#include <vector>

namespace tautline::viewer {
namespace {

/// How far beyond the scenery, in its own diagonals, a receding body counts as gone.
constexpr double runaway_distance = 2;

/// The farthest that strings let a body's centre get from the nearest fixed body.
struct Tether {
    BodyId body{};
    Vec2 anchor;
    double reach = 0;

    bool operator>(const Tether& other) const { return reach > other.reach; }
};

/// Dijkstra's shortest paths along the strings, from every fixed body at once.
std::vector<Tether> find_tethers(const Snapshot& world) {
    std::multimap<BodyId, const StringInfo*> strings_of;
    for (const StringInfo& string : world.structure->strings) {
        strings_of.emplace(string.a, &string);
        strings_of.emplace(string.b, &string);
    }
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
        for (auto [it, end] = strings_of.equal_range(tether.body); it != end; ++it) {
            const StringInfo& string = *it->second;
            const bool from_a = string.a == tether.body;
            const Vec2 near_offset = from_a ? string.offset_a : string.offset_b;
            const Vec2 far_offset = from_a ? string.offset_b : string.offset_a;
            // Bodies do not rotate, so an offset only shifts the circle that the centre can reach.
            frontier.push(
                {from_a ? string.b : string.a, tether.anchor + near_offset - far_offset, tether.reach + string.length});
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

Extent extent_of(const Disc& disc) { return Extent::around(disc.center, disc.radius); }
Extent extent_of(const Rect& rect) { return {rect.min, rect.max}; }

Extent scenery_of(const Snapshot& world) {
    const Structure& structure = *world.structure;
    Extent walls;
    for (const WallInfo& wall : structure.walls) {
        walls.include(wall.a);
        walls.include(wall.b);
    }
    Extent scenery = walls;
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
    return region.empty() ? Extent::around({}, 1) : region;
}

}  // namespace tautline::viewer
