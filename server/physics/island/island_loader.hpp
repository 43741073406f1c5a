#pragma once

#include <cstdint>
#include <span>

#include "server/physics/island/holds.hpp"
#include "server/physics/island/impact_queue.hpp"
#include "server/physics/scratch.hpp"
#include "server/physics/solver/colouring.hpp"

namespace tautline::physics {

/// Copies an island out of the world as it is at the start of a frame, and predicts its first impacts.
class IslandLoader {
public:
    IslandLoader(Movers& movers, Links& links, Rows& rows, Holds& holds)
        : movers_(movers), links_(links), rows_(rows), holds_(holds) {}

    /// `workers` may be null.
    Movers::Needs load(const Frame& frame, Members members, Workers* workers);

    /// The impacts in this frame of the links without rows. Call once the resisted movers have been steered.
    std::span<const ImpactQueue::Entry> first_impacts();

private:
    struct alignas(64) Region {
        Scratch<std::uint32_t> left_over;  ///< Links that reach outside it, for one thread to join.
        ItemList close;                    ///< Links without rows that may close, and have yet to be predicted.
        Scratch<ImpactQueue::Entry> impacts;
        Colouring colouring;
    };

    void load_contacts(std::size_t region, std::span<const Pair> pairs, std::uint32_t first_link);
    std::span<const Pair> pairs_that_give(const Frame& frame, std::span<const Pair> pairs);
    void load_strings(std::span<const std::uint32_t> paths);
    [[gnu::noinline]] void make_rows(std::size_t region, std::uint32_t first_link, std::uint32_t last_link);
    bool needs_row(std::uint32_t index, Region& region) const;
    void start_row(const Link& link, const RowRef& row);
    void predict_close(Region& region) const;
    void predict(std::uint32_t index, const Parabola& line, Scratch<ImpactQueue::Entry>& impacts) const;

    Movers& movers_;
    Links& links_;
    Rows& rows_;
    Holds& holds_;
    ScratchList<Region> regions_;
    RareScratch<Pair> pairs_;
    std::uint32_t loaded_links_ = 0;
    Scratch<ImpactQueue::Entry> impacts_;
};

}  // namespace tautline::physics
