#pragma once

#include <cstdint>

#include "server/physics/island/holds.hpp"
#include "server/physics/scratch.hpp"

namespace tautline::physics {

/// Gives the solver a Brake for each held mover that has a deceleration. A path only guesses what the links will do, so
/// it cannot tell how hard the cloth must hold its mover; the solver finds that together with the links' forces.
class Cloth {
public:
    Cloth(Movers& movers, Rows& rows, Holds& holds) : movers_(movers), rows_(rows), holds_(holds) {}

    /// Adds the brakes that the held movers lack, each good for `duration` (s), and says whether there were any. They
    /// start from the braking that the movers' paths allow for.
    bool add_brakes(double duration);

    /// For the second half of a sub-step, whose velocities allow for that same braking again.
    void restart();

    /// Call once the solves are over.
    void remove_brakes();

private:
    Movers& movers_;
    Rows& rows_;
    Holds& holds_;
    RareScratch<Vec2> expected_;           ///< m/s, by brake.
    RareScratch<std::uint32_t> brake_of_;  ///< By mover; counts only where the brake points back.
};

}  // namespace tautline::physics
