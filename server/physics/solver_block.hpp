#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "server/physics/state.hpp"

namespace tautline::physics {

/// What the solver remembers, as the bytes of `Checkpoint::solver`.
std::vector<std::byte> write_solver_block(const State& state);

/// Leaves `state` alone unless the block is whole, of this version, and made for these bodies and strings.
void read_solver_block(std::span<const std::byte> block, State& state);

}  // namespace tautline::physics
