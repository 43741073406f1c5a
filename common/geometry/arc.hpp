#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include <tautline/vec2.hpp>

namespace tautline {

/// A part of a circle, run from a to b. It is held by its ends and its curvature rather than by its centre, so that a
/// nearly flat one loses no precision.
struct Arc {
    Vec2 a;
    Vec2 b;
    Vec2 direction_at_a;  ///< Of length 1, as is the next.
    Vec2 direction_at_b;
    double curvature = 0;   ///< 1/m, never 0: positive if it turns anticlockwise.
    bool is_major = false;  ///< It makes more than half a turn.

    /// Empty if the points lie in one line, to within rounding.
    static std::optional<Arc> through(Vec2 a, Vec2 via, Vec2 b) {
        constexpr double rounding = 1e-15;
        const Vec2 first = via - a;
        const Vec2 second = b - via;
        const Vec2 chord = b - a;
        const double sides = length(first) * length(second);
        // The shorter side gives the triangle's area with less cancellation.
        const double area = length_squared(first) < length_squared(second) ? cross(first, chord) : cross(chord, second);
        if (!(std::abs(area) > rounding * sides)) return std::nullopt;
        // The angle from the first side to the second is half of what the arc turns through.
        const double sine = area / sides;
        const double cosine = dot(first, second) / sides;
        const Vec2 ahead = chord * (cosine / length(chord));
        const Vec2 aside = perpendicular(chord) * (sine / length(chord));
        return Arc{a, b, ahead - aside, ahead + aside, 2 * sine / length(chord), cosine < 0};
    }

    [[nodiscard]] double radius() const { return 1 / std::abs(curvature); }
    [[nodiscard]] Vec2 center() const { return a + perpendicular(direction_at_a) / curvature; }
    [[nodiscard]] bool is_anticlockwise() const { return curvature > 0; }

    /// A quadratic that is 0 on the whole circle, and near it the distance to its left: (R^2 - d^2) times half the
    /// curvature, at the distance d from the centre.
    [[nodiscard]] double level(Vec2 point) const {
        return cross(direction_at_a, point - a) - curvature / 2 * length_squared(point - a);
    }

    /// The gradient of `level`, whose length is d / R.
    [[nodiscard]] Vec2 slope(Vec2 point) const { return perpendicular(direction_at_a) - (point - a) * curvature; }

    /// m from the whole circle, positive to its left.
    [[nodiscard]] double height(Vec2 point) const { return 2 * level(point) / (1 + length(slope(point))); }

    /// Whether a point lies between the radii through the ends, or within `tolerance` (m) of that.
    [[nodiscard]] bool faces(Vec2 point, double tolerance = 0) const {
        const double past_a = dot(direction_at_a, point - a);
        const double short_of_b = dot(direction_at_b, b - point);
        return (is_major ? std::max(past_a, short_of_b) : std::min(past_a, short_of_b)) >= -tolerance;
    }

    [[nodiscard]] Vec2 nearer_end(Vec2 point) const {
        return length_squared(point - a) < length_squared(point - b) ? a : b;
    }

    [[nodiscard]] double distance_to(Vec2 point) const {
        return faces(point) ? std::abs(height(point)) : length(point - nearer_end(point));
    }

    /// The greatest `dot(direction, point)` of any point on it, for a direction of length 1.
    [[nodiscard]] double extent(Vec2 direction) const {
        const double rise = dot(direction, direction_at_a);
        const double fall = -dot(direction, direction_at_b);
        if ((is_major ? std::max(rise, fall) : std::min(rise, fall)) <= 0)
            return std::max(dot(direction, a), dot(direction, b));
        const double cosine = cross(direction, direction_at_a) * (is_anticlockwise() ? 1 : -1);
        return dot(direction, a) + radius() * (cosine > 0 ? rise * rise / (1 + cosine) : 1 - cosine);
    }
};

}  // namespace tautline
