#pragma once

#include <tautline/snapshot.hpp>

// How strings' routes got from one snapshot to the next. In both, `world` has its bodies at the instant wanted.
namespace tautline {

/// Takes `world`'s routes, which are those of an earlier snapshot, `share` of the way to `later`'s. Each gets the wraps
/// of both, with angles that are only good enough to tell the laps.
void blend_routes(Snapshot& world, const Snapshot& later, double share);

/// Leaves each route the wraps that its string touches, with their true angles.
void settle_routes(Snapshot& world);

}  // namespace tautline
