#include "server/room/edit/impulse_cap.hpp"

#include <algorithm>
#include <string>

#include <fmt/format.h>

#include "server/room/outcome.hpp"

namespace tautline::room {
namespace {

/// So that exactly the cap, at exactly the rate that it allows, is not refused for a rounding.
bool exceeds(double value, double most) { return value > most * (1 + 1e-9); }

/// That of a driven body counts from when it is freed.
Vec2 momentum_of(const physics::Body& body) { return body.fixed ? Vec2{} : body.velocity * body.mass; }

Refusal over(double cap, const std::string& detail) {
    return {v1::Refusal::OVER_LIMIT,
            fmt::format("the host has capped impulses in this room at {:g} N s{}", cap, detail)};
}

}  // namespace

void ImpulseCap::begin(double cap, double time) {
    cap_ = cap;
    time_ = time;
    pending_.clear();
}

void ImpulseCap::commit() {
    for (const auto& entry : pending_) given_.erase(entry.first);
    given_.merge(pending_);  // It allocates nothing, so it cannot fail an edit that has been made.
    if (given_.size() <= 2 * size_after_pruning_) return;
    std::erase_if(given_, [this](const auto& entry) { return still_counts(entry.second) == 0; });
    size_after_pruning_ = given_.size();
}

void ImpulseCap::reset(Vec2 scene_gravity) {
    scene_gravity_ = scene_gravity;
    given_.clear();
}

double ImpulseCap::still_counts(const Given& given) const {
    return std::max(0.0, given.impulse - max_force() * (time_ - given.time));
}

void ImpulseCap::check_push(BodyId id, Vec2 impulse) {
    if (cap_ == 0 || impulse == Vec2{}) return;
    if (exceeds(length(impulse), cap_)) throw over(cap_, "");
    const auto earlier = given_.find(id);
    const Given first{earlier != given_.end() ? still_counts(earlier->second) : 0, time_};
    double& sum = pending_.try_emplace(id, first).first->second.impulse;
    if (exceeds(sum + length(impulse), cap_)) {
        throw over(cap_, fmt::format(" for a body in each {:g} s of world time, and this one has just had {:.3g}",
                                     impulse_cap_time, sum));
    }
    sum += length(impulse);
}

void ImpulseCap::check_force(Vec2 before, Vec2 after) const {
    if (cap_ > 0 && after != before && exceeds(length(after), max_force())) {
        throw over(cap_, fmt::format(", so a force is at most {:g} N", max_force()));
    }
}

void ImpulseCap::check_spring(double before, double after) const {
    if (cap_ > 0 && exceeds(after, std::max(before, max_force()))) {
        throw over(cap_, fmt::format(", so a spring can be loaded to {:g} N, not {:.3g}", max_force(), after));
    }
}

void ImpulseCap::check_unbounded(const char* machine) const {
    if (cap_ > 0) throw over(cap_, fmt::format(", so only a host can start or change a {}", machine));
}

void ImpulseCap::check_change(BodyId id, const physics::Body& before, const physics::Body& after) {
    check_force(before.force, after.force);
    // Anyone may stop a body, so a change costs no more than that and a push.
    const Vec2 momentum = momentum_of(after);
    const Vec2 change = momentum - momentum_of(before);
    check_push(id, length(change) < length(momentum) ? change : momentum);
}

void ImpulseCap::check_gravity(Vec2 before, Vec2 after) const {
    if (cap_ > 0 && exceeds(length(after), std::max(length(before), length(scene_gravity_)))) {
        throw over(cap_, ", so players cannot make gravity stronger than the scene's");
    }
}

}  // namespace tautline::room
