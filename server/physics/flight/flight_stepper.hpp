#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "server/physics/flight/free_flight.hpp"
#include "server/physics/flight/strip_stepper.hpp"
#include "server/physics/workers.hpp"

namespace tautline::physics {

/// Steps a world whose awake bodies are all discs in free flight, such as a gas, in the hope that each impact is a lone
/// bounce. A frame where that proves wrong is left to the islands.
///
/// A large world is cut into strips, which are stepped side by side. Each also steps the discs in a *halo* round it,
/// and knows nothing of those beyond, so it may get the outer ones wrong. But an error spreads only from impact to
/// impact, and seldom gets through the halo in one frame. It has not if every disc that reaches into a strip ends there
/// with the bits that its own strip gave it. Otherwise the frame is done again in one piece.
class FlightStepper {
public:
    /// Whether a frame is worth trying.
    static bool suits(const State& state, const Layout& layout);

    /// Writes the awake bodies' part of `outcome` and adds to `findings`. If it returns false, those mean nothing.
    bool step(const FlightFrame& frame, Workers& workers, Outcome& outcome, Findings& findings);

private:
    bool lay_out(const FlightFrame& frame);
    void start(const FlightFrame& frame, Workers& workers, Outcome& outcome);
    void cut(double largest_radius);
    bool step_strips(const FlightFrame& frame, Workers& workers, Outcome& outcome);
    bool strips_agree();
    void gather(const FlightFrame& frame, const Outcome& outcome, Findings& findings) const;

    Lattice lattice_;
    FirstStreaks streaks_;
    ScratchList<Census> shares_;
    Cuts cuts_;
    ScratchList<StripFindings> strips_;
    std::vector<std::unique_ptr<StripStepper>> steppers_;  ///< By thread; each made at its first use.
    Scratch<double> xs_;  ///< Of a sample of the discs, as are the next two; in no order.
    Scratch<double> ys_;
    Scratch<double> ranges_;
    Scratch<Visit> made_;
    Scratch<Visit> received_;
};

}  // namespace tautline::physics
