#pragma once

#include "server/physics/island/frame.hpp"
#include "server/physics/rope/rope_bundle.hpp"

/// The kernels that take ropes from the world into a RopeBundle, and out of it again.
namespace tautline::physics {

/// Fills in the knots from `RopeBundle::ties`, as they are at the start of the frame.
void load_bundle(const Frame& frame, RopeBundle& bundle);

/// Writes the beads' motions and the strings' memories to `outcome`, even those of ropes that failed. Makes the
/// bundle's audit, and fails the ropes with a bead that left its room.
void unload_bundle(const Frame& frame, RopeBundle& bundle, Outcome& outcome);

}  // namespace tautline::physics
