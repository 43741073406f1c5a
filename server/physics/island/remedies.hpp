#pragma once

#include <cstdint>

#include "server/physics/coupling/couplings.hpp"
#include "server/physics/island/holds.hpp"
#include "server/physics/scratch.hpp"

namespace tautline::physics {

/// What SubstepSolver does where more sub-steps cannot help. `substep` is in s.
class Remedies {
public:
    Remedies(Movers& movers, const Links& links, Rows& rows, Holds& holds, const Couplings& couplings)
        : movers_(movers), links_(links), rows_(rows), holds_(holds), couplings_(couplings) {}

    /// Steadies the bodies that are too light for their loads. A force F on a link of size L is a sideways spring of
    /// F / L, which a sub-step h follows only for a mass of at least h^2 F / L. The mass added is a tiny share of the
    /// load that makes such a force.
    void add_inertia(double substep);

    /// Puts a body back if it was squeezed through a wall, and returns whether it was.
    bool keep_inside_walls(std::uint32_t index);

    /// Links only ever take energy away, so mean velocities far above those predicted are the solver's failure.
    [[nodiscard]] bool has_blown_up(double substep) const;

    /// The last resort, when no positions were found at which the links hold: the held movers stay where they were for
    /// this sub-step, and the links act afresh on their velocities alone, which can only lose energy.
    void stand_still(double substep);

    /// Whether a drive presses on something with far more force than it would take to carry the whole island. It has
    /// then trapped bodies that cannot give way, and nothing slows it.
    [[nodiscard]] bool is_jammed() const;

    /// For the end of a sub-step in which a drive or a winch ran. Mechanics would shoot a body that it wedges out at
    /// any speed, so while a drive presses, no lodged body goes faster than it could be batted, or than it already did.
    /// In a jam, or while a rod or a string is `strained` past its length, no body does. In a heap, none outruns the
    /// fastest.
    /// Returns whether it was a jam.
    bool calm(bool strained);

private:
    [[nodiscard]] double driving_force() const;
    [[nodiscard]] double jamming_force() const;
    void ease_jam();

    Movers& movers_;
    const Links& links_;
    Rows& rows_;
    Holds& holds_;
    const Couplings& couplings_;
    Scratch<double> inertia_;  ///< kg, by mover.
};

}  // namespace tautline::physics
