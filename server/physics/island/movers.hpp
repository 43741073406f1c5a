#pragma once

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <span>

#include "server/physics/island/frame.hpp"
#include "server/physics/island/mover.hpp"
#include "server/physics/island/pace.hpp"
#include "server/physics/prefetch.hpp"
#include "server/physics/scratch.hpp"
#include "server/physics/solver/regions.hpp"

namespace tautline::physics {

/// A working copy of an island's bodies, which can be stepped through a frame without the others.
class Movers {
public:
    static constexpr int lead = 24;  ///< Movers by which a loop asks for memory ahead.

    /// What the movers ask of the frame.
    struct Needs {
        double drag = 0;
        bool held = false;
        bool resisted = false;
        bool braked = false;  ///< Some mover has a deceleration.
        Pace pace;

        void operator+=(const Needs& other) {
            *this = {std::max(drag, other.drag), held || other.held, resisted || other.resisted, braked || other.braked,
                     pace::finer(pace, other.pace)};
        }
    };

    Movers(const Regions& regions, Scratch<Waypoint>& waypoints) : regions_(regions), waypoints_(waypoints) {}

    void reset(const Frame& frame, std::span<const std::uint32_t> places);

    /// Copies a region's bodies in as they are at the start of the frame.
    Needs load(std::size_t region);

    Mover& operator[](std::uint32_t index) { return movers_[index]; }
    const Mover& operator[](std::uint32_t index) const { return movers_[index]; }
    [[nodiscard]] std::size_t size() const { return movers_.size(); }  ///< Counts the ground.
    [[nodiscard]] std::span<Mover> all() { return movers_; }
    [[nodiscard]] std::span<Mover> without_ground() { return all().subspan(1); }
    [[nodiscard]] std::span<Mover> in(std::size_t region) {
        return {movers_.data() + regions_.start(region), movers_.data() + regions_.start(region + 1)};
    }

    [[nodiscard]] std::uint32_t index_of(const Mover& mover) const {
        return static_cast<std::uint32_t>(&mover - movers_.data());
    }
    [[nodiscard]] std::uint32_t place_of(std::uint32_t index) const { return places_[index - 1]; }
    [[nodiscard]] const Frame& frame() const { return *frame_; }
    [[nodiscard]] const Regions& regions() const { return regions_; }
    [[nodiscard]] const Traits& traits(const Mover& mover) const { return frame_->layout.traits[mover.body]; }

    /// A number that no mover is marked with: one more than the last.
    std::uint32_t fresh_mark() { return ++last_mark_; }

    /// Calls `visit(mover)` for each but the ground, perhaps on several threads.
    template <class Visit>
    void for_each(Visit visit) {
        regions_.for_each([&](std::size_t region) { std::ranges::for_each(in(region), visit); });
    }

    /// Calls `visit(place, body, mover)` for each mover of a region. The world keeps its bodies in another order, so
    /// `fetch(body)` is called some way ahead, to ask for what `visit` will read or write there.
    template <class Fetch, class Visit>
    void for_each_body_in(std::size_t region, Fetch fetch, Visit visit) const {
        walk(movers_.data(), region, fetch, visit);
    }

    void advance(Mover& mover, double time) {
        assert(time >= mover.clock && "a mover never goes back in time");
        mover.path = mover.path_from(time);
        if (frame_->traces_paths && time > mover.clock) note_waypoint(mover, time);
        mover.clock = time;
    }

    /// Adds drag and deceleration, as the steady acceleration that ends in the right velocity after `duration`.
    /// For a drag k (1/s) over h seconds that is (a - k v) (1 - e^(-k h)) / (k h).
    void resist(Mover& mover, double duration) const;

private:
    template <class AnyMover, class Fetch, class Visit>
    void walk(AnyMover* movers, std::size_t region, Fetch fetch, Visit visit) const {
        const std::uint32_t* const bodies = frame_->bodies.data();
        const std::uint32_t* place = places_.data() + regions_.start(region) - 1;
        const std::uint32_t* const end = places_.data() + regions_.start(region + 1) - 1;
        for (AnyMover* mover = movers + regions_.start(region); place != end; ++place, ++mover) {
            if (end - place > lead) fetch(bodies[place[lead]]);
            prefetch(*mover, lead);
            visit(*place, bodies[*place], *mover);
        }
    }

    void recall(Mover& mover, Needs& needs) const;
    void note_waypoint(const Mover& mover, double time);

    const Regions& regions_;
    Scratch<Waypoint>& waypoints_;
    const Frame* frame_ = nullptr;
    Scratch<Mover> movers_;
    std::span<const std::uint32_t> places_;  ///< By mover, from mover 1 on.
    std::uint32_t last_mark_ = 0;
};

}  // namespace tautline::physics
