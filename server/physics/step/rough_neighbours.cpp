// The search of a rough frame, whose cost is in proportion to the world's parts however they lie.

#include <algorithm>

#include "server/physics/step/neighbours.hpp"

namespace tautline::physics {
namespace {

constexpr std::size_t max_like = 3;  // See PairLimits, as for the next.
constexpr std::size_t max_read = 200;
constexpr std::size_t max_larger = 2;          // Discs of a larger size that one is paired with.
constexpr std::int64_t max_larger_work = 300;  // In finding them.
constexpr std::uint32_t hub = 32;              // Pairs of one disc, past which each takes a block of rows to itself.
constexpr std::uint32_t crowd = 12;            // Pairs of one disc.

}  // namespace

void Neighbours::find_roughly(const State& state, const Layout& layout, double duration, const Limits& limits) {
    build_grid(state, layout, duration, nullptr);
    const auto discs = static_cast<std::uint32_t>(grid.items().size());
    strains.assign(bodies.size(), Strain::none);
    other_pairs.clear();
    disturbed.clear();

    pair_counts_.assign(discs, 0);
    find_dormant_roughly(state, layout, limits);
    find_unlike_roughly(state, layout, limits);

    shares_.resize(1);
    Share& share = shares_[0];
    share.first = 0;
    share.last = discs;
    for (std::size_t of_one = max_like; of_one > 0; --of_one) {
        share.pairs.clear();
        grid.find_like_pairs(0, discs, share.pairs, {.of_one = of_one, .read = max_read, .by_line = true});
        pair_count_ = share.pairs.size() + other_pairs.size();
        if (pair_count_ <= limits.rough_pairs) break;
    }
    if (layout.has_passes) drop_passing_pairs(state);
    share.pairs.for_each([&](std::uint32_t a, std::uint32_t b) { count_pair(a, b); });
    for (const std::uint32_t place : share.pairs.crowded) note_crowded(place);
}

void Neighbours::note_crowded(std::uint32_t place) { strains[place] = std::max(strains[place], Strain::crowded); }

void Neighbours::count_pair(std::uint32_t a, std::uint32_t b) {
    for (const std::uint32_t place : {a, b}) {
        if (++pair_counts_[place] > crowd) note_crowded(place);
    }
}

void Neighbours::find_unlike_roughly(const State& state, const Layout& layout, const Limits& limits) {
    std::size_t hub_pairs = 0;
    for (std::uint32_t place = 0; place < grid.items().size(); ++place) {
        abandon_if_stopped();
        near_.clear();
        if (grid.query_larger(place, near_, max_larger_work) >= max_larger_work || near_.size() > max_larger)
            note_crowded(place);
        for (const std::uint32_t other : near_.items().first(std::min(near_.size(), max_larger))) {
            if (!layout.meet(state, bodies[place], bodies[other])) continue;
            if (pair_counts_[other] > hub && ++hub_pairs > limits.rough_hub_pairs) {
                note_crowded(place);
                continue;
            }
            other_pairs.add({place, other});
            count_pair(place, other);
        }
    }
}

void Neighbours::find_dormant_roughly(const State& state, const Layout& layout, const Limits& limits) {
    const std::size_t discs = grid.items().size();
    Rations work(limits.rough_search_work, discs);
    Rations pairs(limits.rough_dormant_pairs, discs);
    for (std::uint32_t place = 0; place < discs; ++place) {
        abandon_if_stopped();
        const Reach reach = grid.reach(place);
        const auto most_work = static_cast<std::int64_t>(work.offer(1));
        near_.clear();
        const std::int64_t done = layout.dormant.query(reach, near_, most_work);
        work.take(1, static_cast<std::uint64_t>(done));

        const std::size_t known = other_pairs.size();
        for (const std::uint32_t found : near_.items()) {
            const std::uint32_t thing = layout.dormant.items()[found];
            if (!layout.meet(state, bodies[place], thing)) continue;
            if ((thing & wall_bit) == 0 && state.naps[thing] != 0) {
                if (disturbed.size() < limits.pairs) note_disturbed(state.naps[thing]);
            } else if ((thing & wall_bit) == 0 || layout.walls.may_touch(thing, reach)) {
                other_pairs.add({place, thing | dormant_bit});
            }
        }
        if (done >= most_work || other_pairs.size() - known > pairs.offer(1)) {
            strains[place] = Strain::blind;
            other_pairs.resize(known);
        }
        pairs.take(1, other_pairs.size() - known);
    }
}

}  // namespace tautline::physics
