#pragma once

#include <array>
#include <span>
#include <vector>

#include "server/physics/geometry/parabola.hpp"
#include "server/physics/geometry/reach.hpp"

namespace tautline::physics {

/// How far apart two things are (m, negative if they overlap), and the direction in which a push opens that.
struct Gap {
    double distance = 0;
    Vec2 normal;
};

/// A wall as a disc meets it: two faces and two ends.
///
/// Where walls join, an end is *covered* from the directions in which the other wall is nearer. A disc never meets
/// a covered end, so joined walls act as one surface.
class alignas(64) WallShape {
public:
    explicit WallShape(const Wall& wall);

    /// Shapes for `walls`, with their joints found.
    static std::vector<WallShape> joined(std::span<const Wall> walls);

    [[nodiscard]] Box box() const { return box_around(ends_[0], ends_[1]); }
    [[nodiscard]] Vec2 nearest_point(Vec2 point) const {
        return ends_[0] + direction_ * std::min(std::max(along(point), 0.0), length_);
    }

    /// A slanting wall's box is mostly empty, so this rules out much of what overlaps that.
    [[nodiscard]] bool may_touch(const Reach& reach) const {
        const Box room = reach.room.exact();
        const Vec2 center = (room.min + room.max) / 2;
        const Vec2 away = center - nearest_point(center);
        const double squared = length_squared(away);
        return beside(squared, std::abs(away.x) * (room.max.x - center.x) + std::abs(away.y) * (room.max.y - center.y),
                      reach.radius);
    }

    /// True only if a path keeps farther than `distance` from the wall until `end`.
    [[nodiscard]] bool stays_clear(const Parabola& path, double distance, double end) const {
        const Vec2 away = path.position - nearest_point(path.position);
        const double closing =
            std::min(dot(away, path.velocity), 0.0) + std::min(dot(away, path.acceleration), 0.0) * (end / 2);
        return !beside(length_squared(away), -closing * end, distance);
    }

    /// The distance is `never` towards a covered end.
    [[nodiscard]] Gap gap(Vec2 center, double radius) const;

    /// The same for a disc that came straight from `origin`, and belongs on that side even if it has crossed.
    [[nodiscard]] Gap gap_after(Vec2 origin, Vec2 center, double radius) const;

    /// How far a disc could move against `normal` before it touched; negative if it must move along it.
    [[nodiscard]] double room_along(Vec2 normal, Vec2 center, double radius) const;

    [[nodiscard]] bool is_crossed(Vec2 from, Vec2 to) const;

    /// When a disc first presses on the wall; see `time_to_circle` for `touch` and `end`.
    [[nodiscard]] double time_of_impact(const Parabola& path, double radius, double touch, double end) const;

    /// When a path that lies over a face passes one of its ends; `never` if it is not over one.
    [[nodiscard]] double time_to_pass_an_end(const Parabola& path) const;

private:
    /// Whether a point at the distance d from the wall could end within `distance` of it by moving m towards it.
    /// The first two are d^2 and d m, which spares a square root.
    static bool beside(double squared, double approach, double distance) {
        const double left = std::max(squared - approach, 0.0);
        return left * left <= distance * distance * squared;
    }

    [[nodiscard]] double along(Vec2 point) const { return dot(point - ends_[0], direction_); }
    [[nodiscard]] double height(Vec2 point) const { return cross(direction_, point - ends_[0]); }
    [[nodiscard]] bool faces(Vec2 point) const { return along(point) >= 0 && along(point) <= length_; }
    [[nodiscard]] std::size_t nearer_end(Vec2 point) const { return along(point) < length_ / 2 ? 0 : 1; }
    [[nodiscard]] Vec2 inward(std::size_t end) const { return end == 0 ? direction_ : -direction_; }
    [[nodiscard]] bool is_exposed(std::size_t end, Vec2 point) const;
    [[nodiscard]] double time_to_faces(const Parabola& path, double radius, double touch) const;
    void cover(std::size_t end, Vec2 direction);

    std::array<Vec2, 2> ends_;
    double length_;
    Vec2 direction_;
    /// For each end, the directions of the walls that leave it farthest to the left and to the right of this one.
    std::array<std::array<Vec2, 2>, 2> covers_;
};

/// How far a point could move against `normal` before it entered a circle about the origin.
inline double room_outside_circle(Vec2 normal, Vec2 point, double radius) {
    const double aside = cross(normal, point);
    const double depth_squared = radius * radius - aside * aside;
    return depth_squared > 0 ? dot(normal, point) - std::sqrt(depth_squared) : never;
}

}  // namespace tautline::physics
