#include "server/physics/waker.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "server/physics/budget.hpp"
#include "server/physics/geometry/box.hpp"

namespace tautline::physics {
namespace {

/// A disc counts as touching what is within this many radii of its centre, which is far more than any resting gap.
constexpr double touching_radii = 1.25;

constexpr double rounding = 1e-8;  // m: more than any in a distance.
constexpr std::size_t few = 4;

}  // namespace

double Waker::Capsule::distance_to(Vec2 point) const {
    if (arc) return arc->distance_to(point) - radius;
    const Vec2 span = b - a;
    const double share = a == b ? 0 : std::clamp(dot(point - a, span) / length_squared(span), 0.0, 1.0);
    return length(point - (a + span * share)) - radius;
}

void Waker::wake(std::uint32_t body) {
    state_.memories[body].still_time = 0;
    if (state_.naps[body] != 0) naps_.push_back(state_.naps[body]);
}

void Waker::wake_near(Vec2 a, Vec2 b, double radius) { add({a, b, radius}); }

void Waker::wake_near(const Wall& wall) { add({wall.a, wall.b, 0, arc_of(wall)}); }

void Waker::add(const Capsule& capsule) {
    if (is_coarse) return wake_all();
    if (has_stepped_) capsules_.push_back(capsule);
}

void Waker::flush() {
    if (std::exchange(wakes_all_, false)) {
        layout_.wake_all(state_);
        for (BodyMemory& memory : state_.memories) memory.still_time = 0;
    }
    if (!capsules_.empty()) wake_near_capsules();
    if (naps_.empty()) return;
    std::ranges::sort(naps_, stoppable());
    layout_.wake(state_, naps_);
    naps_.clear();
}

void Waker::wake_near_capsules() {
    std::vector<Disc> discs;
    Box all{{never, never}, {-never, -never}};
    for (const Capsule& capsule : capsules_) all = merged(all, widened(capsule.box(), rounding));
    for (std::uint32_t body = 0; body < state_.bodies.size(); ++body) {
        if (state_.naps[body] == 0 && state_.memories[body].still_time == 0) continue;
        const Disc disc{state_.motions[body].position, touching_radii * state_.bodies.parts[body].radius, body};
        if (disc.reach > 0 && encloses(widened(all, disc.reach), disc.center)) discs.push_back(disc);
    }
    wake_touching(discs, capsules_);
    wake_strings_across(all);
    capsules_.clear();
}

/// A fixed disc may have been put on a string that wraps. `all` is round the capsules.
void Waker::wake_strings_across(const Box& all) {
    for (const String& string : state_.strings.parts) {
        if (!string.wraps) continue;
        Box route = box_around(state_.circle_of(string.a).center + string.offset_a,
                               state_.circle_of(string.b).center + string.offset_b);
        for (const Wrap& wrap : string.over) {
            const Circle circle = state_.circle_of(wrap.body);
            route = merged(route, widened({circle.center, circle.center}, circle.radius));
        }
        const auto is_across = [&](const Capsule& capsule) {
            return capsule.radius > 0 && overlap(route, capsule.box());
        };
        abandon_if_stopped();
        if (!overlap(route, all) || std::ranges::none_of(capsules_, is_across)) continue;
        for (const BodyId end : {string.a, string.b}) wake(state_.bodies.find(end).value());
        for (const Wrap& wrap : string.over) wake(state_.bodies.find(wrap.body).value());
    }
}

/// Halves the discs again and again, and keeps for each half the capsules that come near it. A grid would not do,
/// since a long wall's box covers so much more than the wall. Reorders both lists.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the logarithm of the discs.
void Waker::wake_touching(std::span<Disc> discs, std::span<Capsule> capsules) {
    abandon_if_stopped();
    if (std::min(discs.size(), capsules.size()) <= few) {
        for (const Disc& disc : discs) {
            const auto touches = [&](const Capsule& it) { return it.distance_to(disc.center) <= disc.reach; };
            if (std::ranges::any_of(capsules, touches)) wake(disc.body);
        }
        return;
    }
    Box box{discs[0].center, discs[0].center};
    for (const Disc& disc : discs) box = merged(box, {disc.center, disc.center});
    const auto reaches = std::ranges::minmax(discs | std::views::transform(&Disc::reach));
    const Vec2 middle = (box.min + box.max) / 2;
    const Vec2 size = box.max - box.min;
    const double spread = length(size) / 2 + rounding;

    std::size_t near = 0;
    for (Capsule& capsule : capsules) {
        const double distance = capsule.distance_to(middle);
        if (distance + spread <= reaches.min) {
            for (const Disc& disc : discs) wake(disc.body);
            return;
        }
        if (distance - spread <= reaches.max) std::swap(capsule, capsules[near++]);
    }
    const auto key = [&, by_reach = reaches.max - reaches.min > longer_side(box)](const Disc& disc) {
        if (by_reach) return disc.reach;
        return size.x > size.y ? disc.center.x : disc.center.y;
    };
    const std::size_t half = discs.size() / 2;
    std::ranges::nth_element(discs, discs.begin() + static_cast<std::ptrdiff_t>(half), {}, key);
    wake_touching(discs.first(half), capsules.first(near));
    wake_touching(discs.subspan(half), capsules.first(near));
}

}  // namespace tautline::physics
