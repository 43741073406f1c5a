#include "server/physics/step/layout.hpp"

#include <limits>
#include <utility>

namespace tautline::physics {
namespace {

constexpr double radii_in_a_cell = 6;  // Of a disc that searches the dormant things.

Traits traits_of(const Body& body, Vec2 gravity, std::uint16_t strings) {
    const Vec2 acceleration = body.fixed ? Vec2{} : gravity + body.force / body.mass;
    return {acceleration,
            body.radius,
            body.fixed ? 0 : 1 / body.mass,
            body.drive ? 0 : body.mass,
            body.restitution,
            body.friction,
            static_cast<float>(length(acceleration)),
            strings,
            !body.fixed && (body.drag > 0 || body.deceleration > 0),
            body.drive.has_value()};
}

StringTraits traits_of(const String& string) { return {string.length, string.restitution}; }

}  // namespace

void Layout::note_traits_changed(const State& state, std::uint32_t body) {
    if (bodies_stale_) return;
    // The size of the dormant things' cells follows that of an awake disc.
    if (traits[body].radius != state.bodies.parts[body].radius) note_sleep_changed();
    traits[body] = traits_of(state.bodies.parts[body], state.settings.gravity, traits[body].strings);
}

void Layout::note_string_changed(const State& state, std::uint32_t string) {
    if (!bodies_stale_ && !ties_stale_) string_traits[string] = traits_of(state.strings.parts[string]);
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
    if (bodies_stale_) find_traits(state);
    abandon_if_stopped();
    if (bodies_stale_ || ties_stale_) {
        find_paths(state);
        find_couplings(state);
    }
    abandon_if_stopped();
    if (walls_stale_) find_walls(state);
    has_passes = !passed_by_bodies_.empty() || !passed_by_walls_.empty();
    if (bodies_stale_ || ties_stale_ || walls_stale_ || sleep_stale_) sort_by_sleep(state);
    bodies_stale_ = ties_stale_ = walls_stale_ = sleep_stale_ = false;
}

void Layout::find_traits(const State& state) {
    traits.clear();
    traits.reserve(state.bodies.size());
    Groups passed;
    for (const Body& body : state.bodies.parts) {
        traits.push_back(traits_of(body, state.settings.gravity, 0));
        passed |= body.passes;
    }
    if (std::exchange(passed_by_bodies_, passed) != passed) walls_stale_ = true;
}

void Layout::find_walls(const State& state) {
    walls = WallShapes(state.walls.parts, passed_by_bodies_);
    passed_by_walls_ = {};
    for (const Wall& wall : state.walls.parts) passed_by_walls_ |= wall.passes;
}

void Layout::find_paths(const State& state) {
    ties = cut_into_paths(state);
    string_traits.clear();
    for (const String& string : state.strings.parts) string_traits.push_back(traits_of(string));
    for (Traits& body : traits) body.strings = 0;
    for (const Tie& tie : ties) {
        for (const std::uint32_t end : {tie.a, tie.b}) {
            if (traits[end].inverse_mass > 0 && traits[end].strings < std::numeric_limits<std::uint16_t>::max())
                ++traits[end].strings;
        }
    }
    paths.clear();
    for (std::uint32_t index = 0; index < ties.size(); ++index) {
        const Tie& tie = ties[index];
        const bool goes_on = index + 1 < ties.size() && ties[index + 1].continues_path;
        if (!tie.continues_path)
            paths.push_back({index, 0, traits[tie.a].inverse_mass > 0 ? tie.a : tie.b, traits[tie.a].strings <= 1});
        ++paths.back().count;
        paths.back().alone = paths.back().alone && traits[tie.b].strings <= (goes_on ? 2 : 1);
    }
}

void Layout::find_couplings(const State& state) {
    couplings.clear();
    reels.clear();
    for (std::uint32_t body = 0; body < traits.size(); ++body) {
        if (traits[body].driven) couplings.push_back({Coupling::Kind::drive, body, body, body});
    }
    const auto add = [&](Coupling::Kind kind, std::uint32_t index, const Tied auto& part) {
        couplings.push_back({kind, index, state.bodies.find(part.a).value(), state.bodies.find(part.b).value()});
    };
    for (std::uint32_t i = 0; i < state.rods.size(); ++i) add(Coupling::Kind::rod, i, state.rods.parts[i]);
    for (std::uint32_t i = 0; i < state.springs.size(); ++i) add(Coupling::Kind::spring, i, state.springs.parts[i]);
    for (std::uint32_t i = 0; i < state.strings.size(); ++i) {
        const String& string = state.strings.parts[i];
        if (string.is_routed()) add(Coupling::Kind::route, i, string);
        if (string.reel) reels.push_back(i);
    }
}

void Layout::sort_by_sleep(const State& state) {
    dormant_bodies.clear();
    awake_bodies.clear();
    awake_discs.clear();
    awake_points.clear();
    entries_.clear();
    // Any body may fall asleep, and a steady step should not allocate then.
    dormant_bodies.reserve(traits.size());
    entries_.reserve(traits.size() + state.walls.size());
    awake_bodies.reserve(traits.size());
    awake_discs.reserve(traits.size());
    for (std::uint32_t body = 0; body < traits.size(); ++body) {
        const Vec2 center = state.motions[body].position;
        if (is_awake(state, body)) {
            awake_bodies.push_back(body);
            (traits[body].radius > 0 ? awake_discs : awake_points).push_back(body);
        } else {
            dormant_bodies.push_back(body);
            if (traits[body].radius > 0) entries_.push_back({Reach::of({center, center}, traits[body].radius), body});
        }
    }
    walls.for_each_box([&](std::uint32_t thing, const Box& box) { entries_.push_back({Reach::of(box, 0), thing}); });
    const double some_radius = awake_discs.empty() ? 0 : traits[awake_discs[awake_discs.size() / 2]].radius;
    dormant.build(entries_, radii_in_a_cell * some_radius);

    awake_paths.clear();
    for (std::uint32_t path = 0; path < paths.size(); ++path) {
        if (is_awake(state, paths[path].body)) awake_paths.push_back(path);
    }
}

}  // namespace tautline::physics
