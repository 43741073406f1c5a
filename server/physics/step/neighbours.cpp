#include "server/physics/step/neighbours.hpp"

#include <functional>
#include <ranges>

#include "server/physics/drive.hpp"
#include "server/physics/step/free_reaches.hpp"

namespace tautline::physics {
namespace {

// Radii across a disc's room.
constexpr double fast_room = 3;
constexpr double moving_room = 1.5;

constexpr std::size_t many_pairs = 6;  // For each body.
constexpr std::size_t few_pairs = 200;

/// Where a driven body at `position` may go in `duration`.
Box driven_room(const Drive& drive, Vec2 position, double duration) {
    const Motion motion = motion_of(drive);
    const double turn = angular_frequency(drive) * duration;
    if (turn > 1) {
        const Vec2 center = position - motion.position - drive.cosine;
        const Vec2 half{length({drive.sine.x, drive.cosine.x}), length({drive.sine.y, drive.cosine.y})};
        return {center - half, center + half};
    }
    return widened(box_around(position, position + motion.velocity * duration), top_speed(drive) * duration * turn / 2);
}

}  // namespace

void Neighbours::build_grid(const State& state, const Layout& layout, double duration, Workers* workers) {
    const std::span<const std::uint32_t> discs = layout.awake_discs;
    reaches_.resize(discs.size());
    in_shares(workers, discs.size(), [&](std::size_t, std::size_t first, std::size_t last) {
        find_free_reaches(state, layout, duration, first, last, reaches_);
    });
    reaches_.clear_overrun();
    for (const Coupling& coupling : layout.couplings) {
        if (coupling.kind != Coupling::Kind::drive) break;
        const double radius = layout.traits[coupling.a].radius;
        if (radius == 0) continue;
        const Box room =
            driven_room(state.bodies.parts[coupling.a].drive.value(), state.motions[coupling.a].position, duration);
        reaches_.set(static_cast<std::size_t>(std::ranges::lower_bound(discs, coupling.a) - discs.begin()),
                     reach_of(room, {}, radius, duration));
    }
    grid.build(reaches_, discs, workers);
    bodies.assign(grid.items().begin(), grid.items().end());
    bodies.insert(bodies.end(), layout.awake_points.begin(), layout.awake_points.end());
    spend(1'000 + (25 + 4 * grid.level_count()) * bodies.size());
}

void Neighbours::find(const State& state, const Layout& layout, double duration, const Limits& limits,
                      Workers& workers) {
    const std::span<const std::uint32_t> discs = layout.awake_discs;
    build_grid(state, layout, duration, &workers);
    strains.clear();
    shares_.resize(0);
    find_dormant(state, layout, limits);
    too_fast = too_many = false;
    if (!disturbed.empty()) return;

    const std::size_t dormant_pairs = other_pairs.size();
    if (dormant_pairs <= limits.pairs) {
        const auto take = [&](const PairList& batch) {
            batch.for_each([&](std::uint32_t a, std::uint32_t b) {
                if (layout.meet(state, bodies[a], bodies[b])) other_pairs.add({a, b});
            });
            return other_pairs.size() <= limits.pairs;
        };
        grid.find_unlike_pairs(found_, std::cref(take));  // A copy would be too large to keep off the heap.
    }
    pair_count_ = other_pairs.size();
    if (pair_count_ <= limits.pairs) {
        shares_.resize(Workers::shares_of(discs.size()));
        in_shares(&workers, discs.size(), [&](std::size_t number, std::size_t first, std::size_t last) {
            Share& share = shares_[number];
            share.first = static_cast<std::uint32_t>(first);
            share.last = static_cast<std::uint32_t>(last);
            share.pairs.clear();
            grid.find_like_pairs(share.first, share.last, share.pairs, {.in_all = limits.pairs});
        });
        for (const Share& share : shares()) pair_count_ += share.pairs.size();
    }
    if (layout.has_passes && (is_crowded() || pair_count_ > limits.pairs)) {
        other_pairs.resize(dormant_pairs);
        find_by_group(state, limits);
    } else if (layout.has_passes) {
        drop_passing_pairs(state);
    }
    too_many = pair_count_ > limits.pairs;
    too_fast = is_too_fast();
}

void Neighbours::find_dormant(const State& state, const Layout& layout, const Limits& limits) {
    disturbed.clear();
    other_pairs.clear();
    const auto take = [&](const PairList& batch) {
        std::size_t kept = other_pairs.size();
        spend(8 * batch.size());
        other_pairs.resize(kept + batch.size());
        batch.for_each([&](std::uint32_t place, std::uint32_t dormant_place) {
            const std::uint32_t thing = layout.dormant.items()[dormant_place];
            if (!layout.meet(state, bodies[place], thing)) return;
            const bool is_wall = (thing & wall_bit) != 0;
            if (!is_wall && state.naps[thing] != 0) note_disturbed(state.naps[thing]);
            other_pairs[kept] = {place, thing | dormant_bit};
            kept += !is_wall || layout.walls.may_touch(thing, grid.reach(place)) ? 1 : 0;
        });
        other_pairs.resize(kept);
        return kept <= limits.pairs;
    };
    grid.find_pairs_with(layout.dormant, found_, std::cref(take));
}

bool Neighbours::travels(std::uint32_t place, double radii) const {
    const Reach reach = grid.reach(place);
    return longer_side(reach.room.exact()) > radii * reach.radius;
}

bool Neighbours::any_travels() const {
    return std::ranges::any_of(std::views::iota(0U, static_cast<std::uint32_t>(grid.items().size())),
                               [&](std::uint32_t place) { return travels(place, moving_room); });
}

bool Neighbours::is_too_fast() const {
    const auto is_fast = [&](std::uint32_t place) { return travels(place, fast_room); };
    if (std::ranges::any_of(shares(), [&](const Share& it) { return std::ranges::any_of(it.pairs.crowded, is_fast); }))
        return true;
    const auto discs = static_cast<std::uint32_t>(grid.items().size());
    return pair_count_ > many_pairs * discs + few_pairs &&
           2 * std::ranges::count_if(std::views::iota(0U, discs), is_fast) > discs;
}

}  // namespace tautline::physics
