// Weak forces, slow swings, light ropes and a cloth's hold, none of which the step's shortcuts may swallow.

#include "tests/physics/laboratory.hpp"

namespace tautline::physics {
namespace {

using SmallEffects = AtATickRate;

constexpr double cloth = 3;  // m/s^2

/// Touching pucks of 1 kg in a slanting row, the first of which is pushed along it. Returns the last.
BodyId add_pucks(World& world, int count, double force) {
    BodyId last{};
    for (int i = 0; i < count; ++i) {
        last = world.add(Body{.position = polar(0.2 * i, 0.5),
                              .radius = 0.1,
                              .deceleration = cloth,
                              .force = polar(i == 0 ? force : 0, 0.5)});
    }
    return last;
}

TEST_P(SmallEffects, AClothHoldsPucksThatArePushedTogether) {
    for (const int count : {2, 3, 12}) {
        World world(floating.settings());
        const BodyId last = add_pucks(world, count, 0.98 * cloth * count);
        const std::vector<Motion> start = motions_of(world);
        run_for(world, 2);
        EXPECT_TRUE(world.at_rest()) << count;
        EXPECT_THAT(world.motions().front().position, IsNear(start.front().position, 1e-5)) << count;
        EXPECT_THAT(world.body(last).position, IsNear(start.back().position, 1e-5)) << count;
    }
}

TEST_P(SmallEffects, PucksSlideOnceThePushIsTooMuchForTheCloth) {
    const BodyId last = add_pucks(floating, 3, 3 * (cloth + 0.1));
    run_for(floating, 1);
    EXPECT_THAT(floating.body(last).velocity, IsNear(polar(0.1, 0.5), 1e-4));
}

TEST_P(SmallEffects, AClothHoldsPucksThatAreTiedTogether) {
    const BodyId heavy = floating.add(Body{.radius = 0.1, .mass = 100, .deceleration = cloth});
    const BodyId light =
        floating.add(Body{.position = {1, 0}, .radius = 0.1, .deceleration = cloth, .force = {290, 0}});
    const StringId cord = floating.add(String{heavy, light, 1});
    run_for(floating, 2);
    EXPECT_TRUE(floating.at_rest());
    EXPECT_THAT(floating.body(heavy).position, IsNear({}, 1e-5));
    EXPECT_NEAR(floating.tension(cord), 290, cloth + 1e-3);
}

TEST_P(SmallEffects, NothingSleepsWhileAWeakForceChangesItsSpeed) {
    constexpr double acceleration = 1e-4;  // m/s^2
    for (const auto& [count, speed] : {std::pair(2, 0.0), {2, -2 * acceleration}, {30, 0.0}}) {
        World world(falling.settings());
        world.add(ground);
        Body pushed = ball({0, 0.1}, {speed, 0});
        pushed.force = {count * acceleration, 0};
        world.add(pushed);
        for (int i = 1; i < count; ++i) world.add(ball({0.2 * i, 0.1}, {speed, 0}));
        run_for(world, 5);
        EXPECT_NEAR(world.momentum().x / count, speed + 5 * acceleration, 0.01 * acceleration) << count;
    }
}

TEST_P(SmallEffects, ALongPendulumSwingsOnFromItsTurningPoint) {
    constexpr double span = 67;     // m
    constexpr double aside = 2e-3;  // m
    const Body bob{.position = {aside, -std::sqrt(span * span - aside * aside)}, .radius = 0.5};
    const BodyId id = hang(falling, {0, 0}, bob, span).bob;
    run_for(falling, 20);
    EXPECT_NEAR(falling.body(id).position.x / aside, std::cos(20 * std::sqrt(g / span)), 0.01);
}

// The speed falls as exp(-t / 2) from 0.3 m/s, and is under the limit of 1e-4 m/s after 16 s.
TEST_P(SmallEffects, ADampedPendulumStillFallsAsleep) {
    Body bob = ball({0, -1}, {0.3, 0});
    bob.drag = 1;
    hang(falling, {0, 0}, bob, 1);
    run_for(falling, 18);
    EXPECT_TRUE(falling.at_rest());
}

INSTANTIATE_TEST_SUITE_P(TicksASecond, SmallEffects, testing::Values(1, 60, 240), testing::PrintToStringParamName());

TEST(LightRope, TakesLittleOfASwingWhenItMeetsAPeg) {
    constexpr int beads = 41;
    for (const double bead_mass : {1e-4, 1e-5}) {
        World world;
        const Vec2 start = polar(1, -pi / 2 - 0.85);
        BodyId previous = world.add(anchor({0, 0}));
        for (int i = 1; i <= beads; ++i) {
            const BodyId bead =
                world.add(Body{.position = start * i / beads, .radius = 0.01, .mass = i == beads ? 1 : bead_mass});
            world.add(String{previous, bead, 1.0 / beads});
            previous = bead;
        }
        world.add(Body{.position = {0.03, -0.5}, .radius = 0.02, .fixed = true});
        const double energy = energy_of(world);
        run_for(world, 4);
        EXPECT_NEAR((energy - energy_of(world)) / (g * (1 + start.y)), 0, 0.05) << bead_mass;
    }
}

}  // namespace
}  // namespace tautline::physics
