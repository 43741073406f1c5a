#pragma once

#include <cstddef>

#include "server/physics/step/layout.hpp"

namespace tautline::physics {

/// Works out the reaches over `duration` of `Layout::awake_discs` from `first` up to `last`.
void find_reaches(const State& state, const Layout& layout, double duration, std::size_t first, std::size_t last,
                  Reaches& reaches);

}  // namespace tautline::physics
