#pragma once

#include "server/physics/island/bound_links.hpp"
#include "server/physics/island/energy_ledger.hpp"
#include "server/physics/island/impacts.hpp"
#include "server/physics/island/untangler.hpp"

namespace tautline::physics {

/// Takes one island after another through a frame. Each thread has its own.
class IslandStepper {
public:
    IslandStepper() = default;
    IslandStepper(const IslandStepper&) = delete;
    IslandStepper& operator=(const IslandStepper&) = delete;
    IslandStepper(IslandStepper&&) = delete;
    IslandStepper& operator=(IslandStepper&&) = delete;
    ~IslandStepper() = default;

    /// Writes the members' part of `outcome` and adds to `findings`. Returns whether the island may go to sleep.
    /// `workers`, if given, share the work on this one island.
    bool step(const Frame& frame, const Members& members, Outcome& outcome, Findings& findings, Workers* workers);

private:
    void start();
    bool run_substeps();
    bool raise_pace();
    bool store(const EnergyAccount& account, bool shifted, Outcome& outcome, Scratch<NewLoad>& loads);
    std::size_t store_movers(std::size_t region, const EnergyAccount& account, bool shifted, Outcome& outcome);
    bool store_memory(const Mover& mover, const EnergyAccount& account, bool shifted, Outcome& outcome);
    void store_loads(Section& section, Outcome& outcome, NewLoad* next);

    Island island_;
    Solver solver_;
    Impacts impacts_{island_};
    BoundLinks bound_{island_, solver_};
    Untangler untangler_{island_, solver_};
    Pace pace_;
    Excess excess_;
    int redos_ = 0;
    bool mingles_ = false;
};

}  // namespace tautline::physics
