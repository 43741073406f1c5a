// How the search leaves out discs whose groups pass through each other.

#include <array>
#include <utility>

#include "server/physics/step/neighbours.hpp"

namespace tautline::physics {

void Neighbours::drop_passing_pairs(const State& state) {
    pair_count_ = other_pairs.size();
    for (Share& share : shares_.all()) {
        spend(8 * share.pairs.size());
        const std::span<std::uint32_t> firsts = share.pairs.firsts.items();
        const std::span<std::uint32_t> seconds = share.pairs.seconds.items();
        std::size_t kept = 0;
        for (std::size_t i = 0; i < firsts.size(); ++i) {
            if (!state.groups_meet(bodies[firsts[i]], bodies[seconds[i]])) continue;
            firsts[kept] = firsts[i];
            seconds[kept++] = seconds[i];
        }
        share.pairs.firsts.resize(kept);
        share.pairs.seconds.resize(kept);
        pair_count_ += kept;
    }
}

/// Discs that pass through each other may well share a spot, where the usual search would stop at a few of them and
/// miss one that they do meet. Here each pair is found by just one of its discs: that of the group with fewer members.
/// So a crowd whose group passes itself does not search at all.
void Neighbours::find_by_group(const State& state, const Limits& limits) {
    const auto discs = static_cast<std::uint32_t>(grid.items().size());
    const auto body_at = [&](std::uint32_t place) -> const Body& { return state.bodies.parts[bodies[place]]; };
    std::array<std::uint32_t, Groups::count> members{};
    for (std::uint32_t place = 0; place < discs; ++place) ++members.at(body_at(place).group);
    const auto rank_of = [&](std::size_t group) { return std::pair(members.at(group), group); };
    std::array<Groups, Groups::count> sought;  // By the members of each group.
    for (std::size_t group = 0; group < Groups::count; ++group) {
        for (std::size_t other = 0; other < Groups::count; ++other) {
            if (rank_of(other) >= rank_of(group)) sought.at(group) |= {other};
        }
    }

    spend(2'000 + 16 * std::uint64_t{discs});
    shares_.resize(1);
    Share& share = shares_[0];
    share.first = 0;
    share.last = discs;
    share.pairs.clear();
    for (std::uint32_t place = 0; place < discs && other_pairs.size() + share.pairs.size() <= limits.pairs; ++place) {
        const Body& body = body_at(place);
        if (body.passes.includes(sought.at(body.group))) continue;
        near_.clear();
        grid.query(grid.reach(place), near_);
        for (const std::uint32_t other : near_.items()) {
            const std::size_t group = body_at(other).group;
            const bool is_ours = group == body.group ? other > place : sought.at(body.group).contains(group);
            if (!is_ours || !groups_meet(body, body_at(other))) continue;
            share.pairs.firsts.push_back_if(true, place);
            share.pairs.seconds.push_back_if(true, other);
        }
    }
    pair_count_ = other_pairs.size() + share.pairs.size();
}

}  // namespace tautline::physics
