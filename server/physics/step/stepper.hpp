#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "server/physics/flight/flight_stepper.hpp"
#include "server/physics/island/island_stepper.hpp"
#include "server/physics/rope/pendulum_stepper.hpp"
#include "server/physics/rope/rope_stepper.hpp"
#include "server/physics/rope/tether_stepper.hpp"
#include "server/physics/scratch.hpp"
#include "server/physics/step/neighbours.hpp"
#include "server/physics/step/partition.hpp"
#include "server/physics/step/zones.hpp"
#include "server/physics/workers.hpp"

namespace tautline::physics {

/// N, by index.
struct Tensions {
    std::vector<double> strings;
    std::vector<double> rods;
};

/// Takes a world through a frame: a tick, or a part of a long one.
///
/// A frame of one pendulum goes to PendulumStepper first, and one in which all is in free flight to FlightStepper.
///
/// Islands are stepped apart, in the hope that they stay apart. Where an impact throws a body within reach of
/// another island, the two are merged and stepped again.
///
/// A frame that goes past its Limits keeps the halves that it has finished, and the rest is *rough*: each body has only
/// a few neighbours, and each island one try on a Ration. Fast crowds, which that would ruin, move for only part of the
/// frame and wait out the rest. Budget is settled before anything changes the State, so threads change none of that.
class Stepper {
public:
    /// Names the world that the calls which follow are for. Nothing that counts is kept from one tick to the next, so
    /// one stepper can serve many worlds in turn.
    void turn_to(State& state, Layout& layout) {
        state_ = &state;
        layout_ = &layout;
    }

    static constexpr double min_frame_rate = 60;  ///< 1/s

    /// Call before a tick's first frame. `workers` and `budget` are used until its last.
    void start_tick(Workers& workers, Budget& budget);

    /// As in World.
    [[nodiscard]] bool inexact() const { return inexact_; }

    /// Takes the world from `start` on by `duration` (s, at most 1 / `min_frame_rate`). Adds what happened to `events`,
    /// if that is given. Returns the bodies that ended out of bounds, in rising order.
    std::span<const std::uint32_t> step(double start, double duration, Scratch<Event>* events);

    /// Finds the tension of each string and rod as the world is now, and leaves the State as it is. One that sleeps, or
    /// that there is no budget left for, has the tension that the step remembers. In tensions.cpp.
    void measure_tensions(Workers& workers, Tensions& tensions);

private:
    /// One thread's tools and findings.
    struct Workspace {
        Findings findings;
        IslandStepper stepper{findings};
        RopeStepper ropes;
        TetherStepper tethers;
    };

    using Counts = Findings::Counts;

    static constexpr std::size_t large_island = 2000;  ///< Bodies.

    /// One stepping of an island. Its findings lie in that workspace's lists from `first` up to `last`.
    struct IslandRun {
        std::size_t workspace = 0;
        Counts first;
        Counts last;
        IslandStepper::Result result;
        bool merged_away = false;
    };

    [[nodiscard]] bool traces_paths() const { return events_ != nullptr && state_->zones.size() > 0; }
    bool try_pendulum(double start, double duration);
    bool try_flight(double start, double duration);
    bool try_frame(double start, double duration, std::uint64_t work);
    [[nodiscard]] bool should_halve(int halvings) const;
    void step_frame(double start, double duration, int halvings);
    void begin_outcome();
    Frame begin_islands(double start, double duration);
    bool step_islands(const Frame& frame);
    void end_islands(double start, double duration);
    Workspace& workspace_at(std::size_t workspace);
    void run_small(std::span<const Members> islands, const Frame& frame, std::size_t workspace);
    void run_island(const Members& members, std::size_t workspace, const Frame& frame, Workers* workers);
    void run_from(std::uint32_t first, const Frame& frame);
    void find_clashes(std::uint32_t first_new);
    void clash(std::uint32_t island, std::uint32_t other);
    void find_later_clashes();
    void find_missed_catches();
    void merge_clashing();
    void discard(IslandRun& run);
    void wake_disturbed();
    void report(double start, double duration);
    void report_crossings(double start, double duration);
    void commit();
    void commit_loads(std::span<const NewLoad> loads);
    void note_lost();

    // In mechanisms.cpp.
    void commit_couplings(double duration);
    void wind_reels(double duration);

    // In rough_frame.cpp.
    [[nodiscard]] std::size_t rough_workspace() const { return state_->bodies.size() >= large_island ? 0 : 1; }
    void finish_roughly(double start, double duration);
    void step_roughly(double start, double duration, bool crowds_wait);
    std::uint64_t step_on_ration(const Frame& frame, const Members& members);
    void stand_still(const Members& members, double kept);

    template <class Item>
    [[nodiscard]] std::span<const Item> found(const IslandRun& run, Scratch<Item> Findings::* list,
                                              std::size_t Counts::* count) const {
        return std::span(workspaces_[run.workspace]->findings.*list)
            .subspan(run.first.*count, run.last.*count - run.first.*count);
    }

    State* state_ = nullptr;
    Layout* layout_ = nullptr;
    Scratch<Event>* events_ = nullptr;
    Workers* workers_ = nullptr;
    Budget* budget_ = nullptr;
    Limits limits_;           ///< Those for reporting fall as the frame goes on.
    double share_done_ = 0;   ///< Of the frame, as is the next.
    double share_tried_ = 0;  ///< By the latest half, or half of a half.
    bool is_wary_ = false;    ///< This is the second try, which halves the frame until no disc travels far.
    bool inexact_ = false;
    /// One for the large islands, which all threads work on together, then one a thread; each made at its first use.
    std::vector<std::unique_ptr<Workspace>> workspaces_;
    PendulumStepper pendulum_;
    std::unique_ptr<FlightStepper> flight_;  ///< Made at its first use.
    Neighbours neighbours_;
    Rigging rigging_;
    Partition partition_;
    Outcome outcome_;
    Scratch<IslandRun> runs_;  ///< By island.
    DisjointSets clashes_;
    Scratch<BoxGrid::Entry> later_reaches_;
    BoxGrid later_grid_;
    PairList later_pairs_;
    Scratch<std::uint32_t> lost_;
    Scratch<Members> small_islands_;
    Scratch<std::uint32_t> clashing_;
    Scratch<const Waypoint*> waypoints_;
    ZoneWatcher zones_;
};

}  // namespace tautline::physics
