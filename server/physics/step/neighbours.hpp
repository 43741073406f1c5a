#pragma once

#include <cstdint>
#include <span>

#include "server/physics/island/frame.hpp"
#include "server/physics/scratch.hpp"
#include "server/physics/workers.hpp"

namespace tautline::physics {

/// What each awake body could touch in the coming frame if it kept near its present path.
///
/// An awake body's *place* is its index in `bodies`, where neighbours are mostly side by side. A disc has the same
/// place in `grid`, and the points come last.
class Neighbours {
public:
    /// The pairs of discs of like size whose first has a place from `first` up to `last`.
    struct alignas(64) Share {
        std::uint32_t first = 0;
        std::uint32_t last = 0;
        PairList pairs;
    };

    BoxGrid grid;
    Scratch<std::uint32_t> bodies;
    Scratch<Pair> other_pairs;         ///< Of unlike size, or with a dormant thing.
    Scratch<std::uint64_t> disturbed;  ///< The naps of the sleepers within reach. If any, the search stopped there.
    bool too_fast = false;             ///< Bodies pass so many others that a shorter frame would cost less.

    void find(const State& state, const Layout& layout, double duration, Workers& workers);

    [[nodiscard]] std::span<const Share> shares() const { return shares_.all(); }
    [[nodiscard]] std::size_t pair_count() const { return pair_count_; }

    template <class Visit>
    void for_each_pair(Visit visit) const {
        for (const Share& share : shares()) share.pairs.for_each([&](auto a, auto b) { visit(Pair{a, b}); });
        for (const Pair& pair : other_pairs) visit(pair);
    }

private:
    void find_dormant(const State& state, const Layout& layout);
    [[nodiscard]] bool is_too_fast() const;

    Reaches reaches_;
    PairList found_;
    ScratchList<Share> shares_;
    std::size_t pair_count_ = 0;
};

}  // namespace tautline::physics
