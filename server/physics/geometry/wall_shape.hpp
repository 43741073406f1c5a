#pragma once

#include <array>

#include "server/physics/geometry/end_cover.hpp"
#include "server/physics/geometry/parabola.hpp"
#include "server/physics/geometry/reach.hpp"

namespace tautline::physics {

/// How far apart two things are (m, negative if they overlap), and the direction in which a push opens that.
struct Gap {
    double distance = 0;
    Vec2 normal;
};

/// Whether a point at the distance d from a convex shape could end within `distance` of it by moving m towards it.
/// The first two are d^2 and d m, which spares a square root.
inline bool could_come_within(double squared, double approach, double distance) {
    const double left = std::max(squared - approach, 0.0);
    return left * left <= distance * distance * squared;
}

/// True only if a path that starts `away` from a convex shape keeps farther than `distance` from it until `end`.
inline bool path_stays_clear(const Parabola& path, Vec2 away, double distance, double end) {
    const double closing =
        std::min(dot(away, path.velocity), 0.0) + std::min(dot(away, path.acceleration), 0.0) * (end / 2);
    return !could_come_within(length_squared(away), -closing * end, distance);
}

/// When a path has gone `beyond` (m) the line through `point` that is square to `direction`, from either side.
inline double time_to_pass(const Parabola& path, Vec2 point, Vec2 direction, double beyond) {
    const Vec2 back = dot(direction, path.position - point) < 0 ? -direction : direction;
    return falling_root(dot(back, path.position - point) + beyond, dot(back, path.velocity),
                        dot(back, path.acceleration) / 2);
}

/// A straight wall as a disc meets it: two faces and two ends.
class alignas(64) WallShape {
public:
    explicit WallShape(const Wall& wall);

    /// The direction in which the wall leaves an end.
    [[nodiscard]] Vec2 inward(std::size_t end) const { return end == 0 ? direction_ : -direction_; }
    void cover(std::size_t end, Vec2 direction) { covers_[end].add(inward(end), direction); }

    /// If a point is on the wall, calls `visit(direction)` for each way in which the wall leaves it.
    template <class Visit>
    void for_each_way_from(Vec2 point, Visit visit) const {
        if (std::abs(height(point)) > 2 * joint_tolerance) return;  // A quick way out for most.
        if (length(separation(point)) > joint_tolerance) return;
        if (along(point) > joint_tolerance) visit(-direction_);
        if (along(point) < length_ - joint_tolerance) visit(direction_);
    }

    [[nodiscard]] Box box() const { return box_around(ends_[0], ends_[1]); }
    [[nodiscard]] bool faces(Vec2 point) const { return along(point) >= 0 && along(point) <= length_; }

    /// The way to a point from the nearest one on the wall.
    [[nodiscard]] Vec2 separation(Vec2 point) const {
        return point - (ends_[0] + direction_ * std::min(std::max(along(point), 0.0), length_));
    }

    /// A slanting wall's box is mostly empty, so this rules out much of what overlaps that.
    [[nodiscard]] bool may_touch(const Reach& reach) const {
        const Box room = reach.room.exact();
        const Vec2 center = (room.min + room.max) / 2;
        const Vec2 away = separation(center);
        const double squared = length_squared(away);
        return could_come_within(
            squared, std::abs(away.x) * (room.max.x - center.x) + std::abs(away.y) * (room.max.y - center.y),
            reach.radius);
    }

    /// True only if a path keeps farther than `distance` from the wall until `end`.
    [[nodiscard]] bool stays_clear(const Parabola& path, double distance, double end) const {
        return path_stays_clear(path, separation(path.position), distance, end);
    }

    /// The distance is `never` towards a covered end.
    [[nodiscard]] Gap gap(Vec2 center, double radius) const;

    /// The same for a disc that came straight from `origin`, and belongs on that side even if it has crossed.
    [[nodiscard]] Gap gap_after(Vec2 origin, Vec2 center, double radius) const;

    /// How far a disc could move against `normal` before it touched; negative if it must move along it.
    [[nodiscard]] double room_along(Vec2 normal, Vec2 center, double radius) const;

    /// 1/m, of the path of a disc that slides here: positive if the wall turns towards the disc.
    [[nodiscard]] double curvature(Vec2 center, double radius) const { return faces(center) ? 0 : -1 / radius; }

    [[nodiscard]] bool is_crossed(Vec2 from, Vec2 to) const;

    /// When a disc first presses on the wall; see `time_to_circle` for `touch` and `end`.
    [[nodiscard]] double time_of_impact(const Parabola& path, double radius, double touch, double end) const;

    /// When a path that comes over a face or leaves it is `beyond` (m) the end.
    [[nodiscard]] double time_to_pass_an_end(const Parabola& path, double beyond) const {
        return std::min(time_to_pass(path, ends_[0], inward(0), beyond),
                        time_to_pass(path, ends_[1], inward(1), beyond));
    }

private:
    [[nodiscard]] double along(Vec2 point) const { return dot(point - ends_[0], direction_); }
    [[nodiscard]] double height(Vec2 point) const { return cross(direction_, point - ends_[0]); }
    [[nodiscard]] std::size_t nearer_end(Vec2 point) const { return along(point) < length_ / 2 ? 0 : 1; }
    [[nodiscard]] bool is_exposed(std::size_t end, Vec2 point) const {
        return covers_[end].exposes(inward(end), point - ends_[end]);
    }
    [[nodiscard]] double time_to_faces(const Parabola& path, double radius, double touch) const;

    std::array<Vec2, 2> ends_;
    double length_;
    Vec2 direction_;
    std::array<EndCover, 2> covers_;
};

/// How far a point could move against `normal` before it entered a circle about the origin.
inline double room_outside_circle(Vec2 normal, Vec2 point, double radius) {
    const double aside = cross(normal, point);
    const double depth_squared = radius * radius - aside * aside;
    return depth_squared > 0 ? dot(normal, point) - std::sqrt(depth_squared) : never;
}

}  // namespace tautline::physics
