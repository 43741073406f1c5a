#include "server/physics/geometry/wall_shapes.hpp"

#include "server/physics/budget.hpp"
#include "server/physics/geometry/box_grid.hpp"
#include "server/physics/geometry/disjoint_sets.hpp"

namespace tautline::physics {
namespace {

// Past these an end may be left exposed, which at worst trips a disc that slides over the joint.
constexpr std::size_t max_walls_at_a_joint = 1000;
constexpr std::int64_t max_search_work = 6'600;  // See Budget.

constexpr double least_bend = 1e-8;  // rad; less is the rounding in a straight run of walls.

/// Only then can a wall stand in for the end of another, or a body that passes it would slip through that end too.
bool stops_as_much(const Wall& wall, const Wall& other, Groups passed) {
    return other.passes.includes(wall.passes) && (wall.group == other.group || !passed.contains(wall.group));
}

}  // namespace

WallShapes::WallShapes(std::span<const Wall> walls, Groups passed) : lines_(walls.begin(), walls.end()) {
    arc_numbers_.reserve(walls.size());
    courses_.reserve(walls.size());
    for (const Wall& wall : walls) {
        const std::optional<Arc> arc = arc_of(wall);
        const Vec2 via = arc ? *wall.through : wall.b;
        arc_numbers_.push_back(arc ? static_cast<std::uint32_t>(arcs_.size()) : no_arc);
        courses_.push_back({.length = length(via - wall.a) + length(wall.b - via), .is_track = arc.has_value()});
        if (arc) arcs_.push_back({ArcFaces(*arc), {{{arc->a, arc->direction_at_a}, {arc->b, -arc->direction_at_b}}}});
    }
    join(walls, passed);
}

/// Calls `meet(wall, end, other, direction)` for each direction in which a wall leaves an end, its own included.
template <class Meet>
void WallShapes::for_each_joint(std::span<const Wall> walls, Meet meet) const {
    const auto faces = [&](std::uint32_t wall, auto use) {
        if (arc_numbers_[wall] == no_arc) return use(lines_[wall]);
        return use(arcs_[arc_numbers_[wall]].faces);
    };
    std::vector<BoxGrid::Entry> entries;
    entries.reserve(size());
    for (std::uint32_t wall = 0; wall < size(); ++wall)
        faces(wall, [&](const auto& shape) { entries.push_back({Reach::of(shape.box(), joint_tolerance), wall}); });
    BoxGrid grid;
    grid.build(entries);
    ItemList near;
    for (std::uint32_t wall = 0; wall < size(); ++wall) {
        abandon_if_stopped();
        for (std::size_t end = 0; end < 2; ++end) {
            const Vec2 point = end == 0 ? walls[wall].a : walls[wall].b;
            near.clear();
            grid.query(Reach::of({point, point}, 0), near, max_search_work);
            for (const std::uint32_t place : near.items().first(std::min(near.size(), max_walls_at_a_joint))) {
                const std::uint32_t other = grid.items()[place];
                faces(other, [&](const auto& shape) {
                    shape.for_each_way_from(point, [&](Vec2 direction) { meet(wall, end, other, direction); });
                });
            }
        }
    }
}

void WallShapes::join(std::span<const Wall> walls, Groups passed) {
    DisjointSets surfaces;
    surfaces.reset(size());
    for_each_joint(walls, [&](std::uint32_t wall, std::size_t end, std::uint32_t other, Vec2 direction) {
        if (!stops_as_much(walls[other], walls[wall], passed)) return;
        Vec2 inward = lines_[wall].inward(end);
        if (arc_numbers_[wall] == no_arc) {
            lines_[wall].cover(end, direction);
        } else {
            ArcEnd& own = arcs_[arc_numbers_[wall]].ends[end];
            own.cover(direction);
            inward = own.inward();
        }
        if (-dot(inward, direction) < gentle_cosine) return;
        surfaces.join(wall, other);
        for (const std::uint32_t each : {wall, other})
            courses_[each].bend = std::max(courses_[each].bend, std::abs(cross(inward, direction)));
    });
    const std::span<const std::uint32_t> roots = surfaces.flatten();
    for (std::uint32_t wall = 0; wall < size(); ++wall) {
        if (courses_[wall].is_track || courses_[wall].bend > least_bend)
            has_tracks_ = courses_[roots[wall]].is_track = true;
    }
    for (std::uint32_t wall = 0; wall < size(); ++wall) courses_[wall].is_track = courses_[roots[wall]].is_track;
}

}  // namespace tautline::physics
