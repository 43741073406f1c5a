#pragma once

#include <optional>

#include <tautline/snapshot.hpp>

#include "client/viewer/camera.hpp"

namespace tautline::viewer {

/// How far outside a body's edge, in points, the pointer still picks it. This is what makes a point mass pickable.
constexpr double pick_tolerance = 10;

/// The free body under the screen point `pointer`, or the nearest one within `pick_tolerance`.
std::optional<BodyId> pick_body(const Snapshot& world, const Camera& camera, Vec2 pointer);

/// The change of velocity (m/s) that an arrow asks for. `arrow` and `view_height` are in metres, so the same movement
/// of the hand looks the same in a scene of any size.
Vec2 flick_velocity(Vec2 arrow, double view_height, Vec2 gravity);

}  // namespace tautline::viewer
