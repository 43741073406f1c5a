#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "tests/physics/laboratory.hpp"
#include "tests/stress/scenes.hpp"

namespace tautline::stress {
namespace {

using physics::Body;
using physics::World;

std::vector<Body> bodies_of(const World& world) {
    std::vector<Body> bodies;
    for (const BodyId id : world.body_ids()) bodies.push_back(world.body(id));
    return bodies;
}

/// As a share of the smaller radius.
double deepest_overlap(const World& world) {
    const std::vector<Body> bodies = bodies_of(world);
    double deepest = 0;
    for (auto a = bodies.begin(); a != bodies.end(); ++a) {
        for (auto b = bodies.begin(); b != a; ++b) {
            const double smaller = std::min(a->radius, b->radius);
            if (smaller > 0)
                deepest = std::max(deepest, (a->radius + b->radius - length(a->position - b->position)) / smaller);
        }
    }
    return deepest;
}

double greatest_stretch(const World& world) {
    double greatest = 0;
    for (const StringId id : world.string_ids()) {
        const physics::String string = world.string(id);
        greatest = std::max(greatest,
                            length(world.body(string.a).position - world.body(string.b).position) / string.length - 1);
    }
    return greatest;
}

double top_speed(const World& world) {
    double top = 0;
    for (const Body& body : bodies_of(world)) top = std::max(top, length(body.velocity));
    return top;
}

/// The worst that was seen while a world ran for some seconds.
struct Record {
    double stretch = 0;
    double overlap = 0;
    double energy_gain = 0;  ///< Over the start, as a share of the peak kinetic energy.
    std::size_t lost = 0;
    bool inexact = false;

