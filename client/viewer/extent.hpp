#pragma once

#include <algorithm>
#include <limits>
#include <span>

#include <tautline/vec2.hpp>

namespace tautline::viewer {

/// An upright rectangle. It starts empty, and grows to hold what it is given.
struct Extent {
    static constexpr double far = std::numeric_limits<double>::infinity();

    Vec2 min{far, far};
    Vec2 max{-far, -far};

    /// The square that just holds a circle.
    static constexpr Extent around(Vec2 center, double radius) { return Extent{center, center}.grown(radius); }

    [[nodiscard]] constexpr bool empty() const { return min.x > max.x || min.y > max.y; }
    [[nodiscard]] constexpr Vec2 size() const { return max - min; }
    [[nodiscard]] constexpr Vec2 center() const { return (min + max) / 2; }
    [[nodiscard]] constexpr Extent grown(double by) const { return {min - Vec2{by, by}, max + Vec2{by, by}}; }

    [[nodiscard]] constexpr bool overlaps(const Extent& other) const {
        return min.x <= other.max.x && other.min.x <= max.x && min.y <= other.max.y && other.min.y <= max.y;
    }

    [[nodiscard]] constexpr bool contains(Vec2 point) const { return overlaps({point, point}); }

    constexpr void include(const Extent& other) {
        min = {std::min(min.x, other.min.x), std::min(min.y, other.min.y)};
        max = {std::max(max.x, other.max.x), std::max(max.y, other.max.y)};
    }

    constexpr void include(Vec2 point) { include({point, point}); }
};

constexpr Extent bounds_of(std::span<const Vec2> points) {
    Extent bounds;
    for (const Vec2 point : points) bounds.include(point);
    return bounds;
}

}  // namespace tautline::viewer
