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
    Stepper(State& state, Layout& layout) : state_(state), layout_(layout), desks_(2) {}

    static constexpr double min_frame_rate = 60;  ///< 1/s

    void set_threads(std::size_t count);

    /// Takes the world from `start` on by `duration` (s, at most 1 / `min_frame_rate`). Adds what happened to `events`,
    /// if that is given. Returns the bodies that ended out of bounds, in rising order.
    std::span<const std::uint32_t> step(double start, double duration, std::vector<Event>* events);

private:
    /// One thread's tools and findings.
    struct Desk {
        IslandStepper stepper;
        RopeStepper ropes;
        Findings findings;
    };

    /// Where an island's findings lie on its desk.
    struct Marks {
        std::size_t events = 0;
        std::size_t loads = 0;
        std::size_t waypoints = 0;
        std::size_t reaches = 0;
        std::size_t trespasses = 0;
    };

    struct Visit {
        std::size_t desk = 0;
        Marks first;
        Marks last;
        bool sleepy = false;
        bool merged_away = false;
    };

    void step_frame(double start, double duration, int halvings);
    bool step_islands(double start, double duration);
    Desk& desk_at(std::size_t desk);
    void visit_small(std::span<const Members> islands, const Frame& frame, std::size_t desk);
    template <class Step>
    void visit(std::uint32_t island, std::size_t desk, Step step);
    void visit_from(std::uint32_t first, const Frame& frame);
    void find_clashes(std::uint32_t first_new);
    void merge_clashing();
    void discard(Visit& visit);
    void wake_disturbed(int attempt);
    void report(double start, double duration);
    void commit();
    void commit_loads(std::span<const NewLoad> loads);
    void note_lost();

    template <class Item>
    [[nodiscard]] std::span<const Item> found(const Visit& visit, Scratch<Item> Findings::* list,
                                              std::size_t Marks::* mark) const {
        return std::span(desks_[visit.desk]->findings.*list)
            .subspan(visit.first.*mark, visit.last.*mark - visit.first.*mark);
    }

    State& state_;
    Layout& layout_;
    std::vector<Event>* events_ = nullptr;
    Workers workers_;
    std::vector<std::unique_ptr<Desk>> desks_;  ///< One for the large islands, which all threads work on together, then
                                                ///< one a thread; each made at its first use.
    Neighbours neighbours_;
    Partition partition_;
    Outcome outcome_;
    Scratch<Visit> visits_;  ///< By island.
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
