#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include <tautline/vec2.hpp>

namespace tautline::scene {

/// Where a rope starts or ends.
struct RopeTip {
    Vec2 position;
    std::optional<double> body_radius;  ///< Of the body that it is tied to; empty at a loose end, which has a bead.
};

/// Beads spaced evenly between two tips, on the straight line that joins them.
struct RopeLayout {
    double spacing = 0;  ///< m of rope from bead to bead, and from a bead to the rim of a body at either end.
    std::vector<Vec2> beads;
    std::vector<double> link_lengths;  ///< From `a` to `b`. A link to a body reaches its centre.
};

/// `length` runs from centre to centre. The spacing is not positive if the bodies at the ends take all of it, and
/// there must be two beads if both ends are loose.
[[nodiscard]] RopeLayout lay_out_rope(const RopeTip& a, const RopeTip& b, std::size_t bead_count, double length);

}  // namespace tautline::scene
