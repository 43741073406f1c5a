#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "server/physics/flight/streak_grid.hpp"

namespace tautline::physics {

/// What some of the discs in flight come to.
struct alignas(64) Census {
    double largest_radius = 0;
    bool resisted = false;
    Scratch<std::uint32_t> strays;  ///< As in FirstStreaks.
};

/// For `Layout::awake_discs` from `first`, a multiple of four, up to `last`: writes their streaks and cells, and to
/// `ends` the motions that they end with if nothing strikes them.
void fly_freely(const State& state, const Layout& layout, const Lattice& lattice, std::size_t first, std::size_t last,
                FirstStreaks& streaks, std::span<Motion> ends, Census& census);

}  // namespace tautline::physics