    Record(World& world, int seconds) {
        const double first_energy = energy_of(world);
        const std::size_t count = world.body_ids().size();
        double gain = 0;
        double peak = 1e-12;
        for (int tick = 1; tick <= seconds * 60; ++tick) {
            world.step();
            inexact = inexact || world.inexact();
            stretch = std::max(stretch, greatest_stretch(world));
            if (tick % 30 == 0) overlap = std::max(overlap, deepest_overlap(world));
            gain = std::max(gain, energy_of(world) - first_energy);
            peak = std::max(peak, world.kinetic_energy());
        }
        energy_gain = gain / peak;
        lost = count - world.body_ids().size();
    }
};

class OrdinaryScene : public testing::TestWithParam<std::size_t> {};

TEST_P(OrdinaryScene, NeitherStretchesNorSinksNorGains) {
    World world = ordinary_scenes()[GetParam()].build();
    const Record record(world, 8);
    EXPECT_LT(record.stretch, 0.01);
    EXPECT_LT(record.overlap, 0.03);
    EXPECT_LT(record.energy_gain, 5e-3);
    EXPECT_EQ(record.lost, 0);
    EXPECT_FALSE(record.inexact);
}

INSTANTIATE_TEST_SUITE_P(Stress, OrdinaryScene, testing::Range<std::size_t>(0, ordinary_scenes().size()),
                         [](const auto& scene) { return std::string(ordinary_scenes()[scene.param].name); });

TEST(Stress, AHammockHoldsTheBallThatItCaught) {
    World world = hammock();
    const Record record(world, 8);
    // Half of the rope is 3.225 m over a half span of 3 m, so no part of it hangs more than 1.19 m below its ends.
    EXPECT_GT(world.body(world.body_ids().back()).position.y, 5 - 1.19);
}

TEST(Stress, TwoDeadTrainsStopEachOther) {
    World world = inelastic_collapse();
    const Record record(world, 10);
    EXPECT_LT(top_speed(world), 0.01);
    EXPECT_LT(record.overlap, 0.01);
    EXPECT_LT(length(world.momentum()), 1e-6);
}

TEST(Stress, ABallLodgesWhereTheVIsAsWideAsItIs) {
    World world = wedged_in_a_v();
    const Record record(world, 20);
    EXPECT_TRUE(world.at_rest());
    EXPECT_NEAR(world.body(world.body_ids().front()).position.y, 0.1 / std::sin(v_half_angle), 1e-3);
}

TEST(Stress, AThousandBodiesOnOneSpotPartInHalfASecondWithoutSpeed) {
    World world = crowd_on_one_spot();
    for (int tick = 0; tick < 30; ++tick) world.step();
    EXPECT_LT(deepest_overlap(world), 0.03);
    EXPECT_LT(top_speed(world), 1e-9);
}

TEST(Stress, CrowdsOfOtherSizesPartToo) {
    for (const int bodies : {150, 600, 1100, 1300}) {
        World world(physics::Settings{.gravity = {}});
        for (int i = 0; i < bodies; ++i) world.add(physics::Body{.radius = 0.1});
        for (int tick = 0; tick < 30; ++tick) world.step();
        EXPECT_LT(deepest_overlap(world), 0.03) << bodies << " bodies";
    }
}

TEST(Stress, AStringFarTooShortIsReeledInWithoutSpeed) {
    for (const double apart : {1.7, 2.1, 3.3, 17.9}) {
        World world(physics::Settings{.gravity = {}});
        const BodyId a = world.add(physics::Body{.radius = 0.3});
        const BodyId b = world.add(physics::Body{.position = {apart, 0.1}, .radius = 0.05, .mass = 0.01});
        world.add(physics::Body{.radius = 0.03, .mass = 5});
        world.add(physics::String{a, b, 0.5});
        for (int tick = 0; tick < 30; ++tick) world.step();
        EXPECT_EQ(top_speed(world), 0) << apart << " m apart";
    }
}

TEST(Stress, HugeBodiesOnTinyStringsAreNotLostToTheAttemptToPartThem) {
    World world(physics::Settings{.gravity = {}});
    const BodyId a = world.add(physics::Body{.position = {1, 3}, .radius = 1e4});
    const BodyId b = world.add(physics::Body{.position = {2, 0}, .radius = 1e4, .mass = 1e-9});
    const BodyId c = world.add(physics::Body{.position = {0, 1}, .radius = 1e4, .mass = 1e-9});
    for (const physics::String& string : {physics::String{b, c, 1}, {a, b, 1e-4}, {c, b, 1e-4}, {a, b, 1}})
        world.add(string);
    EXPECT_EQ(Record(world, 1).lost, 0);
}

TEST(Stress, AnOverfullBoxKeepsItsBodiesAndSettles) {
    World world = overfull_box();
    EXPECT_EQ(Record(world, 10).lost, 0);
    EXPECT_TRUE(world.at_rest());
}

TEST(Stress, ABoulderDoesNotSwallowItsGravel) {
    World world = boulder_on_gravel();
    const Record record(world, 10);
    EXPECT_EQ(record.lost, 0);
    EXPECT_LT(record.overlap, 0.25);
    EXPECT_LT(deepest_overlap(world), 0.03);
    EXPECT_LT(top_speed(world), 0.01);
}

TEST(Stress, AStackHoldsAMillionTimesItsLowestBall) {
    World world = million_to_one_stack();
    const Record record(world, 5);
    EXPECT_TRUE(world.at_rest());
    EXPECT_NEAR(world.body(world.body_ids().back()).position.y, 0.1 + 6 * 0.2, 1e-3);
}

TEST(Stress, ALightRopeStopsAMillionTimesItsBeadWithoutStretching) {
    World world = million_to_one_snap();
    const Record record(world, 10);
    EXPECT_LT(record.stretch, 1e-3);
    EXPECT_LT(record.energy_gain, 5e-3);
    EXPECT_EQ(record.lost, 0);
}

TEST(Stress, StringsThatCannotAllHoldEndStill) {
    World world = impossible_strings();
    EXPECT_EQ(Record(world, 5).lost, 0);
    EXPECT_LT(top_speed(world), 0.01);
}

}  // namespace
}  // namespace tautline::stress
