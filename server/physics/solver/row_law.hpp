#pragma once

#include <cstdint>

namespace tautline::physics {

/// What keeps a link's gap from going negative. Its *line* runs from its first end to its second; see LinkShape.
enum class Boundary : std::uint8_t {
    outside_circle,  ///< The line is no shorter than the span.
    inside_circle,   ///< The line is no longer than the span.
    measured,        ///< The kernels cannot work the gap out, so it is written into the row before each pass.
};

/// For a circle: the sign that turns the line's length less the span into the gap.
constexpr double side_of(Boundary boundary) { return boundary == Boundary::inside_circle ? -1 : 1; }

/// All that the solvers and kernels know of a kind of link. Each kind gives its own, in island/links.
struct RowLaw {
    Boundary boundary = Boundary::outside_circle;

    /// The rows keep their order, go to ChainSolver and have `side_damping`. Others are swept, and have friction.
    bool chained = false;

    /// The ends touch. Such a link counts as a support, gives way as part of a heap, and is made by the search.
    bool touches = false;

    double slop = 0;     ///< The share of its size by which the gap may be negative before bodies are moved to mend it.
    double inertia = 1;  ///< How many times the usual inertia its force calls for; see `Remedies::add_inertia`.
};

}  // namespace tautline::physics
