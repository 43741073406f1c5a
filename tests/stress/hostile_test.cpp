// Hostile scenes stay within their memory and their walls, give the same bits, and spare what is far from them.
// Their time is measured by `./dev bench hostile`.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <new>
#include <string>

#include <gtest/gtest.h>

#include "server/physics/workers.hpp"
#include "tests/stress/building.hpp"
#include "tests/stress/crowds.hpp"
#include "tests/stress/heap.hpp"
#include "tests/stress/hostile.hpp"

namespace tautline::stress {
namespace {

World hostile(std::string_view name, int size) {
    return std::ranges::find(hostile_scenes(), name, &HostileScene::name)->build(size);
}

/// J: what the bodies have, and could gain by falling across the box.
double most_energy(const World& world) {
    constexpr double diagonal = 19;  // m
    double energy = world.kinetic_energy();
    for (const BodyId id : world.body_ids()) {
        const Body body = world.body(id);
        energy += length(world.settings().gravity * body.mass + body.force) * diagonal;
    }
    return energy;
}

void expect_contained(World& world, int ticks) {
    const std::size_t bodies = world.count<BodyId>();
    const double energy = most_energy(world);
    for (int tick = 0; tick < ticks; ++tick) world.step();
    EXPECT_EQ(world.count<BodyId>(), bodies) << "a body went through a wall, or is not finite";
    EXPECT_LE(world.kinetic_energy(), 1.01 * energy);
}

class Hostile : public testing::TestWithParam<std::size_t> {};

TEST_P(Hostile, StaysWithinItsWallsItsEnergyAndFourKilobytesAPart) {
    const HostileScene& scene = hostile_scenes()[GetParam()];
    const std::size_t before = heap().mark();
    World world = scene.build(std::min(scene.size, 2000));
    expect_contained(world, 3);
    EXPECT_LE(heap().peak - before, 4096 * std::max<std::size_t>(count_parts(world), 1000));
}

INSTANTIATE_TEST_SUITE_P(Named, Hostile, testing::Range<std::size_t>(0, hostile_scenes().size()),
                         [](const auto& scene) { return std::string(hostile_scenes()[scene.param].name); });

TEST(RandomHostileScenes, GiveTheSameBitsOnThreadsWithEventsAndAfterARestore) {
    int inexact = 0;
    for (std::uint32_t seed = 1; seed <= 8; ++seed) {
        SCOPED_TRACE(seed);
        World plain = random_hostile_scene(seed, 2400);
        World other = random_hostile_scene(seed, 2400);
        expect_contained(plain, 3);
        for (int tick = 0; tick < 3; ++tick) {
            other = World(other.save());
            other.set_threads(3);
            other.report_events(true);
            other.step();
        }
        EXPECT_TRUE(std::ranges::equal(plain.motions(), other.motions()));
        EXPECT_EQ(plain.save().solver, other.save().solver);
        inexact += plain.inexact() ? 1 : 0;
    }
    EXPECT_GE(inexact, 4) << "too few of the scenes run out of a budget";
}

TEST(ARoughFrame, StillMovesABallFarFromTheTroubleOnItsParabola) {
    for (const double speed : {0.0, 1e4}) {
        World world;
        const BodyId ball = world.add(Body{.position = {1e5, 0}, .velocity = {3, 0}});
        Dice dice;
        for (int i = 0; i < 1000; ++i) world.add(Body{.velocity = polar(speed, dice.between(0, turn)), .radius = 20});
        world.step();
        ASSERT_TRUE(world.inexact());
        EXPECT_NEAR(world.body(ball).position.x, 1e5 + 3 * world.time(), 1e-9);
        EXPECT_NEAR(world.body(ball).position.y, -9.81 * world.time() * world.time() / 2, 1e-12);
    }
}

TEST(ARoughFrame, SlowsAFastGasDownRatherThanTakeItsEnergy) {
    World world = hostile("push_in_a_gas", 1500);
    const double energy = world.kinetic_energy();
    for (int tick = 0; tick < 3; ++tick) {
        world.step();
        EXPECT_TRUE(world.inexact());
    }
    EXPECT_NEAR(world.kinetic_energy() / energy, 1, 0.01);
}

TEST(ARoughFrame, GivesWayToExactOnesWhenTheTroubleIsGone) {
    World world = hostile("giant_ball", 1500);
    world.step();
    ASSERT_TRUE(world.inexact());
    world.remove(world.body_ids().back());
    for (int tick = 0; tick < 10; ++tick) world.step();
    EXPECT_FALSE(world.inexact());
}

TEST(Inexact, IsSetWhenAnElasticBallRunsOutOfBounces) {
    // At 10 km/s with 1 mm of play, it meets a wall 170,000 times in a tick.
    World world(Settings{.gravity = {}});
    for (const double x : {-0.1005, 0.1005}) world.add(Wall{{x, -1}, {x, 1}});
    world.add(Body{.velocity = {1e4, 0}, .radius = 0.1, .restitution = 1});
    world.step();
    EXPECT_TRUE(world.inexact());
}

TEST(Inexact, IsNotSetForCrowds) {
    for (const Crowd& crowd : crowds) {
        World world = crowd.build(2400);
        world.report_events(true);
        for (int tick = 0; tick < 120; ++tick) {
            world.step();
            ASSERT_FALSE(world.inexact()) << crowd.name << " in tick " << tick;
        }
    }
}

TEST(Events, AreLimitedAndSayWhenSomeWereLeftOut) {
    // Each of 1,000 bodies enters each of 1,000 zones: at once when those are added, or else in the first tick.
    for (const double x : {0.0, -1.5}) {
        World world(Settings{.gravity = {}});
        world.report_events(true);
        for (int i = 0; i < 1000; ++i) world.add(Body{.position = {x, 0}, .velocity = {60, 0}, .radius = 0});
        for (int i = 0; i < 1000; ++i) world.add(physics::Zone{physics::Circle{{}, 1.2}});
        world.step();
        EXPECT_TRUE(world.inexact());
        EXPECT_GE(world.events().size(), 1000U);
        EXPECT_LE(world.events().size(), 17U * 2000);
    }
}

TEST(AStepWithoutMemory, ThrowsAndLeavesTheWorkersFitForAnother) {
    physics::Workers workers;
    int failures = 0;
    for (long allowed = 0, done = 0; done == 0; allowed += 1 + allowed / 8) {
        World world = tied_pile(2200, 10);
        workers.set_count(3);
        heap().refused_from = heap().allocations + allowed;
        try {
            world.step({.workers = &workers});
            done = 1;
        } catch (const std::bad_alloc&) {
            ++failures;
        }
        heap().refused_from = -1;
    }
    EXPECT_GT(failures, 10);
}

TEST(Workers, CarryOnAloneWhenThreadsAreRefused) {
    physics::Workers workers;
    workers.set_count(3);
    int done = 0;
    heap().refused_from = 0;
    workers.run(10, [&](std::size_t, std::size_t) { ++done; });
    heap().refused_from = -1;
    EXPECT_EQ(done, 10);
    EXPECT_EQ(workers.count(), 1U);
}

}  // namespace
}  // namespace tautline::stress
