#include <algorithm>
#include <vector>

#include <gtest/gtest.h>

#include "tests/physics/laboratory.hpp"
#include "tests/stress/crowds.hpp"

namespace tautline::physics {
namespace {

TEST(LargePile, SleepsAndWakesAtTheGentlestTouch) {
    World world = stress::settling_pile(2400, 12);
    while (!world.at_rest() && world.time() < 60) world.step();
    ASSERT_TRUE(world.at_rest());
    const std::vector<Motion> settled = motions_of(world);
    run_for(world, 1);
    ASSERT_TRUE(motions_of(world) == settled);

    // Nothing lies on the highest disc. A balloon that can just carry it drifts up until their string is taut.
    const auto height_of = [&](BodyId id) { return world.body(id).position.y; };
    const BodyId top = *std::ranges::max_element(world.body_ids(), {}, height_of);
    const Body sleeper = world.body(top);
    constexpr double speed = 1e-3;  // m/s
    constexpr double mass = 1e6;    // kg, so that the disc's weight hardly slows it.
    const BodyId balloon = world.add(Body{.position = sleeper.position + Vec2{0, 0.5},
                                          .velocity = {0, speed},
                                          .radius = 0,
                                          .mass = mass,
                                          .force = {0, (mass + sleeper.mass) * g}});
    world.add(String{balloon, top, 0.5 + 2 * speed});
    run_for(world, 1.5);
    EXPECT_NEAR(height_of(top), sleeper.position.y, 1e-4) << "the string is still slack";
    run_for(world, 2.5);
    const double rise = height_of(balloon) - sleeper.position.y - 0.5 - 2 * speed;
    ASSERT_GT(rise, speed);
    EXPECT_NEAR(height_of(top) - sleeper.position.y, rise, 1e-4);
}

TEST(LargePile, OfTooManyContactsToConvergeNeitherGainsEnergyNorSinks) {
    World world = stress::settling_pile(6000, 30);
    const double energy = energy_of(world);
    run_for(world, 4, [&] { ASSERT_LE(energy_of(world), 1.001 * energy); });
    std::vector<Body> discs;
    for (const BodyId id : world.body_ids()) discs.push_back(world.body(id));
    ASSERT_EQ(discs.size(), 6000U);
    std::ranges::sort(discs, {}, [](const Body& disc) { return disc.position.x; });
    double deepest = 0;  // Radii.
    for (auto a = discs.begin(); a != discs.end(); ++a) {
        for (auto b = a + 1; b != discs.end() && b->position.x - a->position.x < 0.25; ++b) {
            const double overlap = a->radius + b->radius - length(b->position - a->position);
            deepest = std::max(deepest, overlap / std::min(a->radius, b->radius));
        }
    }
    EXPECT_LT(deepest, 0.03);
}

}  // namespace
}  // namespace tautline::physics
