#pragma once

#include <cstdint>
#include <numeric>
#include <span>

#include "server/physics/scratch.hpp"

namespace tautline::physics {

/// Sets of small numbers that can be joined. A set's root is its least member. Threads may work at once on sets that
/// have no member in common.
class DisjointSets {
public:
    void reset(std::size_t count) {
        parents_.resize(count);
        std::iota(parents_.begin(), parents_.end(), 0U);
    }

    std::uint32_t root(std::uint32_t member) {
        // Two steps unasked mostly reach it, which spares the processor a guess.
        std::uint32_t top = parents_[parents_[member]];
        while (parents_[top] != top) top = parents_[top] = parents_[parents_[top]];
        return parents_[member] = top;
    }

    /// Every member's root. Valid until the next change.
    std::span<const std::uint32_t> flatten() {
        for (std::uint32_t& parent : parents_) parent = parents_[parent];
        return parents_;
    }

    /// A quick look, which may be false for two of one set.
    [[nodiscard]] bool are_siblings(std::uint32_t a, std::uint32_t b) const { return parents_[a] == parents_[b]; }

    /// Puts a member, and all that hang from it, in the set of a `parent` that is no greater.
    void hang(std::uint32_t member, std::uint32_t parent) { parents_[member] = parent; }

    void join(std::uint32_t a, std::uint32_t b) {
        a = root(a);
        b = root(b);
        hang(std::max(a, b), std::min(a, b));
    }

private:
    Scratch<std::uint32_t> parents_;
};

}  // namespace tautline::physics
