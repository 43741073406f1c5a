#pragma once

#include "server/physics/island/energy_balance.hpp"
#include "server/physics/island/holds.hpp"

namespace tautline::physics {

/// An island at the end of a frame.
struct SteppedIsland {
    const Movers& movers;
    const Links& links;
    const Rows& rows;
    const Holds& holds;
    const EnergyBalance& balance;
    Pace next_pace;
    bool shifted = false;       ///< PositionSolver moved something enough to see.
    bool among_flyers = false;  ///< As in Members.
};

/// Writes the island's part of `outcome` and adds to `loads`. Returns whether it may go to sleep.
bool store_outcome(const SteppedIsland& island, Outcome& outcome, Scratch<NewLoad>& loads);

}  // namespace tautline::physics
