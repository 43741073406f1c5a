#include "client/viewer/flick.hpp"

#include <algorithm>
#include <cmath>

namespace tautline::viewer {
namespace {

constexpr double min_arrows_per_second = 4;

}  // namespace

std::optional<BodyId> pick_body(const Snapshot& world, const Camera& camera, Vec2 pointer) {
    const Vec2 point = camera.to_world(pointer);
    std::optional<BodyId> nearest;
    double nearest_gap = pick_tolerance / camera.points_per_metre();
    for (std::size_t i = 0; i < world.bodies.size(); ++i) {
        const BodyInfo& body = world.structure->bodies[i];
        const double gap = length(world.bodies[i].position - point) - body.radius;
        if (!body.fixed && gap <= nearest_gap) {
            nearest = body.id;
            nearest_gap = gap;
        }
    }
    return nearest;
}

Vec2 flick_velocity(Vec2 arrow, double view_height, Vec2 gravity) {
    // In a small scene gravity needs more: an arrow of half the view's height throws a body a whole view high.
    const double view_high_speed = std::sqrt(2 * length(gravity) * view_height);
    return arrow * std::max(min_arrows_per_second, view_high_speed / (view_height / 2));
}

}  // namespace tautline::viewer
