#include "server/physics/step/neighbours.hpp"

namespace tautline::physics {
namespace {

constexpr double fast_reach = 5;       // Radii across.
constexpr std::size_t many_pairs = 6;  // For each body.
constexpr std::size_t few_pairs = 200;

Box reach_of(const State& state, const Layout& layout, std::uint32_t body, double duration) {
    const Traits& traits = layout.traits[body];
    const Parabola path{state.motions[body].position, state.motions[body].velocity, traits.acceleration};
    return widened(room_of(path.box_until(duration), path, traits.radius, duration), traits.radius);
}

/// A slanting wall's box is mostly empty.
bool may_touch(const WallShape& wall, const Box& reach) {
    const Vec2 center = (reach.min + reach.max) / 2;
    return length_squared(wall.nearest_point(center) - center) <= length_squared(reach.max - center);
}

}  // namespace

void Neighbours::find(const State& state, const Layout& layout, double duration, Workers& workers) {
    const std::span<const std::uint32_t> discs = layout.awake_discs;
    entries_.resize(discs.size());
    workers.run_in_shares(discs.size(), [&](std::size_t, std::size_t first, std::size_t last) {
        for (std::size_t i = first; i < last; ++i)
            entries_[i] = {reach_of(state, layout, discs[i], duration), discs[i]};
    });
    grid.build(entries_);
    bodies.assign(grid.items().begin(), grid.items().end());
    bodies.insert(bodies.end(), layout.awake_points.begin(), layout.awake_points.end());

    pairs.clear();
    disturbed.clear();
    too_fast = false;
    dormant_.clear();
    grid.find_pairs_with(layout.dormant, dormant_);
    for (std::size_t i = 0; i < dormant_.firsts.size(); ++i) {
        const std::uint32_t body = dormant_.firsts.items()[i];
        const std::uint32_t thing = dormant_.seconds.items()[i];
        if ((thing & wall_bit) != 0) {
            if (!may_touch(layout.walls[thing & ~wall_bit], reach_of(state, layout, body, duration))) continue;
        } else if (state.naps[thing] != 0) {
            disturbed.push_back(state.naps[thing]);
        }
        pairs.push_back({body, thing | dormant_bit});
    }
    if (!disturbed.empty()) return;

    const std::size_t share_count = Workers::shares_of(discs.size());
    if (shares_.size() < share_count) shares_.resize(share_count);
    workers.run_in_shares(discs.size(), [&](std::size_t share, std::size_t first, std::size_t last) {
        shares_[share].found.clear();
        grid.find_like_pairs(static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(last), shares_[share].found);
    });
    grid.find_unlike_pairs(shares_[share_count - 1].found);
    const auto is_fast = [&](std::uint32_t body) {
        return longer_side(reach_of(state, layout, body, duration)) > fast_reach * layout.traits[body].radius;
    };
    for (const Share& share : std::span(shares_).first(share_count)) {
        const std::size_t start = pairs.size();
        pairs.resize(start + share.found.firsts.size());
        std::ranges::transform(share.found.firsts.items(), share.found.seconds.items(),
                               pairs.begin() + static_cast<std::ptrdiff_t>(start),
                               [](std::uint32_t a, std::uint32_t b) { return Pair{a, b}; });
        too_fast = too_fast || std::ranges::any_of(share.found.crowded, is_fast);
    }
    if (pairs.size() > many_pairs * discs.size() + few_pairs) {
        too_fast = too_fast || 2 * static_cast<std::size_t>(std::ranges::count_if(discs, is_fast)) > discs.size();
    }
}

}  // namespace tautline::physics
