#pragma once

#include "server/physics/island/energy_account.hpp"
#include "server/physics/island/island.hpp"

namespace tautline::physics {

/// Keeps an island from gaining energy, by taking what its account has due out of the motion.
class EnergyLedger {
public:
    /// Reads the frame that the island has just been taken through.
    explicit EnergyLedger(Island& island);

    [[nodiscard]] const EnergyAccount& account() const { return account_; }

    /// Slows the held movers by as much as the debt exceeds the allowance. If nothing outside had a hand in the frame,
    /// also gives back any momentum that added inertia, or rounding in huge opposed impulses, took.
    void settle();

private:
    void restore_momentum();

    Island& island_;
    EnergyAccount account_;
};

}  // namespace tautline::physics
