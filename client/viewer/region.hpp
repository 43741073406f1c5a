#pragma once

#include <tautline/snapshot.hpp>

#include "client/viewer/extent.hpp"

namespace tautline::viewer {

/// The part of the world worth showing: all that is in it, with room for tethered bodies to swing, but without bodies
/// that have left the scene and are flying away.
Extent region_to_show(const Snapshot& world);

}  // namespace tautline::viewer
