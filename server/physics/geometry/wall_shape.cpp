#include "server/physics/geometry/wall_shape.hpp"

namespace tautline::physics {

WallShape::WallShape(const Wall& wall)
    : ends_{wall.a, wall.b},
      length_(length(wall.b - wall.a)),
      direction_((wall.b - wall.a) / length_),
      covers_{EndCover(direction_), EndCover(-direction_)} {}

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
    if (facing) return first;

    // A disc that is sunk into a joined wall arrives over this one's face without ever falling through its surface.
    const std::size_t end = nearer_end(path.position);
    const Vec2 out = -inward(end);
    const double arrival = falling_root(std::max(dot(out, path.position - ends_[end]), 0.0), dot(out, path.velocity),
                                        dot(out, path.acceleration) / 2);
    if (arrival >= first) return first;
    const double then = height(path.position_at(arrival));
    if (std::abs(then) >= radius) return first;
    const double side = then < 0 ? -1 : 1;
    const double landing = arrival + falling_root(0, side * (climb + 2 * bend * arrival), side * bend);
    return landing < first && (landing == arrival || faces(path.position_at(landing))) ? landing : first;
}

double WallShape::time_of_impact(const Parabola& path, double radius, double touch, double end) const {
    if (stays_clear(path, radius + touch, end)) return never;
    double first = time_to_faces(path, radius, touch);
    const Box reach = widened(path.box_until(end), radius + touch);
    for (std::size_t i = 0; i < 2; ++i) {
        if (!encloses(reach, ends_[i])) continue;
        const Parabola relative{path.position - ends_[i], path.velocity, path.acceleration};
        if (covers_[i].hides(inward(i), relative.hull_until(end))) continue;
        const double time = time_to_circle(relative, radius, 1, touch, end);
        if (time < first && time <= end && is_exposed(i, path.position_at(time))) first = time;
    }
    return first;
}

}  // namespace tautline::physics
