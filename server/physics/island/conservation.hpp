#pragma once

#include "server/physics/island/energy_balance.hpp"
#include "server/physics/island/movers.hpp"

/// What keeps an island that has held movers from gaining energy or losing momentum, once it is through a frame.
namespace tautline::physics {

/// `others` is what the island's couplings add to it.
EnergyBalance energy_balance_of(const Movers& movers, const EnergyBalance& others);

/// Gives back any momentum that added inertia, or rounding in huge opposed impulses, took. Only for a frame in which
/// neither the ground nor any resistance had a hand.
void restore_momentum(Movers& movers, const EnergyBalance& balance);

/// Takes what the debt exceeds the allowance by, D, out of the held movers' kinetic energy E, by scaling their
/// velocities by sqrt(1 - D / E). They keep their momentum unless the ground has pushed on them (`anchored`).
/// Returns the part of D that E could not pay.
double remove_gain(Movers& movers, EnergyBalance& balance, bool anchored);

}  // namespace tautline::physics
