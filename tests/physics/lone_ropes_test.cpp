// Ropes that touch nothing are stepped several abreast, apart from all else. None of that may show.

#include <gtest/gtest.h>

#include "tests/physics/laboratory.hpp"

namespace tautline::physics {
namespace {

/// Beads 0.3 m apart, let go at `angle` from straight down. Returns the last.
BodyId add_rope(World& world, Vec2 top, int beads, double angle) {
    BodyId last = world.add(anchor(top));
    for (int i = 1; i <= beads; ++i) {
        const BodyId bead = world.add(with_mass(i, ball(top + polar(0.3 * i, angle - pi / 2))));
        world.add(String{last, bead, 0.3});
        last = bead;
    }
    return last;
}

TEST(LoneRopes, ARopeSwingsTheSameWhateverHangsFarAway) {
    World alone;
    const BodyId end = add_rope(alone, {0, 0}, 6, 0.7);
    World among_others;
    add_rope(among_others, {0, 0}, 6, 0.7);
    for (int i = 1; i <= 9; ++i) add_rope(among_others, {10.0 * i, 0}, i % 3 == 0 ? 4 : 6, 0.3 * i);
    run_for(alone, 3);
    run_for(among_others, 3);
    EXPECT_EQ(among_others.body(end), alone.body(end));
}

TEST(LoneRopes, AWatchedZoneChangesNothingAndIsEnteredOnTime) {
    constexpr double swing = 0.05;  // rad
    const auto pendulum = [&] {
        World world;
        hang(world, {0, 0}, ball(polar(2, swing - pi / 2)), 2);
        return world;
    };
    World plain = pendulum();
    World zoned = pendulum();
    zoned.add(Zone{Box{{-1, -3}, {0, 0}}});
    run_for(plain, 1);
    const auto entries = only<ZoneEntered>(record(zoned, 1));
    EXPECT_EQ(motions_of(zoned), motions_of(plain));
    ASSERT_EQ(entries.size(), 1U);
    EXPECT_NEAR(entries[0].time, pi / 2 * std::sqrt(2 / g) * (1 + swing * swing / 16), 1e-4);
}

/// A weightless bob whirls at 30 m/s, and so passes half a metre a tick. It meets what is put at (-2, 0) after half a
/// turn less `short_by` (rad).
template <class Obstacle>
void expect_a_hit(const Obstacle& obstacle, double short_by) {
    World world(weightless);
    hang(world, {0, 0}, ball({2, 0}, {0, 30}), 2);
    world.add(obstacle);
    const auto impacts = only<Impact>(record(world, 0.25));
    ASSERT_FALSE(impacts.empty());
    EXPECT_NEAR(impacts[0].time, (pi - short_by) * 2 / 30, 1e-4);
}

TEST(LoneRopes, AFastBobMeetsAWallAPegAndABall) {
    expect_a_hit(Wall{{-2.5, 0}, {-1.5, 0}}, std::asin(0.1 / 2));
    const double chord_angle = 2 * std::asin(0.11 / 4);
    expect_a_hit(Body{.position = {-2, 0}, .radius = 0.01, .fixed = true}, chord_angle);
    expect_a_hit(Body{.position = {-2, 0}, .radius = 0.01}, chord_angle);
}

TEST(LoneRopes, TwoBobsThatWouldPassWithinATickCollide) {
    World world(weightless);
    hang(world, {0, 0}, ball({0, 2}, {-30, 0}), 2);
    hang(world, {0, 0}, ball({0, -2}, {-30, 0}), 2);
    const auto impacts = only<Impact>(record(world, 0.15));
    ASSERT_EQ(impacts.size(), 1U);
    EXPECT_NEAR(impacts[0].time, (pi / 2 - std::asin(0.1 / 2)) * 2 / 30, 1e-4);
}

TEST(LoneRopes, AStringThatIsLetOutHasItsNewLengthAndBounceAtOnce) {
    World world;
    const Pendulum pendulum = hang(world, {0, 0}, ball({0, -1}), 1);
    hang(world, {5, 0}, ball({6, 0}), 1);
    run_for(world, 0.2);
    world.set(pendulum.cord, String{pendulum.pivot, pendulum.bob, 1.5, 0.5});
    run_for(world, 0.4);
    const double snap = std::sqrt(2 * 0.5 / g);  // s
    EXPECT_NEAR(world.body(pendulum.bob).velocity.y, 0.5 * g * snap - g * (0.4 - snap), 1e-9);
}

TEST(LoneRopes, APushAlongTheStringSlackensIt) {
    World world;
    const Pendulum pendulum = hang(world, {0, 0}, ball({0, -1}), 1);
    run_for(world, 0.2);
    world.apply_impulse(pendulum.bob, {0, 2});
    run_for(world, 0.2);
    EXPECT_THAT(world.body(pendulum.bob).position, IsNear({0, -1 + 2 * 0.2 - g * 0.2 * 0.2 / 2}, 1e-9));
    EXPECT_EQ(world.tension(pendulum.cord), 0);
}

}  // namespace
}  // namespace tautline::physics
