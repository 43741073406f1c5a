#pragma once

#include <cstddef>

#include "server/physics/step/layout.hpp"

namespace tautline::physics {

/// For `Layout::awake_discs` from `first`, a multiple of four, up to `last`: writes the reach that each has if it keeps
/// to its room for `duration` (s). It may write a few more, past the last disc.
void find_free_reaches(const State& state, const Layout& layout, double duration, std::size_t first, std::size_t last,
                       Reaches& reaches);

}  // namespace tautline::physics
