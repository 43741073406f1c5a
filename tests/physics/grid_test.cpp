// The grid against a search of every pair.

#include <random>
#include <set>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include "server/physics/geometry/box_grid.hpp"

namespace tautline::physics {
namespace {

using Entries = std::vector<BoxGrid::Entry>;
using Pairs = std::multiset<std::pair<std::uint32_t, std::uint32_t>>;

/// The seed also decides how many there are, how dense, how mixed in size, and whether some are far-flung.
Entries scattered(std::uint32_t seed) {
    std::mt19937 engine(seed);
    const auto share = [&] { return static_cast<double>(engine()) / 0x1p32; };
    const std::uint32_t count = 1 + engine() % (seed % 4 == 0 ? 12 : 700);
    const Vec2 field{5 + 40 * share(), 5 + 10 * share()};
    Entries entries;
    for (std::uint32_t item = 0; item < count; ++item) {
        const double radius = 0.1 * (seed % 3 == 0 ? std::pow(100, share() * share() - 0.5) : 0.5 + share());
        const double far = seed % 5 == 0 && item % 7 == 0 ? 1000.0 * (item % 3) : 0;
        const Vec2 corner{far + field.x * share(), field.y * share() - far};
        entries.push_back({Reach::of({corner, corner + Vec2{share(), share()} * radius}, radius), item});
    }
    return entries;
}

TEST(Grid, FindsEachOverlappingPairOnce) {
    for (std::uint32_t seed = 1; seed <= 60; ++seed) {
        const Entries entries = scattered(seed);
        Pairs expected;
        for (const BoxGrid::Entry& a : entries) {
            for (const BoxGrid::Entry& b : std::span(entries).first(a.item)) {
                if (overlap(a.reach, b.reach)) expected.emplace(b.item, a.item);
            }
        }
        BoxGrid grid;
        grid.build(entries);
        PairList list;
        grid.find_like_pairs(0, static_cast<std::uint32_t>(entries.size()), list);
        Pairs found;
        const auto take = [&](const PairList& batch) {
            batch.for_each([&](auto a, auto b) { found.insert(std::minmax(grid.items()[a], grid.items()[b])); });
            return true;
        };
        take(list);
        grid.find_unlike_pairs(list, take);
        EXPECT_EQ(found, expected) << "seed " << seed;
    }
}

TEST(Grid, FindsEachPairWithAnotherGridOnce) {
    for (std::uint32_t seed = 1; seed <= 40; ++seed) {
        const Entries ours = scattered(seed);
        const Entries theirs = scattered(seed + 101);
        Pairs expected;
        for (const BoxGrid::Entry& a : ours) {
            for (const BoxGrid::Entry& b : theirs) {
                if (overlap(a.reach, b.reach)) expected.emplace(a.item, b.item);
            }
        }
        BoxGrid grid;
        BoxGrid other;
        grid.build(ours);
        other.build(theirs, seed % 2 == 0 ? 0.6 : 0);
        PairList list;
        Pairs found;
        grid.find_pairs_with(other, list, [&](const PairList& batch) {
            batch.for_each([&](auto a, auto b) { found.emplace(grid.items()[a], other.items()[b]); });
            return true;
        });
        EXPECT_EQ(found, expected) << "seed " << seed;
    }
}

TEST(Grid, ReachesHaveRoundCorners) {
    const auto disc_at = [](Vec2 center) { return Reach::of({center, center}, 1); };
    EXPECT_TRUE(overlap(disc_at({0, 0}), disc_at({2, 0})));
    EXPECT_TRUE(overlap(disc_at({0, 0}), disc_at({1.2, 1.6})));
    EXPECT_FALSE(overlap(disc_at({0, 0}), disc_at({1.5, 1.5})));
}

}  // namespace
}  // namespace tautline::physics
