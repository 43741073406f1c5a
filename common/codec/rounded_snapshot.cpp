#include "common/codec/rounded_snapshot.hpp"

#include <algorithm>
#include <cmath>

namespace tautline {
namespace {

constexpr double worst_accuracy = 1e-3;  // m
constexpr double share_of_radius = 0.01;

double step_for(const Structure& structure) {
    double accuracy = worst_accuracy;
    for (const BodyInfo& body : structure.bodies) {
        if (body.radius > 0) accuracy = std::min(accuracy, share_of_radius * body.radius);
    }
    return accuracy / accuracy_of(1);
}

}  // namespace

RoundedSnapshot round_snapshot(const Snapshot& snapshot) {
    const double step = step_for(*snapshot.structure);
    RoundedSnapshot rounded{snapshot.sequence,    snapshot.epoch, snapshot.tick,
                            snapshot.clock_speed, step,           snapshot.structure};
    rounded.motions.reserve(snapshot.bodies.size());
    for (const BodyState& body : snapshot.bodies) {
        const Vec2 position = body.position / step;
        const Vec2 velocity = body.velocity / (steps_per_speed * step);
        rounded.motions.push_back({nearest_whole(position.x), nearest_whole(position.y), nearest_whole(velocity.x),
                                   nearest_whole(velocity.y)});
    }
    return rounded;
}

}  // namespace tautline
