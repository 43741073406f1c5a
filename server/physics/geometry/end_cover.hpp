#pragma once

#include <algorithm>
#include <array>

#include <tautline/vec2.hpp>

#include "server/physics/geometry/size_sum.hpp"

namespace tautline::physics {

constexpr double joint_tolerance = 1e-6;  ///< m: walls this close count as joined.

/// Where walls join, an end is *covered* from the directions in which the other wall is nearer. A disc never meets
/// a covered end, so joined walls act as one surface. `inward` is the direction in which the end's own wall leaves it.
class EndCover {
public:
    explicit EndCover(Vec2 inward) : farthest_{inward, inward} {}

    /// Notes a wall that leaves the end in this direction.
    void add(Vec2 inward, Vec2 direction) {
        Vec2& farthest = farthest_[cross(inward, direction) >= 0 ? 0 : 1];
        if (dot(inward, direction) < dot(inward, farthest)) farthest = direction;
    }

    /// `out` leads from the end to a disc's centre.
    [[nodiscard]] bool exposes(Vec2 inward, Vec2 out) const {
        const double nearest = std::max({dot(out, inward), dot(out, farthest_[0]), dot(out, farthest_[1])});
        return nearest <= seam_overlap * length(out);
    }

    /// True only if it exposes no point of the triangle with these corners, which are given as `out` is.
    [[nodiscard]] bool hides(Vec2 inward, const std::array<Vec2, 3>& corners) const {
        return std::ranges::any_of(farthest_, [&](Vec2 other) {
            return std::ranges::all_of(
                corners, [&](Vec2 out) { return dot(out, inward + other) > 4 * seam_overlap * size_sum(out); });
        });
    }

private:
    /// rad by which an end reaches over a face, so rounding leaves no crack.
    static constexpr double seam_overlap = 1e-7;

    std::array<Vec2, 2> farthest_;  ///< The directions of the walls farthest to the left and to the right of its own.
};

}  // namespace tautline::physics
