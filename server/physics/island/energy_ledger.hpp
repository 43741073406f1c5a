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
    explicit EnergyLedger(Island& island);

    /// This frame's gain as a share of the allowance.
    [[nodiscard]] double overdraft() const { return sums_.gain > 0 ? sums_.gain / sums_.allowance : 0; }

    /// Slows the held movers by as much as the debt exceeds the allowance. If nothing outside had a hand in the frame,
    /// also gives back any momentum that added inertia, or rounding in huge opposed impulses, took.
    void settle();

    void remember(const Mover& mover, BodyMemory& memory) const;

private:
    struct Sums {
        double gain = 0;  ///< J
        double debt = 0;
        double allowance = 0;
        double held_mass = 0;

        void operator+=(const Sums& other) {
            *this = {gain + other.gain, debt + other.debt, allowance + other.allowance, held_mass + other.held_mass};
        }
    };

    [[nodiscard]] Sums sums_of(const Mover& mover) const;
    [[nodiscard]] double peak_energy(const Mover& mover, double mass) const;
    void restore_momentum();

    Island& island_;
    Sums sums_;
};

}  // namespace tautline::physics
