#include "server/physics/step/layout.hpp"

namespace tautline::physics {
namespace {

Traits traits_of(const Body& body, Vec2 gravity) {
    const Vec2 acceleration = body.fixed ? Vec2{} : gravity + body.force / body.mass;
    return {acceleration,
            body.radius,
            body.fixed ? 0 : 1 / body.mass,
            body.mass,
            body.restitution,
            body.friction,
            static_cast<float>(length(acceleration)),
            body.drag > 0 || body.deceleration > 0};
}

}  // namespace

void Layout::note_traits_changed(const State& state, std::uint32_t body) {
    if (!bodies_stale_) traits[body] = traits_of(state.bodies.parts[body], state.settings.gravity);
}

void Layout::wake(State& state, std::span<const std::uint64_t> sorted_naps) {
    for (std::uint64_t& nap : state.naps) {
        if (nap != 0 && std::ranges::binary_search(sorted_naps, nap)) nap = 0;
    }
    note_sleep_changed();
}

void Layout::wake_all(State& state) {
    std::ranges::fill(state.naps, 0);
    note_sleep_changed();
}

void Layout::refresh(const State& state) {
    if (bodies_stale_) {
        traits.clear();
        for (const Body& body : state.bodies.parts) traits.push_back(traits_of(body, state.settings.gravity));
    }
    if (bodies_stale_ || strings_stale_) ties = cut_into_paths(state);
    if (walls_stale_) walls = WallShape::joined(state.walls.parts);
    if (bodies_stale_ || strings_stale_ || walls_stale_ || sleep_stale_) sort_by_sleep(state);
    bodies_stale_ = strings_stale_ = walls_stale_ = sleep_stale_ = false;
}

void Layout::sort_by_sleep(const State& state) {
    const auto is_awake = [&](std::uint32_t body) { return traits[body].inverse_mass > 0 && state.naps[body] == 0; };
    dormant_bodies.clear();
    awake_bodies.clear();
    awake_discs.clear();
    awake_points.clear();
    entries_.clear();
    for (std::uint32_t body = 0; body < traits.size(); ++body) {
        const Vec2 center = state.motions[body].position;
        if (is_awake(body)) {
            awake_bodies.push_back(body);
            (traits[body].radius > 0 ? awake_discs : awake_points).push_back(body);
        } else {
            dormant_bodies.push_back(body);
            if (traits[body].radius > 0) entries_.push_back({widened({center, center}, traits[body].radius), body});
        }
    }
    for (std::uint32_t wall = 0; wall < walls.size(); ++wall) entries_.push_back({walls[wall].box(), wall | wall_bit});
    dormant.build(entries_);

    awake_ties.clear();
    for (std::uint32_t tie = 0; tie < ties.size(); ++tie) {
        if (is_awake(ties[tie].a) || is_awake(ties[tie].b)) awake_ties.push_back(tie);
    }
}

}  // namespace tautline::physics
