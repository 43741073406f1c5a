#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "server/physics/kinds.hpp"

namespace tautline::physics {

/// The parts of one kind, in the order of their ids.
template <class Id>
struct Inventory {
    std::vector<std::pair<Id, PartOf<Id>>> parts;
    std::uint64_t last_id = 0;  ///< The highest ever given, so that a restored world reuses none.

    bool operator==(const Inventory&) const = default;
};

/// A world between two ticks: plain state, and what the solver remembers.
struct Checkpoint {
    Settings settings;
    std::uint64_t tick = 0;
    Inventory<BodyId> bodies;
    Inventory<StringId> strings;
    Inventory<WallId> walls;
    Inventory<ZoneId> zones;
    Inventory<RodId> rods;
    Inventory<SpringId> springs;
    Inventory<LabelId> labels;

    /// Opaque and versioned. With it a restored world carries on with the same bits; a block that is empty, damaged
    /// or of another version is dropped, and the world carries on from the plain state.
    std::vector<std::byte> solver;

    bool operator==(const Checkpoint&) const = default;
};

/// Whether a `Checkpoint::solver` was written by this version of the step.
[[nodiscard]] bool has_current_solver(std::span<const std::byte> block);

}  // namespace tautline::physics
