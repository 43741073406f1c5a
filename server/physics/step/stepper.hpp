#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "server/physics/island/island_stepper.hpp"
#include "server/physics/rope/rope_stepper.hpp"
#include "server/physics/scratch.hpp"
#include "server/physics/step/neighbours.hpp"
#include "server/physics/step/partition.hpp"
#include "server/physics/workers.hpp"

namespace tautline::physics {

/// Takes a world through a frame: a tick, or a part of a long one.
///
/// Islands are stepped apart, in the hope that they stay apart. Where an impact throws a body within reach of
/// another island, the two are merged and stepped again.
class Stepper {
public:
    Stepper(State& state, Layout& layout) : state_(state), layout_(layout) {}

    static constexpr double min_frame_rate = 60;  ///< 1/s

    /// Call before a tick's first frame. `workers` are used until its last.
    void start_tick(Workers& workers);

    /// As in World.
    [[nodiscard]] bool inexact() const { return inexact_; }

    /// Takes the world from `start` on by `duration` (s, at most 1 / `min_frame_rate`). Adds what happened to `events`,
    /// if that is given. Returns the bodies that ended out of bounds, in rising order.
    std::span<const std::uint32_t> step(double start, double duration, std::vector<Event>* events);

private:
    /// One thread's tools and findings.
    struct Workspace {
        IslandStepper stepper;
        RopeStepper ropes;
        Findings findings;
    };

    /// How many findings of each sort a workspace holds.
    struct Counts {
        std::size_t events = 0;
        std::size_t loads = 0;
        std::size_t waypoints = 0;
        std::size_t reaches = 0;
        std::size_t outsiders = 0;
    };

    /// One stepping of an island. Its findings lie in that workspace's lists from `first` up to `last`.
    struct IslandRun {
        std::size_t workspace = 0;
        Counts first;
        Counts last;
        IslandStepper::Result result;
        bool merged_away = false;
    };

    void step_frame(double start, double duration, int halvings);
    bool step_islands(double start, double duration);
    Workspace& workspace_at(std::size_t workspace);
    void run_small(std::span<const Members> islands, const Frame& frame, std::size_t workspace);
    template <class Step>
    void run_island(std::uint32_t island, std::size_t workspace, Step step);
    void run_from(std::uint32_t first, const Frame& frame);
    void find_clashes(std::uint32_t first_new);
    void merge_clashing();
    void discard(IslandRun& run);
    void wake_disturbed(int attempt);
    void report(double start, double duration);
    void commit();
    void commit_loads(std::span<const NewLoad> loads);
    void note_lost();

    template <class Item>
    [[nodiscard]] std::span<const Item> found(const IslandRun& run, Scratch<Item> Findings::* list,
                                              std::size_t Counts::* count) const {
        return std::span(workspaces_[run.workspace]->findings.*list)
            .subspan(run.first.*count, run.last.*count - run.first.*count);
    }

    State& state_;
    Layout& layout_;
    std::vector<Event>* events_ = nullptr;
    Workers* workers_ = nullptr;
    bool inexact_ = false;
    /// One for the large islands, which all threads work on together, then one a thread; each made at its first use.
    std::vector<std::unique_ptr<Workspace>> workspaces_;
    Neighbours neighbours_;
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
    Scratch<std::pair<std::uint32_t, std::uint32_t>> waypoint_order_;
    Scratch<Waypoint> waypoints_;
    Scratch<Waypoint> sorted_waypoints_;
};

}  // namespace tautline::physics
