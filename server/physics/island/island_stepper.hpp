#pragma once

#include "server/physics/island/impact_solver.hpp"
#include "server/physics/island/island_loader.hpp"
#include "server/physics/island/position_solver.hpp"
#include "server/physics/island/substep_solver.hpp"
#include "server/physics/island/tension_meter.hpp"

namespace tautline::physics {

/// Takes one island after another through a frame. Each thread has its own.
class IslandStepper {
public:
    struct Result {
        bool may_sleep = false;
        bool inexact = false;  ///< As in World.
    };

    explicit IslandStepper(Findings& findings) : findings_(findings) {}
    IslandStepper(const IslandStepper&) = delete;
    IslandStepper& operator=(const IslandStepper&) = delete;
    IslandStepper(IslandStepper&&) = delete;
    IslandStepper& operator=(IslandStepper&&) = delete;
    ~IslandStepper() = default;

    /// Writes the members' part of `outcome` and adds to the findings.
    /// `workers`, if given, share the work on this one island.
    Result step(const Frame& frame, const Members& members, Outcome& outcome, Workers* workers);

    /// Writes the tensions that the members' strings and rods have at the start of the frame to `outcome`.
    void measure_tensions(const Frame& frame, const Members& members, Outcome& outcome);

private:
    void start(const Frame& frame, const Members& members, Workers* workers);
    void store_tensions(Outcome& outcome);
    [[nodiscard]] double fastest_whirl() const;
    bool run_substeps();
    bool raise_pace();
    [[nodiscard]] bool may_redo() const;
    [[nodiscard]] bool has_old_errors() const { return past_slop_ || !links_.overlapping().empty(); }
    [[nodiscard]] pace::Workload workload() const {
        return {holds_.held_count(), rows_.string_count + couplings_.size(), rows_.count, movers_.frame().duration};
    }

    Findings& findings_;

    // The island.
    Rows rows_;
    FrameClock clock_;
    Movers movers_{rows_.regions, findings_.waypoints};
    Links links_;
    Holds holds_{clock_, movers_, links_, rows_};
    LinkSearch search_{clock_, movers_, links_, holds_};

    Couplings couplings_{clock_, movers_, rows_, holds_};

    // The stages, each with the parts of the island that it works on.
    Solver solver_;
    IslandLoader loader_{movers_, links_, rows_, holds_};
    ImpulseMeter impulses_{clock_, movers_, links_, rows_, holds_, findings_.events};
    TensionMeter tensions_{movers_, links_, rows_, holds_, couplings_, solver_};
    ImpactSolver impacts_{clock_, movers_, links_, rows_, holds_, search_, couplings_, findings_.events, impulses_};
    SubstepSolver substeps_{clock_, movers_, links_, rows_, holds_, search_, couplings_, solver_, impulses_};
    PositionSolver positions_{movers_, links_, rows_, holds_, search_, couplings_, solver_};

    // This try at the frame.
    Ration ration_;
    Movers::Needs needs_;
    Pace pace_;
    Excess excess_;
    int redos_ = 0;
    bool past_slop_ = false;
    bool anchored_ = false;  ///< The ground has pushed on something.
};

}  // namespace tautline::physics
