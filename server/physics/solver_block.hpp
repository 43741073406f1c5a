#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "server/physics/state.hpp"

namespace tautline::physics {

/// Raise this when a remembered struct changes, or any bit that the step gives; tests/stress/golden_hashes.hpp holds it
/// to that. It is a block's first word, in the machine's own byte order, so a block from a machine of the other order
/// reads as another version. Frames that run out of their Limits are exempt, as they are reported inexact.
constexpr std::uint64_t solver_version = 5;

/// What the solver remembers, as the bytes of `Checkpoint::solver`.
std::vector<std::byte> write_solver_block(const State& state);

/// Leaves `state` alone unless the block is whole, of this version, and made for this world at this tick.
void read_solver_block(std::span<const std::byte> block, State& state);

}  // namespace tautline::physics
