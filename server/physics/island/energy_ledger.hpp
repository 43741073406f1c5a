#pragma once

#include "server/physics/island/island.hpp"

namespace tautline::physics {

/// Keeps an island from gaining energy. The solver's energy wavers a little, and clipping each rise would drain a
/// pendulum; so gains run up a debt that losses repay, and only a debt past the allowance is taken from the motion.
class EnergyLedger {
public:
    /// The debt that is allowed, as a share of the held bodies' recent peaks of kinetic energy.
    static constexpr double tolerance = 2e-3;

    /// Reads the frame that the island has just been taken through.
    explicit EnergyLedger(const Island& island);

    /// This frame's gain as a share of the allowance.
    [[nodiscard]] double overdraft() const { return gain_ > 0 ? gain_ / allowance_ : 0; }

    /// Slows the held movers by as much as the debt exceeds the allowance.
    void collect(Island& island);

    /// Gives back the momentum that added inertia took, if nothing outside the island had a hand in it.
    void restore_momentum(Island& island) const;

    void remember(const Island& island, const Mover& mover, BodyMemory& memory) const;

private:
    [[nodiscard]] static double peak_energy(const Island& island, const Mover& mover);

    double gain_ = 0;  ///< J
    double debt_ = 0;
    double allowance_ = 0;
    double held_mass_ = 0;
};

}  // namespace tautline::physics
