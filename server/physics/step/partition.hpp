#pragma once

#include <cstdint>
#include <span>

#include "server/physics/geometry/disjoint_sets.hpp"
#include "server/physics/island/frame.hpp"
#include "server/physics/scratch.hpp"

namespace tautline::physics {

/// Shares the awake bodies out among islands: those that are tied, or near enough to touch, go together.
/// Bodies in free flight need no solver, so all of those make one island, however far apart they are.
/// An island that clashed with a multitude of them stays among them for a while, rather than have them stepped twice.
class Partition {
public:
    /// `bodies` is every awake body, in the order in which the islands should hold them.
    void build(const State& state, const Layout& layout, std::span<const std::uint32_t> bodies,
               std::span<const Pair> pairs);

    /// Makes a new island of the members of these, which must not be used again.
    void merge(std::span<const std::uint32_t> islands);

    /// Counts those that were merged away too.
    [[nodiscard]] std::uint32_t count() const { return static_cast<std::uint32_t>(starts_.size() - 1); }
    [[nodiscard]] Members members(std::uint32_t island) const;
    [[nodiscard]] std::span<const Seat> seats() const { return seats_; }

private:
    struct Starts {
        std::uint32_t body = 0;
        std::uint32_t tie = 0;
        std::uint32_t pair = 0;
    };

    std::uint32_t number_islands(const State& state, const Layout& layout, std::span<const std::uint32_t> bodies,
                                 std::span<const Pair> pairs);
    void seat(std::uint32_t island);

    Scratch<Starts> starts_;
    Scratch<std::uint32_t> bodies_;
    Scratch<std::uint32_t> ties_;
    Scratch<Pair> pairs_;
    Scratch<Seat> seats_;
    std::uint32_t flyers_ = 0;  ///< The island of the bodies in flight.
    bool mingles_ = false;
    DisjointSets sets_;
    Scratch<std::uint32_t> island_of_root_;
};

}  // namespace tautline::physics
