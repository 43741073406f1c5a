#pragma once

#include <cstdint>
#include <vector>

#include "server/physics/state.hpp"

namespace tautline::physics {

/// A part that the step cannot treat as a link between two bodies; see docs/links.md.
struct Coupling {
    enum class Kind : std::uint8_t { drive, rod, spring, route };

    Kind kind{};
    std::uint32_t part = 0;  ///< Its index in its own table. A drive's is its body's.
    std::uint32_t a = 0;     ///< Body indices. A drive has its body for both.
    std::uint32_t b = 0;
};

/// A coupling as one frame sees it.
struct Rig {
    static constexpr std::uint32_t idle = ~0U;

    std::uint32_t body = idle;  ///< An awake one, in whose island it is stepped.

    // For a route.
    std::vector<std::uint32_t> bodies;  ///< Those that it runs round, and then those that it could catch on.
    double sway = 0;                    ///< m by which it was allowed to move in finding those.
};

/// Calls `visit(body)` for each that the coupling could push in this frame.
template <class Visit>
void for_each_body(const Coupling& coupling, const Rig& rig, Visit visit) {
    visit(coupling.a);
    visit(coupling.b);
    for (const std::uint32_t body : rig.bodies) visit(body);
}

/// A coupling at the end of a frame.
struct CouplingOutcome {
    StringMemory memory;       ///< Of a route, or as much as a rod has.
    std::vector<Wrap> over;    ///< Of a route, as is the next.
    double sway = 0;           ///< m by which it moved.
    bool stood_still = false;  ///< In a rough frame. The rest then means nothing.
};

}  // namespace tautline::physics
