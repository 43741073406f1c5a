#pragma once

#include <cmath>

#include "server/physics/geometry/box.hpp"

namespace tautline::physics {

/// A box in single precision, rounded outwards.
struct CoarseBox {
    static constexpr double ulp = 0x1p-23;  ///< The most that floats lie apart, as a share of their size.

    float min_x = 0;
    float min_y = 0;
    float max_x = 0;
    float max_y = 0;

    static CoarseBox around(const Box& box) {
        return {rounded(box.min.x, -1), rounded(box.min.y, -1), rounded(box.max.x, 1), rounded(box.max.y, 1)};
    }

    /// Down if `way` is -1, and up if it is 1.
    static float rounded(double value, double way) { return static_cast<float>(value + std::abs(value) * (way * ulp)); }

    [[nodiscard]] constexpr Box exact() const { return {{min_x, min_y}, {max_x, max_y}}; }
};

constexpr CoarseBox merged(const CoarseBox& a, const CoarseBox& b) {
    return {std::min(a.min_x, b.min_x), std::min(a.min_y, b.min_y), std::max(a.max_x, b.max_x),
            std::max(a.max_y, b.max_y)};
}

/// m: a search takes only what lies within this. It is far outside any world, and far short of overflow.
constexpr Box searchable = widened({}, 1e15);

/// All that a disc covers while its centre stays in `room`: a box with round corners.
struct Reach {
    CoarseBox room;
    float radius = 0;

    /// Covers the rounding of a comparison in single precision.
    static constexpr double spare = 1 + 1e-6;

    static Reach of(const Box& room, double radius) {
        return {CoarseBox::around(room), static_cast<float>(radius * spare)};
    }

    [[nodiscard]] constexpr Box box() const { return widened(room.exact(), radius); }
};

/// Without branches, since in a search the outcome is a coin toss.
constexpr bool overlap(const Reach& a, const Reach& b) {
    const float across = std::max(std::max(a.room.min_x - b.room.max_x, b.room.min_x - a.room.max_x), 0.0F);
    const float up = std::max(std::max(a.room.min_y - b.room.max_y, b.room.min_y - a.room.max_y), 0.0F);
    return across * across + up * up <= (a.radius + b.radius) * (a.radius + b.radius);
}

}  // namespace tautline::physics
