#include "server/physics/waker.hpp"

#include <algorithm>
#include <utility>
#include "server/physics/abandon.hpp"

#include "server/physics/geometry/box.hpp"
#include "server/physics/geometry/box_grid.hpp"

namespace tautline::physics {
namespace {

/// A disc counts as touching what is within this many radii of its centre, which is far more than any resting gap.
constexpr double touching_radii = 1.25;

}  // namespace

double Waker::Capsule::distance_to(Vec2 point) const {
    const Vec2 span = b - a;
    const double share = a == b ? 0 : std::clamp(dot(point - a, span) / length_squared(span), 0.0, 1.0);
    return length(point - (a + span * share)) - radius;
}

void Waker::wake(std::uint32_t body) {
    state_.memories[body].still_time = 0;
    if (state_.naps[body] != 0) naps_.push_back(state_.naps[body]);
}

void Waker::wake_near(Vec2 a, Vec2 b, double radius) {
    if (is_coarse) return wake_all();
    if (has_stepped_) capsules_.push_back({a, b, radius});
}

void Waker::flush() {
    if (std::exchange(wakes_all_, false)) {
        layout_.wake_all(state_);
        for (BodyMemory& memory : state_.memories) memory.still_time = 0;
    }
    if (!capsules_.empty()) wake_near_capsules();
    if (naps_.empty()) return;
    std::ranges::sort(naps_);
    layout_.wake(state_, naps_);
    naps_.clear();
}

void Waker::wake_near_capsules() {
    std::vector<BoxGrid::Entry> entries;
    Box all = box_around(capsules_.front().a, capsules_.front().b);
    for (const auto& [a, b, radius] : capsules_) {
        entries.push_back({Reach::of(box_around(a, b), radius), static_cast<std::uint32_t>(entries.size())});
        all = merged(all, entries.back().reach.box());
    }
    BoxGrid grid;
    grid.build(entries);
    ItemList near;
    for (std::uint32_t body = 0; body < state_.bodies.size(); ++body) {
        if (state_.naps[body] == 0 && state_.memories[body].still_time == 0) continue;
        const Vec2 center = state_.motions[body].position;
        const double reach = touching_radii * state_.bodies.parts[body].radius;
        if (reach == 0 || !encloses(widened(all, reach), center)) continue;
        abandon_if_stopped();
        near.clear();
        grid.query(Reach::of({center, center}, reach), near);
        const auto touches = [&](std::uint32_t place) {
            return capsules_[grid.items()[place]].distance_to(center) <= reach;
        };
        if (std::ranges::any_of(near.items(), touches)) wake(body);
    }
    capsules_.clear();
}

}  // namespace tautline::physics
