#include "server/physics/geometry/arc_shape.hpp"

#include "server/physics/budget.hpp"

namespace tautline::physics {
namespace {

/// Of an arc's radius. A disc that fills the arc is taken to be this large inside it, which leaves its centre a circle
/// to keep within. That is less than a link's slop.
constexpr double snug = 0.999;

}  // namespace

Vec2 ArcFaces::left_at(Vec2 point) const {
    const Vec2 slope = arc_.slope(point);
    const double size = length(slope);
    return size > 0 ? slope / size : perpendicular(arc_.direction_at_a);
}

/// m that a disc's centre keeps from the arc.
double ArcFaces::clearance(double side, double radius) const {
    return side * arc_.curvature > 0 ? std::min(radius, snug * arc_.radius()) : radius;
}

/// Like the gap to the whole circle, and 0 where that is, but a quadratic of the centre.
double ArcFaces::level_over(double side, Vec2 center, double radius) const {
    const double height = clearance(side, radius);
    return side * arc_.level(center) - height * (1 - side * arc_.curvature * height / 2);
}

Vec2 ArcFaces::separation(Vec2 point) const {
    return faces(point) ? left_at(point) * arc_.height(point) : point - arc_.nearer_end(point);
}

bool ArcFaces::may_touch(const Reach& reach) const {
    const Box room = reach.room.exact();
    return arc_.distance_to((room.min + room.max) / 2) <= length(room.max - room.min) / 2 + reach.radius;
}

bool ArcFaces::stays_clear(const Parabola& path, double distance, double end) const {
    const double travel = (length(path.velocity) + length(path.acceleration) * (end / 2)) * end;
    return arc_.distance_to(path.position) - travel > distance;
}

Gap ArcFaces::gap_on(double side, Vec2 center, double radius) const {
    return {side * arc_.height(center) - clearance(side, radius), left_at(center) * side};
}

Gap ArcFaces::gap(Vec2 center, double radius) const {
    const double side = side_of(center);
    return faces(center) ? gap_on(side, center, radius) : Gap{never, left_at(center) * side};
}

Gap ArcFaces::gap_after(Vec2 origin, Vec2 center, double radius) const {
    const double side = side_crossed_from(origin, center);
    return side == 0 ? gap(center, radius) : gap_on(side, center, radius);
}

/// Moving s against the normal leaves `level_over` at over - facing s - bend s^2 / 2.
double ArcFaces::room_along(Vec2 normal, Vec2 center, double radius) const {
    if (!faces(center)) return room_outside_circle(normal, center - arc_.nearer_end(center), radius);
    const Vec2 slope = arc_.slope(center);
    // Far inside, the normal tells nothing of the side, since the centre may have passed the arc's own.
    const bool is_far_inside = length_squared(slope) < 0.25;
    const double side = (is_far_inside ? arc_.curvature : dot(normal, slope)) < 0 ? -1 : 1;
    const double over = level_over(side, center, radius);
    const double facing = side * dot(normal, slope);
    const double bend = side * arc_.curvature;
    const double squared = facing * facing + 2 * bend * over;
    // As with a string, a line that misses the inner circle is taken to cut it well inside.
    const double least = (1 - bend * clearance(side, radius)) / 2;
    if (bend > 0 && (squared < least * least || facing <= 0))
        return (std::sqrt(std::max(squared, least * least)) - facing) / bend;
    return squared > 0 ? 2 * over / (facing + std::sqrt(squared)) : never;
}

double ArcFaces::curvature(Vec2 center, double radius) const {
    const double side = side_of(center);
    const double bend = side * arc_.curvature;
    return bend / (1 - bend * clearance(side, radius));
}

/// The side from which the straight way first crosses the arc, or 0 if it does not.
double ArcFaces::side_crossed_from(Vec2 from, Vec2 to) const {
    const Vec2 way = to - from;
    const double level = arc_.level(from);
    const double climb = dot(arc_.slope(from), way);
    const double bend = -arc_.curvature / 2 * length_squared(way);
    const double own = level < 0 ? -1 : 1;
    for (const double side : {own, -own}) {
        const double share = falling_root(side * level, side * climb, side * bend);
        if (share <= 1 && arc_.faces(from + way * share, joint_tolerance)) return side;
    }
    return 0;
}

/// Whether a disc on that side is on the whole circle, or sunk into it.
bool ArcFaces::touches(double side, Vec2 center, double radius, double touch) const {
    return side_of(center) == side && side * arc_.height(center) <= clearance(side, radius) + touch;
}

/// When `level_over`, which starts at `over`, first falls through 0 at a place that faces the arc.
double ArcFaces::time_to_fall(double side, const Parabola& path, double over, double touch, double end) const {
    const Vec2 slope = arc_.slope(path.position) * side;
    const double bend = -side * arc_.curvature / 2;
    const Quartic f{over, dot(slope, path.velocity),
                    dot(slope, path.acceleration) / 2 + bend * length_squared(path.velocity),
                    bend * dot(path.velocity, path.acceleration), bend * length_squared(path.acceleration) / 4};
    const auto most_change = [&](double way) {
        double sum = 0;
        for (std::size_t order = f.size() - 1; order > 0; --order) sum = (sum + std::max(way * f[order], 0.0)) * end;
        return sum;
    };
    if (over > most_change(-1) || -over > most_change(1)) return never;
    spend(400);
    const Roots roots = sign_changes(f, end);
    for (std::size_t i = over < 0 ? 1 : 0; i < roots.count; i += 2) {
        if (arc_.faces(path.position_at(roots.times[i]), touch)) return roots.times[i];
    }
    return never;
}

double ArcFaces::time_to_face(double side, const Parabola& path, double radius, double touch, double end) const {
    const bool is_on = faces(path.position) && touches(side, path.position, radius, touch);
    double first = time_to_fall(side, path, is_on ? 0 : level_over(side, path.position, radius), touch, end);

    // A disc that slides on a joined wall, or is sunk into it, comes over the face without falling through its surface.
    for (const auto& [point, out] : {std::pair(arc_.a, -arc_.direction_at_a), std::pair(arc_.b, arc_.direction_at_b)}) {
        const double arrival =
            falling_root(dot(out, path.position - point), dot(out, path.velocity), dot(out, path.acceleration) / 2);
        if (arrival > std::min(first, end)) continue;
        const Parabola then = path.from(arrival);
        if (length(then.position - point) <= radius + touch && touches(side, then.position, radius, touch))
            first = std::min(first, arrival + time_to_fall(side, then, 0, touch, end - arrival));
    }
    return first;
}

double ArcFaces::time_of_impact(const Parabola& path, double radius, double touch, double end) const {
    spend(60);
    if (stays_clear(path, radius + touch, end)) return never;
    return std::min(time_to_face(1, path, radius, touch, end), time_to_face(-1, path, radius, touch, end));
}

double ArcFaces::time_to_pass_an_end(const Parabola& path, double beyond) const {
    double first = never;
    for (const auto& [point, direction] :
         {std::pair(arc_.a, arc_.direction_at_a), std::pair(arc_.b, arc_.direction_at_b)}) {
        const double time = time_to_pass(path, point, direction, beyond);
        // The line through an end and the centre goes on to the far side, where there is no end.
        if (time < first && dot(arc_.slope(path.position_at(time)), perpendicular(direction)) > 0) first = time;
    }
    return first;
}

Gap ArcEnd::gap(Vec2 center, double radius) const {
    const Vec2 out = separation(center);
    const double distance = length(out);
    if (distance == 0) return {-radius, perpendicular(inward_)};
    return {cover_.exposes(inward_, out) ? distance - radius : never, out / distance};
}

double ArcEnd::time_of_impact(const Parabola& path, double radius, double touch, double end) const {
    const Parabola relative{separation(path.position), path.velocity, path.acceleration};
    const double time = time_to_circle(relative, radius, 1, touch, end);
    return time <= end && cover_.exposes(inward_, relative.position_at(time)) ? time : never;
}

}  // namespace tautline::physics
