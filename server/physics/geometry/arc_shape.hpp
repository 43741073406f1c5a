#pragma once

#include "common/geometry/arc.hpp"
#include "server/physics/geometry/wall_shape.hpp"

/// An arc as a disc meets it. A disc can rest on both of its ends at once, and so needs a link to each: its faces and
/// each of its ends are shapes of their own. Their members mean what they do in WallShape.
namespace tautline::physics {

inline Box box_around(const Arc& arc) {
    return {{-arc.extent({-1, 0}), -arc.extent({0, -1})}, {arc.extent({1, 0}), arc.extent({0, 1})}};
}

/// The two faces. A disc is on *side* 1 if it is to the left of the arc, and on side -1 if it is to the right.
class ArcFaces {
public:
    explicit ArcFaces(const Arc& arc) : arc_(arc) {}

    [[nodiscard]] Box box() const { return box_around(arc_); }
    [[nodiscard]] bool faces(Vec2 point) const { return arc_.faces(point); }
    [[nodiscard]] Vec2 separation(Vec2 point) const;
    [[nodiscard]] bool may_touch(const Reach& reach) const;
    [[nodiscard]] bool stays_clear(const Parabola& path, double distance, double end) const;

    /// The distance is `never` beyond the ends.
    [[nodiscard]] Gap gap(Vec2 center, double radius) const;
    [[nodiscard]] Gap gap_after(Vec2 origin, Vec2 center, double radius) const;
    [[nodiscard]] double room_along(Vec2 normal, Vec2 center, double radius) const;
    [[nodiscard]] double curvature(Vec2 center, double radius) const;
    [[nodiscard]] bool is_crossed(Vec2 from, Vec2 to) const { return side_crossed_from(from, to) != 0; }
    [[nodiscard]] double time_of_impact(const Parabola& path, double radius, double touch, double end) const;
    [[nodiscard]] double time_to_pass_an_end(const Parabola& path, double beyond) const;

    template <class Visit>
    void for_each_way_from(Vec2 point, Visit visit) const {
        if (arc_.distance_to(point) > joint_tolerance) return;
        const Vec2 ahead = -perpendicular(left_at(point));
        if (length(point - arc_.a) > joint_tolerance) visit(-ahead);
        if (length(point - arc_.b) > joint_tolerance) visit(ahead);
    }

private:
    [[nodiscard]] Vec2 left_at(Vec2 point) const;
    [[nodiscard]] double side_of(Vec2 point) const { return arc_.level(point) < 0 ? -1 : 1; }
    [[nodiscard]] double clearance(double side, double radius) const;
    [[nodiscard]] double level_over(double side, Vec2 center, double radius) const;
    [[nodiscard]] Gap gap_on(double side, Vec2 center, double radius) const;
    [[nodiscard]] double side_crossed_from(Vec2 from, Vec2 to) const;
    [[nodiscard]] bool touches(double side, Vec2 center, double radius, double touch) const;
    [[nodiscard]] double time_to_fall(double side, const Parabola& path, double over, double touch, double end) const;
    [[nodiscard]] double time_to_face(double side, const Parabola& path, double radius, double touch, double end) const;

    Arc arc_;
};

/// One end.
class ArcEnd {
public:
    /// `inward` is the direction in which the arc leaves it.
    ArcEnd(Vec2 point, Vec2 inward) : point_(point), inward_(inward), cover_(inward) {}

    [[nodiscard]] Vec2 inward() const { return inward_; }
    void cover(Vec2 direction) { cover_.add(inward_, direction); }

    [[nodiscard]] Box box() const { return {point_, point_}; }
    static bool faces(Vec2 /*point*/) { return false; }
    [[nodiscard]] Vec2 separation(Vec2 point) const { return point - point_; }
    static bool may_touch(const Reach& /*reach*/) { return true; }
    [[nodiscard]] bool stays_clear(const Parabola& path, double distance, double end) const {
        return path_stays_clear(path, separation(path.position), distance, end);
    }

    [[nodiscard]] Gap gap(Vec2 center, double radius) const;
    [[nodiscard]] Gap gap_after(Vec2 /*origin*/, Vec2 center, double radius) const { return gap(center, radius); }
    [[nodiscard]] double room_along(Vec2 normal, Vec2 center, double radius) const {
        return room_outside_circle(normal, separation(center), radius);
    }
    static double curvature(Vec2 /*center*/, double radius) { return -1 / radius; }
    static bool is_crossed(Vec2 /*from*/, Vec2 /*to*/) { return false; }
    [[nodiscard]] double time_of_impact(const Parabola& path, double radius, double touch, double end) const;
    static double time_to_pass_an_end(const Parabola& /*path*/, double /*beyond*/) { return never; }

private:
    Vec2 point_;
    Vec2 inward_;
    EndCover cover_;
};

}  // namespace tautline::physics
