#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "server/physics/island/frame.hpp"
#include "server/physics/scratch.hpp"
#include "server/physics/workers.hpp"

namespace tautline::physics {

/// How a rough search fell short for a body.
enum class Strain : std::uint8_t {
    none,
    crowded,  ///< It has many awake neighbours, and perhaps more than were paired with it.
    blind,    ///< It has too many walls and fixed bodies near it to be paired with any.
};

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
    bool too_many = false;             ///< There are more than `Limits::pairs`, and the search may have stopped there.
    Scratch<Strain> strains;           ///< By place, after `find_roughly`.

    void find(const State& state, const Layout& layout, double duration, const Limits& limits, Workers& workers);

    /// Finds a few for each body, and does not stop at sleepers, which it pairs with nothing.
    void find_roughly(const State& state, const Layout& layout, double duration, const Limits& limits);

    [[nodiscard]] bool is_rough() const { return !strains.empty(); }

    /// Whether a shorter frame would give some disc much less to meet.
    [[nodiscard]] bool any_travels() const;

    /// Whether `find` may have left some pairs out.
    [[nodiscard]] bool is_crowded() const {
        return std::ranges::any_of(shares(), [](const Share& share) { return !share.pairs.crowded.empty(); });
    }

    void note_disturbed(std::uint64_t nap) {
        if (disturbed.empty() || disturbed.back() != nap) disturbed.push_back(nap);
    }

    [[nodiscard]] std::span<const Share> shares() const { return shares_.all(); }
    [[nodiscard]] std::size_t pair_count() const { return pair_count_; }

    template <class Visit>
    void for_each_pair(Visit visit) const {
        for (const Share& share : shares()) share.pairs.for_each([&](auto a, auto b) { visit(Pair{a, b}); });
        for (const Pair& pair : other_pairs) visit(pair);
    }

private:
    void build_grid(const State& state, const Layout& layout, double duration, Workers* workers);
    void find_dormant(const State& state, const Layout& layout, const Limits& limits);
    void find_dormant_roughly(const State& state, const Layout& layout, const Limits& limits);
    void find_unlike_roughly(const State& state, const Layout& layout, const Limits& limits);
    void count_pair(std::uint32_t a, std::uint32_t b);
    void note_crowded(std::uint32_t place);
    [[nodiscard]] bool travels(std::uint32_t place, double radii) const;
    [[nodiscard]] bool is_too_fast() const;

    // In passing_neighbours.cpp.
    void drop_passing_pairs(const State& state);
    void find_by_group(const State& state, const Limits& limits);

    Reaches reaches_;
    PairList found_;
    ItemList near_;
    Scratch<std::uint32_t> pair_counts_;  ///< By place.
    ScratchList<Share> shares_;
    std::size_t pair_count_ = 0;
};

}  // namespace tautline::physics
