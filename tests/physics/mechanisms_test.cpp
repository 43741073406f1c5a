// Rods, springs and driven bodies.
#include <algorithm>
#include <cmath>

#include <gtest/gtest.h>

#include "common/geometry/angle.hpp"
#include "tests/physics/laboratory.hpp"

namespace tautline::physics {
namespace {

RodId brace(World& world, BodyId a, BodyId b) {
    return world.add(Rod{a, b, length(world.body(b).position - world.body(a).position)});
}

Body driven(Vec2 position, double radius, const Drive& drive, double restitution = 0) {
    return {.position = position, .radius = radius, .fixed = true, .restitution = restitution, .drive = drive};
}

double fastest(const World& world) {
    double speed = 0;
    for (const Motion& motion : world.motions()) speed = std::max(speed, length(motion.velocity));
    return speed;
}

TEST(Angles, AgreeWithTheLibrary) {
    for (int step = -400; step <= 400; ++step) {
        const double angle = step * 0.0331;
        EXPECT_THAT(direction_at(angle), IsNear(polar(1, angle), 2e-15));
        EXPECT_NEAR(angle_between(polar(3, 1), polar(0.01, 1 + angle)), std::remainder(angle, 2 * pi), 5e-15);
    }
}

TEST(Rods, AnElasticBallThatStrikesADumbbellMeetsAllOfIt) {
    World world(weightless);
    const BodyId near = world.add(ball({0, 0}));
    const BodyId far = world.add(ball(polar(1, pi / 3)));
    brace(world, near, far);
    const BodyId struck = world.add(ball({-1, 0}, {3, 0}));
    run_for(world, 0.3);
    // Along the rod the blow meets 2 kg, and across it 1 kg.
    const double inverse_mass = 0.25 / 2 + 0.75;
    EXPECT_THAT(world.body(struck).velocity, IsNear({3 - 2 * 3 / (1 + inverse_mass), 0}, 1e-6));
    EXPECT_NEAR(world.kinetic_energy(), 4.5, 1e-5);
    EXPECT_THAT(world.momentum(), IsNear({3, 0}, exact));
}

TEST(Rods, ThreeBarsShareALoadAsBarsOfOneStockWould) {
    World world;
    const BodyId load = world.add(with_mass(10, ball({0, -1})));
    const RodId middle = brace(world, world.add(anchor({0, 0})), load);
    const RodId left = brace(world, world.add(anchor({-1, 0})), load);
    const RodId right = brace(world, world.add(anchor({1, 0})), load);
    run_for(world, 1);
    const double share = 10 * g / (1 + 2 * std::pow(std::cos(pi / 4), 3));
    EXPECT_NEAR(world.tension(middle), share, 1e-3 * share);
    EXPECT_NEAR(world.tension(left), share / 2, 1e-3 * share);
    EXPECT_NEAR(world.tension(right), share / 2, 1e-3 * share);
    EXPECT_TRUE(world.at_rest());
}

TEST(Rods, ACantileverWithRedundantBracesCarriesAHeavyLoad) {
    constexpr int bays = 8;
    World world;
    std::vector<BodyId> top{world.add(anchor({0, 1}))};
    std::vector<BodyId> bottom{world.add(anchor({0, 0}))};
    std::vector<RodId> root;
    for (int bay = 1; bay <= bays; ++bay) {
        top.push_back(world.add(with_mass(0.01, ball({1.0 * bay, 1}))));
        bottom.push_back(world.add(with_mass(0.01, ball({1.0 * bay, 0}))));
        for (const BodyId from : {top[bay - 1], bottom[bay - 1]}) {
            for (const BodyId to : {top[bay], bottom[bay]}) root.push_back(brace(world, from, to));
        }
        brace(world, top[bay], bottom[bay]);
    }
    const BodyId load = world.add(with_mass(100, ball({bays, -0.9})));
    world.add(String{bottom[bays], load, 1});
    run_for(world, 3);
    EXPECT_THAT(world.body(bottom[bays]).position, IsNear({bays, 0}, 2e-3));
    // The moment about the lower anchor, which the two rods from the upper one hold.
    const double moment = g * (100 * bays + 0.01 * bays * (bays + 1));
    EXPECT_NEAR(world.tension(root[0]) + world.tension(root[1]) / std::sqrt(2), moment, 5e-3 * moment);
    EXPECT_TRUE(world.at_rest());
}

TEST(Rods, AChainOfThemKeepsItsEnergy) {
    World world;
    BodyId last = world.add(anchor({0, 0}));
    for (int i = 1; i <= 3; ++i) {
        const BodyId next = world.add(Body{.position = {0.5 * i, 0}, .radius = 0});
        brace(world, std::exchange(last, next), next);
    }
    run_for(world, 20, [&] { ASSERT_NEAR(energy_of(world), 0, 0.005 * 3 * g); });
}

TEST(Springs, TwoCoupledWeightsBeat) {
    World world(weightless);
    const BodyId left = world.add(ball({1.1, 0}));
    const BodyId right = world.add(ball({2, 0}));
    const SpringId outer = world.add(Spring{world.add(anchor({0, 0})), left, 1, 16});
    world.add(Spring{left, right, 1, 4.5});
    world.add(Spring{right, world.add(anchor({3, 0})), 1, 16});
    EXPECT_NEAR(world.tension(outer), 1.6, exact);
    run_for(world, 10, [&] {
        ASSERT_NEAR(world.body(right).position.x, 2 + 0.05 * (std::cos(4 * world.time()) - std::cos(5 * world.time())),
                    2e-4);
        ASSERT_NEAR(energy_of(world), (16 + 4.5) * 0.01 / 2, 1e-6);
    });
}

TEST(Springs, KeepEnergyAndSpinAtAnyStiffness) {
    for (const double stiffness : {1.0, 1e3, 1e7, 1e10}) {
        World world(weightless);
        const BodyId bob = world.add(ball({1, 0}, {0.5, 2}));
        world.add(Spring{world.add(anchor({0, 0})), bob, 1, stiffness});
        run_for(world, 3);
        EXPECT_NEAR(energy_of(world), 2.125, 2e-3) << stiffness;
        EXPECT_NEAR(cross(world.body(bob).position, world.body(bob).velocity), 2, 2e-3) << stiffness;
    }
}

TEST(Springs, HeavyDampingCreepsWithoutRingingOrSleeping) {
    World world;
    const BodyId weight = world.add(ball({0, -1}, {0, -1}));
    world.add(Spring{world.add(anchor({0, 0})), weight, 1, 0, 1e6});
    run_for(world, 1.5);
    EXPECT_NEAR(world.body(weight).velocity.y, -g / 1e6, 1e-7);
}

TEST(Drives, HoldKapitzasPendulumUpOnlyIfFastEnough) {
    // It stands if (a w)^2 > 2 g l, which is from 14.1 Hz.
    for (const double frequency : {12.0, 17.0}) {
        World world;
        const BodyId pivot = world.add(driven({0, 0}, 0, {.frequency = frequency, .cosine = {0, 0.05}}));
        const BodyId bob = world.add(ball(polar(1, pi / 2 - 0.05)));
        brace(world, pivot, bob);
        double lowest = 1;
        run_for(world, 5, [&] { lowest = std::min(lowest, world.body(bob).position.y); });
        EXPECT_EQ(lowest > 0.8, frequency > 14.1) << lowest;
    }
}

TEST(Drives, SwingAPendulumOnAPlainStringAsTheTextbookSays) {
    World world;
    const double w = 2;
    const BodyId hook = world.add(driven({0, 0}, 0, {.frequency = w / (2 * pi), .sine = {1e-3, 0}}));
    const double swing = 1e-3 * g / (g - w * w);
    const BodyId bob = world.add(ball({0, -1}, {swing * w, 0}));
    world.add(String{hook, bob, 1});
    run_for(world, 5,
            [&] { ASSERT_NEAR(world.body(bob).position.x, swing * std::sin(w * world.time()), 0.01 * swing); });
}

TEST(Drives, AShakenTableThrowsABallOnceItFallsFasterThanGravity) {
    for (const double shake : {0.9, 1.2}) {
        World world;
        const double w = 2 * pi * 2;
        const BodyId table = world.add(driven({0, -100}, 100, {.frequency = 2, .cosine = {0, -shake * g / (w * w)}}));
        const BodyId rider = world.add(ball({0, 0.1}, {}, 0));
        double gap = 0;
        run_for(world, 2,
                [&] { gap = std::max(gap, world.body(rider).position.y - world.body(table).position.y - 100.1); });
        EXPECT_EQ(gap > 1e-3, shake > 1) << gap;
    }
}

TEST(Drives, CrushABallAgainstAWallCalmly) {
    for (const double aside : {0.0, 1e-9, 1e-3, 0.05}) {
        for (const double restitution : {0.0, 0.5, 1.0}) {
            World world(weightless);
            world.add(Wall{{1, -1e3}, {1, 1e3}});
            world.add(driven({0, 0}, 0.5, {.frequency = 0.5, .sine = {0.6, 0}}, restitution));
            const BodyId trapped = world.add(ball({0.8, aside}, {}, restitution));
            double top = 0;
            run_for(world, 4, [&] { top = std::max(top, fastest(world)); });
            EXPECT_LT(top, 30 * 0.6 * pi) << aside << ' ' << restitution;
            EXPECT_LT(world.body(trapped).position.x, 1) << aside << ' ' << restitution;
        }
    }
}

TEST(Drives, APaddleStirsAPileCalmlyEvenIfItCrushesIt) {
    for (const double depth : {0.3, 0.65}) {
        World world;
        for (const Wall& wall : {ground, Wall{{0, 0}, {0, 9}}, Wall{{2, 0}, {2, 9}}}) world.add(wall);
        for (int i = 0; i < 54; ++i) {
            Body grain = ball({0.12 + 0.21 * (i % 9) + 0.01 * (i / 9 % 2), 0.1 + 0.2 * std::floor(i / 9.0)}, {}, 0.2);
            grain.friction = 0.3;
            world.add(grain);
        }
        const Vec2 start{1, 1.6};
        const BodyId paddle =
            world.add(driven(start, 0.25, {.frequency = 0.5, .sine = {0.4, 0}, .cosine = {0, depth}}));
        double stirred = 0;
        double top = 0;
        run_for(world, 2, [&] {
            EXPECT_FALSE(world.inexact());
            top = std::max(top, fastest(world));
            stirred = std::max(stirred, world.kinetic_energy());
        });
        EXPECT_GT(stirred, 2);
        EXPECT_LT(top, 10 * depth * pi);
        EXPECT_THAT(world.body(paddle).position, IsNear(start, exact));
        for (const Motion& motion : world.motions())
            EXPECT_TRUE(motion.position.x > 0 && motion.position.x < 2 && motion.position.y > 0);
    }
}

TEST(Drives, WakeOnlyWhatIsNear) {
    World world;
    world.add(ground);
    world.add(driven({0, 0.1}, 0.1, {.frequency = 0.1, .sine = {2, 0}}));
    const BodyId near = world.add(ball({1.5, 0.1}, {}, 0));
    const BodyId far = world.add(ball({20, 0.1}));
    world.add(Zone{Circle{{1, 0}, 0.3}});
    EXPECT_TRUE(only<ZoneEntered>(record(world, 2)).empty());
    EXPECT_GT(world.body(near).position.x, 2);
    EXPECT_EQ(world.body(far).velocity, Vec2{});
    EXPECT_FALSE(world.at_rest());
}

}  // namespace
}  // namespace tautline::physics
