#include "server/physics/geometry/wall_shape.hpp"

#include "server/physics/budget.hpp"
#include "server/physics/geometry/box_grid.hpp"

namespace tautline::physics {
namespace {

constexpr double joint_tolerance = 1e-6;  // m: walls this close count as joined.
constexpr double seam_overlap = 1e-7;     // rad by which an end reaches over a face, so that rounding leaves no crack.

// Past these an end may be left exposed, which at worst trips a disc that slides over the joint.
constexpr std::size_t max_walls_at_a_joint = 1000;
constexpr std::int64_t max_search_work = 6'600;  // See Budget.

}  // namespace

WallShape::WallShape(const Wall& wall)
    : ends_{wall.a, wall.b},
      length_(length(wall.b - wall.a)),
      direction_((wall.b - wall.a) / length_),
      covers_{{{direction_, direction_}, {-direction_, -direction_}}} {}

std::vector<WallShape> WallShape::joined(std::span<const Wall> walls) {
    std::vector<WallShape> shapes(walls.begin(), walls.end());
    std::vector<BoxGrid::Entry> entries;
    entries.reserve(shapes.size());
    for (std::uint32_t i = 0; i < shapes.size(); ++i)
        entries.push_back({Reach::of(shapes[i].box(), joint_tolerance), i});
    BoxGrid grid;
    grid.build(entries);
    ItemList near;
    for (WallShape& shape : shapes) {
        abandon_if_stopped();
        for (std::size_t end = 0; end < 2; ++end) {
            const Vec2 point = shape.ends_[end];
            near.clear();
            grid.query(Reach::of({point, point}, 0), near, max_search_work);
            for (const std::uint32_t place : near.items().first(std::min(near.size(), max_walls_at_a_joint))) {
                const WallShape& other = shapes[grid.items()[place]];
                if (std::abs(other.height(point)) > 2 * joint_tolerance) continue;  // A quick way out for most.
                if (length(other.nearest_point(point) - point) > joint_tolerance) continue;
                if (other.along(point) > joint_tolerance) shape.cover(end, -other.direction_);
                if (other.along(point) < other.length_ - joint_tolerance) shape.cover(end, other.direction_);
            }
        }
    }
    return shapes;
}

void WallShape::cover(std::size_t end, Vec2 direction) {
    const Vec2 own = inward(end);
    Vec2& farthest = covers_[end][cross(own, direction) >= 0 ? 0 : 1];
    if (dot(own, direction) < dot(own, farthest)) farthest = direction;
}

bool WallShape::is_exposed(std::size_t end, Vec2 point) const {
    const Vec2 out = point - ends_[end];
    const double nearest = std::max({dot(out, inward(end)), dot(out, covers_[end][0]), dot(out, covers_[end][1])});
    return nearest <= seam_overlap * length(out);
}

Gap WallShape::gap(Vec2 center, double radius) const {
    if (faces(center)) {
        const double above = height(center);
        return {std::abs(above) - radius, perpendicular(direction_) * (above < 0 ? -1 : 1)};
    }
    const std::size_t end = nearer_end(center);
    const Vec2 out = center - ends_[end];
    const double distance = length(out);
    if (distance == 0) return {-radius, perpendicular(direction_)};
    return {is_exposed(end, center) ? distance - radius : never, out / distance};
}

Gap WallShape::gap_after(Vec2 origin, Vec2 center, double radius) const {
    if (!is_crossed(origin, center)) return gap(center, radius);
    const double side = height(origin) < 0 ? -1 : 1;
    return {side * height(center) - radius, perpendicular(direction_) * side};
}

double WallShape::room_along(Vec2 normal, Vec2 center, double radius) const {
    const double facing = cross(direction_, normal);
    if (faces(center) && std::abs(facing) > 0.5) {
        return ((facing < 0 ? -1 : 1) * height(center) - radius) / std::abs(facing);
    }
    return room_outside_circle(normal, center - ends_[nearer_end(center)], radius);
}

bool WallShape::is_crossed(Vec2 from, Vec2 to) const {
    const double before = height(from);
    const double after = height(to);
    if ((before < 0) == (after < 0)) return false;
    const double where = along(from + (to - from) * (before / (before - after)));
    return where >= -joint_tolerance && where <= length_ + joint_tolerance;
}

double WallShape::time_to_faces(const Parabola& path, double radius, double touch) const {
    const double above = height(path.position);
    const double climb = cross(direction_, path.velocity);
    const double bend = cross(direction_, path.acceleration) / 2;
    const bool facing = faces(path.position);
    double first = never;
    for (const double side : {1.0, -1.0}) {
        double room = side * above - radius;
        if (facing && room <= touch && (above < 0) == (side < 0)) room = 0;
        const double time = falling_root(room, side * climb, side * bend);
        if (time < first && faces(path.position_at(time))) first = time;
    }
    if (facing || std::abs(above) > radius + touch) return first;

    // A disc that is sunk into a joined wall arrives over this one's face without ever falling through its surface.
    const std::size_t end = nearer_end(path.position);
    const Vec2 out = -inward(end);
    const double arrival = falling_root(std::max(dot(out, path.position - ends_[end]), 0.0), dot(out, path.velocity),
                                        dot(out, path.acceleration) / 2);
    if (arrival >= first) return first;
    const double then = height(path.position_at(arrival));
    return std::abs(then) < radius && then * (climb + 2 * bend * arrival) < 0 ? arrival : first;
}

double WallShape::time_to_pass_an_end(const Parabola& path) const {
    if (!faces(path.position)) return never;
    const double place = along(path.position);
    const double speed = dot(direction_, path.velocity);
    const double bend = dot(direction_, path.acceleration) / 2;
    return std::min(falling_root(place, speed, bend), falling_root(length_ - place, -speed, -bend));
}

double WallShape::time_of_impact(const Parabola& path, double radius, double touch, double end) const {
    if (stays_clear(path, radius + touch, end)) return never;
    double first = time_to_faces(path, radius, touch);
    const Box reach = widened(path.box_until(end), radius + touch);
    for (std::size_t i = 0; i < 2; ++i) {
        if (!encloses(reach, ends_[i])) continue;
        const Parabola relative{path.position - ends_[i], path.velocity, path.acceleration};
        const double time = time_to_circle(relative, radius, 1, touch, end);
        if (time < first && time <= end && is_exposed(i, path.position_at(time))) first = time;
    }
    return first;
}

}  // namespace tautline::physics
