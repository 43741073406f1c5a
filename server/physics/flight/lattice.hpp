#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "server/physics/geometry/parabola.hpp"
#include "server/physics/geometry/size_sum.hpp"
#include "server/physics/step/layout.hpp"

namespace tautline::physics {

/// A disc's path through a frame as it looks to one who falls freely, in single precision and in a Lattice's axes. The
/// radius allows for rounding and for the disc's own force, so discs can touch only where their streaks do.
struct Streak {
    static constexpr double spare = 1.001;    ///< Times the disc's radius.
    static constexpr double rounding = 1e-6;  ///< Of its coordinates and travel.

    float x = 0;  ///< m: where it is at the start of the frame, or would have been on its present path.
    float y = 0;
    float travel_x = 0;  ///< m in the whole frame.
    float travel_y = 0;
    float radius = 0;

    /// What it covers from `share` of the frame on.
    [[nodiscard]] CoarseBox box_from(float share) const {
        const float from_x = x + travel_x * share;
        const float from_y = y + travel_y * share;
        return {std::min(from_x, x + travel_x) - radius, std::min(from_y, y + travel_y) - radius,
                std::max(from_x, x + travel_x) + radius, std::max(from_y, y + travel_y) + radius};
    }
};

/// The cells by which discs in flight are filed for a frame. They lie in lines along x, and are `range` wide and twice
/// as high. The outermost reach on for ever.
///
/// Most discs keep wholly within `range` of where they start, along both axes. The others are *strays*.
struct Lattice {
    static constexpr std::uint32_t min_columns = 5;  ///< As many as a search for pairs reads in one line.

    Vec2 gravity;
    double duration = 0;      ///< s
    bool is_swapped = false;  ///< Its x is the world's y.
    Vec2 origin;              ///< In the world.
    double range = 0;         ///< m
    double columns_per_metre = 0;
    std::uint32_t columns = 0;
    std::uint32_t lines = 0;

    [[nodiscard]] Vec2 turned(Vec2 vector) const { return is_swapped ? Vec2{vector.y, vector.x} : vector; }

    [[nodiscard]] std::uint32_t column_at(float x) const { return index_at(x * columns_per_metre, columns); }
    [[nodiscard]] std::uint32_t line_at(float y) const { return index_at(y * columns_per_metre / 2, lines); }

    /// For a disc whose path has this position and velocity at the start of the frame.
    [[nodiscard]] Streak streak_of(const Motion& motion, const Traits& traits) const {
        const Vec2 start = turned(motion.position - origin);
        const Vec2 travel = turned(motion.velocity * duration);
        const double radius = traits.radius * Streak::spare +
                              size_sum(traits.acceleration - gravity) * (duration * duration / 2) +
                              (size_sum(start) + size_sum(travel)) * Streak::rounding;
        return {static_cast<float>(start.x), static_cast<float>(start.y), static_cast<float>(travel.x),
                static_cast<float>(travel.y), static_cast<float>(radius)};
    }

    /// In its axes, all that a box covers which stays put in the world. To one who falls, that rises.
    [[nodiscard]] Box box_of(const Box& box) const {
        const Vec2 rise = gravity * (-duration * duration / 2);
        const Box risen = merged(box, {box.min + rise, box.max + rise});
        return {turned(risen.min - origin), turned(risen.max - origin)};
    }

    /// A streak that stands still and covers such a box.
    static Streak streak_round(const Box& box) {
        const Vec2 center = (box.min + box.max) / 2;
        const double radius = length(box.max - center) * Streak::spare + size_sum(center) * Streak::rounding;
        return {static_cast<float>(center.x), static_cast<float>(center.y), 0, 0, static_cast<float>(radius)};
    }

    /// Whether a disc is a stray when it is this far from where it started.
    [[nodiscard]] bool is_astray(float x, float y, float radius) const {
        return !(std::max(std::abs(x), std::abs(y)) + radius <= range);
    }

private:
    static std::uint32_t index_at(double at, std::uint32_t count) {
        return static_cast<std::uint32_t>(std::min<double>(std::max(at, 0.0), count - 1));
    }
};

}  // namespace tautline::physics
