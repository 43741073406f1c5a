#include "common/rounded_snapshot.hpp"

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

std::int64_t nearest_whole(double value) {
    return std::isnan(value) ? 0 : static_cast<std::int64_t>(std::clamp(std::floor(value + 0.5), -0x1p48, 0x1p48));
}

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

BodyState unround(BodyId id, const RoundedMotion& motion, double step) {
    const auto vector = [&](std::size_t first) {
        return Vec2{static_cast<double>(motion[first]), static_cast<double>(motion[first + 1])};
    };
    return {id, vector(0) * step, vector(2) * (steps_per_speed * step)};
}

}  // namespace tautline
