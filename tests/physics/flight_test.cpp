// A crowd that is all in free flight is stepped without islands, and a large one in strips. None of that may show.

#include <algorithm>
#include <random>
#include <tuple>
#include <vector>

#include <gtest/gtest.h>

#include "tests/physics/laboratory.hpp"

namespace tautline::physics {
namespace {

constexpr double spacing = 0.5;  // m

/// Balls that drift side by side far from the y axis, and make the world large enough to be cut at about y = 0.
void add_bystanders(World& world) {
    for (int row = -50; row < 50; ++row) {
        for (int column = 0; column < 50; ++column) world.add(ball(Vec2{10.0 + column, row + 0.5} * spacing, {1, 0}));
    }
}

/// Unlike discs in a box with a round end, among pegs, short walls and a zone.
World mixed_gas(unsigned seed) {
    std::mt19937 engine(seed);
    const auto between = [&](double low, double high) { return low + (high - low) * engine() / 0x1p32; };
    const int columns = seed % 2 == 0 ? 40 : 130;
    const int rows = 5200 / columns;
    const Vec2 size = Vec2{1.0 * columns, 1.0 * rows} * spacing;
    World world(Settings{.gravity = seed % 3 == 0 ? Vec2{} : polar(g, seed)});
    world.add(Wall{{0, 0}, {size.x, 0}});
    world.add(Wall{{size.x, 0}, size});
    world.add(Wall{size, {0, size.y}});
    world.add(Wall{.a = {0, size.y}, .b = {0, 0}, .through = Vec2{-0.05, size.y / 2}});
    world.add(Zone{Circle{size / 2, 5}});
    for (int i = 0; i < columns * rows; ++i) {
        const int row = i / columns;
        const Vec2 place = Vec2{i % columns + 0.5, row + 0.5} * spacing;
        Body disc{.position = place,
                  .velocity = polar(i % 500 == 0 ? 60 : between(1, 6), between(0, 2 * pi)),
                  .radius = i % 300 == 0 ? 0.2 : between(0.05, 0.12),
                  .mass = between(0.5, 3),
                  .restitution = between(0.8, 1),
                  .friction = between(0, 0.3)};
        if (i % 7 == 0) disc.force = polar(20, i);
        if (i % 11 == 0) disc.passes = {0};
        if (i % 41 == 0) {
            world.add(Wall{place - polar(0.1, i), place + polar(0.1, i)});
        } else {
            world.add(i % 43 == 0 ? Body{.position = place, .radius = 0.1, .fixed = true, .restitution = 1} : disc);
        }
    }
    return world;
}

void expect_alike(const std::vector<Event>& events, const std::vector<Event>& expected) {
    const auto impacts_in = [](const std::vector<Event>& all) {
        std::vector<Timed<Impact>> impacts = only<Impact>(all);
        std::ranges::stable_sort(impacts, {}, [](const Impact& impact) { return std::tie(impact.body, impact.other); });
        return impacts;
    };
    const auto found = impacts_in(events);
    const auto wanted = impacts_in(expected);
    ASSERT_EQ(found.size(), wanted.size());
    ASSERT_GT(found.size(), 1000U);
    for (std::size_t i = 0; i < found.size(); ++i) {
        ASSERT_TRUE(found[i].body == wanted[i].body && found[i].other == wanted[i].other);
        ASSERT_NEAR(found[i].time, wanted[i].time, 1e-7);
        ASSERT_NEAR(found[i].impulse, wanted[i].impulse, 1e-5);
        ASSERT_LT(length(found[i].point - wanted[i].point) + length(found[i].normal - wanted[i].normal), 1e-5);
    }
    const auto entries = only<ZoneEntered>(events);
    const auto wanted_entries = only<ZoneEntered>(expected);
    ASSERT_EQ(entries.size(), wanted_entries.size());
    for (std::size_t i = 0; i < entries.size(); ++i) ASSERT_NEAR(entries[i].time, wanted_entries[i].time, 1e-7);
}

TEST(Flight, AGasMovesTheSameWhateverDriftsFarAway) {
    for (unsigned seed = 0; seed < 3; ++seed) {
        SCOPED_TRACE(seed);
        World alone = mixed_gas(seed);
        World as_an_island = mixed_gas(seed);
        as_an_island.add(Body{.position = {-1000, 0}, .radius = 0});
        expect_alike(record(alone, 0.1), record(as_an_island, 0.1));
        for (const BodyId id : alone.body_ids())
            ASSERT_LT(length(alone.body(id).position - as_an_island.body(id).position), 1e-6);
    }
}

TEST(Flight, ABlowRunsDownALongRowInOneTick) {
    constexpr int balls = 60;
    constexpr double gap = 1e-4;  // m
    World world(weightless);
    add_bystanders(world);
    std::vector<BodyId> row;
    row.reserve(balls);
    for (int i = 0; i < balls; ++i)
        row.push_back(world.add(ball({0, (i - balls / 2.0) * (0.2 + gap)}, {0, i == 0 ? 1.0 : 0})));
    const Vec2 last_start = world.body(row.back()).position;
    EXPECT_EQ(only<Impact>(record(world, tick_length)).size(), balls - 1U);
    for (int i = 0; i < balls; ++i)
        EXPECT_THAT(world.body(row[i]).velocity, IsNear({0, i == balls - 1 ? 1.0 : 0}, exact));
    EXPECT_THAT(world.body(row.back()).position, IsNear(last_start + Vec2{0, tick_length - (balls - 1) * gap}, exact));
}

TEST(Flight, ABulletStrikesABallAcrossTheWorld) {
    World world(weightless);
    add_bystanders(world);
    const BodyId bullet = world.add(ball({0, -20}, {0, 3000}));
    const BodyId target = world.add(ball({0, 20.2}));
    world.step();
    EXPECT_THAT(world.body(bullet).position, IsNear({0, 20}, exact));
    EXPECT_THAT(world.body(target).position, IsNear({0, 30.2}, exact));
}

TEST(Flight, ImpactsAtOneInstantAreSolvedTogether) {
    World world(weightless);
    add_bystanders(world);
    const BodyId cue = world.add(ball({-0.5, 0}, {1, 0}));
    const BodyId upper = world.add(ball(polar(0.2, pi / 6)));
    const BodyId lower = world.add(ball(polar(0.2, -pi / 6)));
    run_for(world, 0.6);
    EXPECT_THAT(world.body(cue).velocity, IsNear({-0.2, 0}, exact));
    EXPECT_THAT(world.body(upper).velocity, IsNear(polar(0.4 * std::sqrt(3), pi / 6), exact));
    EXPECT_THAT(world.body(lower).velocity, IsNear(polar(0.4 * std::sqrt(3), -pi / 6), exact));
}

TEST(Flight, ASleeperThatIsStruckWakes) {
    World world(weightless);
    const BodyId sleeper = world.add(ball({0, 0}));
    run_for(world, 1);
    ASSERT_TRUE(world.at_rest());
    add_bystanders(world);
    const BodyId cue = world.add(ball({-1.2, 0}, {10, 0}));
    run_for(world, 0.2);
    EXPECT_THAT(world.body(cue).position, IsNear({-0.2, 0}, exact));
    EXPECT_THAT(world.body(sleeper).position, IsNear({1, 0}, exact));
}

TEST(Flight, ADeadBallStaysOnTheFloor) {
    World world;
    add_bystanders(world);
    world.add(Wall{{-1, 0}, {1, 0}});
    const BodyId dead = world.add(ball({0, 0.2}, {}, 0));
    run_for(world, 0.3);
    EXPECT_THAT(world.body(dead).position, IsNear({0, 0.1}, 1e-6));
}

}  // namespace
}  // namespace tautline::physics
