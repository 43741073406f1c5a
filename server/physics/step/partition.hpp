#pragma once

#include <cstdint>
#include <span>

#include "server/physics/geometry/disjoint_sets.hpp"
#include "server/physics/island/frame.hpp"
#include "server/physics/scratch.hpp"
#include "server/physics/step/rigging.hpp"

namespace tautline::physics {

/// Shares the awake bodies out among islands: those that are tied, or near enough to touch, go together.
/// Bodies in free flight need no solver, so all of those make one island, however far apart they are.
/// An island that clashed with very many of them stays among them for a while, rather than have them stepped twice.
/// After a rough search there is no island of flyers, so that none has to wait for a crowd that it is nowhere near.
class Partition {
public:
    void build(const State& state, const Layout& layout, const Neighbours& neighbours, const Rigging& rigging,
               Workers& workers);

    /// Makes a new island of the members of these, which must not be used again. It is empty until `regroup`.
    void merge(std::span<const std::uint32_t> islands);

    /// Lists every island's members afresh. Those of an island that was not merged keep their order and locations.
    void regroup(const Layout& layout, const Neighbours& neighbours) { sort_into_islands(layout, neighbours, count()); }

    /// Counts those that were merged away too.
    [[nodiscard]] std::uint32_t count() const { return static_cast<std::uint32_t>(starts_.size() - 1); }
    [[nodiscard]] Members members(std::uint32_t island) const;
    [[nodiscard]] std::span<const Location> locations() const { return locations_; }
    [[nodiscard]] std::uint32_t island_of(std::uint32_t body) const { return locations_[place_of_body_[body]].island; }
    [[nodiscard]] std::span<const std::uint32_t> places() const { return place_of_body_; }

private:
    struct Starts {
        std::uint32_t place = 0;
        std::uint32_t path = 0;
        std::uint32_t pair = 0;
        std::uint32_t coupling = 0;
    };

    struct alignas(64) Crossings {
        Scratch<Pair> pairs;
    };

    void join_neighbours(const Layout& layout, const Neighbours& neighbours, Workers& workers);
    void join_in_shares(std::span<const Neighbours::Share> shares, Workers& workers);
    void join_driven_and_coupled(const State& state, const Layout& layout);
    std::uint32_t number_islands(const State& state, const Layout& layout, const Neighbours& neighbours,
                                 bool all_apart);
    void make_one_island(const Layout& layout, const Neighbours& neighbours);
    void sort_into_islands(const Layout& layout, const Neighbours& neighbours, std::uint32_t islands);

    const Rigging* rigging_ = nullptr;
    Scratch<Starts> starts_;
    Scratch<std::uint32_t> places_;
    Scratch<std::uint32_t> paths_;
    Scratch<Pair> pairs_;
    RareScratch<std::uint32_t> couplings_;
    Scratch<Location> locations_;
    Scratch<std::uint32_t> place_of_body_;
    std::uint32_t flyers_ = 0;  ///< The island of the bodies in flight.
    bool among_flyers_ = false;
    DisjointSets sets_;                 ///< Of places.
    ScratchList<Crossings> crossings_;  ///< By share of the neighbours: its pairs that reach outside it.
};

}  // namespace tautline::physics
