#pragma once

#include <tautline/snapshot.hpp>

#include "client/viewer/camera.hpp"
#include "client/viewer/canvas.hpp"

namespace tautline::viewer {

/// The distance between grid lines, in metres.
double grid_spacing(const Camera& camera);

/// The radius, in points, with which a body is drawn. Point masses and far-off bodies stay visible.
double drawn_radius(const BodyInfo& body, const Camera& camera);

/// Draws the grid, zones, walls, the paths of driven bodies, what ties bodies, and the bodies.
void paint_world(Canvas& canvas, const Camera& camera, const Snapshot& world);

/// Draws a ring round a body, and an arrow from it if `arrow_tip` (a screen point) is given.
void paint_focus(Canvas& canvas, const Camera& camera, const Snapshot& world, BodyId body,
                 std::optional<Vec2> arrow_tip);

}  // namespace tautline::viewer
