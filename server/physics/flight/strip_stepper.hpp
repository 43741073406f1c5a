#pragma once

#include <cstdint>
#include <span>

#include "server/physics/flight/encounter.hpp"
#include "server/physics/flight/streak_grid.hpp"
#include "server/physics/flight/strip.hpp"
#include "server/physics/island/impact_queue.hpp"

namespace tautline::physics {

/// Takes the impacts of one strip and its halo in time order, by the laws of ImpactSolver, for as long as each is a
/// lone bounce. Each thread has its own.
///
/// Most discs are not struck in a frame, so they are read where they lie in the State, and have no links. One that is
/// struck looks for what its new path could meet.
///
/// The time of an impact follows from the two paths alone, so strips that hold the same discs give them the same bits.
class StripStepper {
public:
    /// Writes to `ends` the motions of the strip's own discs that were struck.
    void step(const FlightFrame& frame, const Lattice& lattice, const FirstStreaks& streaks, const Cuts& cuts,
              std::uint32_t strip, std::span<Motion> ends, StripFindings& findings);

private:
    /// A disc that has been struck.
    struct Flyer {
        Motion motion;     ///< At `clock`.
        double clock = 0;  ///< s into the frame.
        Streak first;
        float low = 0;  ///< m on the lattice's y; its streaks lie between this and the next.
        float high = 0;
        std::uint32_t place = 0;
        std::uint32_t impacts = 0;
        std::uint32_t last_met = 0;  ///< As in `Pair::other`.
    };

    /// A predicted impact.
    struct Meeting {
        double time;
        Pair pair;
        std::uint32_t stamp;  ///< See `stamp_of`.

        [[nodiscard]] std::uint32_t rank() const { return pair.place; }
    };

    bool predict_first();
    bool predict_first(Pair pair, const auto& met);
    bool predict_first_with_dormant();
    void fetch(std::uint32_t place) const;
    void fetch_ahead() const;
    bool take(const Meeting& entry);
    bool bounce(Pair pair, const auto& met);
    bool bounce_off_dormant(Pair pair);
    Flyer& arrive(std::uint32_t place, std::uint32_t other);
    void turn(Flyer& flyer);
    bool look_ahead(std::uint32_t place, std::uint32_t skipped);
    bool look_for_dormant(std::uint32_t place);
    void predict(Pair pair, const auto& met);
    void report(Pair pair, double impulse, Vec2 normal);
    void store(std::span<Motion> ends);

    [[nodiscard]] std::uint32_t body_at(std::uint32_t place) const { return grid_.bodies()[place]; }
    [[nodiscard]] const Traits& traits_at(std::uint32_t place) const { return frame_->layout.traits[body_at(place)]; }
    [[nodiscard]] const Flyer& flyer_at(std::uint32_t place) const { return flyers_[flyer_numbers_[place]]; }
    [[nodiscard]] FlyingDisc disc_at(std::uint32_t place) const;
    [[nodiscard]] DiscEncounter encounter_of(Pair pair) const;
    auto with_dormant(Pair pair, auto ask) const;
    [[nodiscard]] Reach reach_at(std::uint32_t place) const;
    [[nodiscard]] bool is_asleep(std::uint32_t thing) const;
    [[nodiscard]] bool groups_meet(Pair pair) const;
    [[nodiscard]] std::uint32_t stamp_of(Pair pair) const;
    [[nodiscard]] bool is_own(const Flyer& flyer) const { return cuts_->holds(strip_, flyer.first.y); }

    const FlightFrame* frame_ = nullptr;
    const Lattice* lattice_ = nullptr;
    const Cuts* cuts_ = nullptr;
    std::uint32_t strip_ = 0;
    StripFindings* findings_ = nullptr;
    double now_ = 0;   ///< s into the frame.
    float share_ = 0;  ///< The same, as a share of the frame.

    StreakGrid grid_;
    Scratch<std::uint32_t> flyer_numbers_;  ///< By place.
    Scratch<Flyer> flyers_;                 ///< The first stands for every disc that has not been struck.
    Scratch<Meeting> first_impacts_;
    TimeQueue<Meeting> queue_;
    PairList pairs_;
    ItemList found_;
};

}  // namespace tautline::physics
