#pragma once

#include <tautline/snapshot.hpp>

#include "client/viewer/camera.hpp"
#include "client/viewer/canvas.hpp"

namespace tautline::viewer {

/// Draws the rods, springs and strings. Slack strings lie on walls that are `wall_width` points wide.
void paint_ties(Canvas& canvas, const Camera& camera, const Snapshot& world, double wall_width);

}  // namespace tautline::viewer
