#pragma once

#include <algorithm>

#include "server/physics/parts.hpp"

namespace tautline::physics {

constexpr Box box_around(Vec2 a, Vec2 b) {
    return {{std::min(a.x, b.x), std::min(a.y, b.y)}, {std::max(a.x, b.x), std::max(a.y, b.y)}};
}

constexpr Box merged(const Box& a, const Box& b) {
    return {{std::min(a.min.x, b.min.x), std::min(a.min.y, b.min.y)},
            {std::max(a.max.x, b.max.x), std::max(a.max.y, b.max.y)}};
}

constexpr Box widened(const Box& box, double margin) {
    return {box.min - Vec2{margin, margin}, box.max + Vec2{margin, margin}};
}

/// Without branches, since in a search the outcome is a coin toss.
constexpr bool overlap(const Box& a, const Box& b) {
    return std::max(std::max(a.min.x - b.max.x, b.min.x - a.max.x), std::max(a.min.y - b.max.y, b.min.y - a.max.y)) <=
           0;
}

constexpr bool encloses(const Box& outer, const Box& inner) {
    return outer.min.x <= inner.min.x && outer.min.y <= inner.min.y && inner.max.x <= outer.max.x &&
           inner.max.y <= outer.max.y;
}

constexpr bool encloses(const Box& box, Vec2 point) { return encloses(box, Box{point, point}); }

constexpr double longer_side(const Box& box) { return std::max(box.max.x - box.min.x, box.max.y - box.min.y); }

}  // namespace tautline::physics
