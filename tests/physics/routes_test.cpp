// Strings that run over pulleys, wrap and are wound in.
#include <algorithm>
#include <cmath>

#include <gtest/gtest.h>

#include "tests/physics/laboratory.hpp"
#include "tests/physics/route_shape.hpp"

namespace tautline::physics {
namespace {

Body wheel(Vec2 position, double radius) { return {.position = position, .radius = radius, .fixed = true}; }

/// A string that wraps, and is just as long as its route.
StringId thread(World& world, String string, const std::vector<WrittenWrap>& over = {}) {
    string.wraps = true;
    string.over = read_wraps(string, over, circles_of(world));
    string.length = route_length(string, circles_of(world));
    return world.add(string);
}

struct Atwood {
    BodyId pulley;
    BodyId left;
    BodyId right;
    StringId cord;

    Atwood(World& world, double left_mass, double right_mass)
        : pulley(world.add(wheel({0, 0}, 0.3))),
          left(world.add(with_mass(left_mass, ball({-0.3, -6}, {}, 0)))),
          right(world.add(with_mass(right_mass, ball({0.3, -6}, {}, 0)))),
          cord(thread(world, {left, right}, {{pulley}})) {}
};

TEST(Routes, TakeTheShorterSideUnlessTold) {
    World world;
    const Atwood machine(world, 1, 2);
    const String string = world.string(machine.cord);
    ASSERT_EQ(string.over.size(), 1U);
    EXPECT_EQ(string.over[0].turn, Turn::cw);
    EXPECT_NEAR(string.length, 12 + 0.3 * pi, exact);

    const std::vector<WrittenWrap> twice{{machine.pulley, Turn::cw, 2}};
    String wound = string;
    wound.over = read_wraps(string, twice, circles_of(world));
    EXPECT_NEAR(route_length(wound, circles_of(world)), 12 + 0.3 * 5 * pi, exact);
    EXPECT_EQ(write_wraps(wound, circles_of(world)), twice);
}

TEST(Routes, ABallThatLandsOnAWeightSharesItsMomentumWithBoth) {
    World world;
    const Atwood machine(world, 2, 2);
    const BodyId dropped = world.add(ball({0.3, -5.3}, {}, 0));
    world.set(machine.cord, [&] {
        String string = world.string(machine.cord);
        string.wraps = false;
        return string;
    }());
    run_for(world, 1);
    const double fall = std::sqrt(2 * 0.5 / g);
    const double speed = g * fall / 5 + g / 5 * (1 - fall);
    EXPECT_THAT(world.body(dropped).velocity, IsNear({0, -speed}, 1e-4));
    EXPECT_THAT(world.body(machine.left).velocity, IsNear({0, speed}, 1e-4));
    EXPECT_NEAR(world.tension(machine.cord), 2 * g * 1.2, 1e-2);
}

TEST(Routes, ATackleWhoseEndIsTiedToItsBlockHoldsThreeTimesItsPull) {
    World world;
    const BodyId top = world.add(wheel({0, 0}, 0.2));
    const BodyId outer = world.add(wheel({0.7, 0}, 0.1));
    const BodyId block = world.add(with_mass(0.01, {.position = {0.4, -3}, .radius = 0.2}));
    const BodyId load = world.add(with_mass(29.99, ball({0.4, -4})));
    const BodyId hand = world.add(with_mass(10, ball({0.8, -2})));
    world.add(String{block, load, 1});
    const StringId cord = thread(world, {.a = block, .b = hand, .offset_a = {-0.6, 0}},
                                 {{top, Turn::cw}, {block, Turn::ccw}, {outer, Turn::cw}});
    run_for(world, 2);
    EXPECT_THAT(world.body(load).position, IsNear({0.4, -4}, 1e-4));
    EXPECT_NEAR(world.tension(cord), 10 * g, 1e-2);
    EXPECT_TRUE(world.at_rest());
}

TEST(Routes, ReportWhenTheyCatchAndLeave) {
    World world(weightless);
    const BodyId peg = world.add(wheel({0.5, 0.1}, 0.1));
    const BodyId bob = world.add(ball(polar(1, -0.25), polar(1, pi / 2 - 0.25)));
    const StringId cord = thread(world, {world.add(anchor({0, 0})), bob});
    const auto caught = only<StringCaught>(record(world, 0.5));
    ASSERT_EQ(caught.size(), 1U);
    EXPECT_EQ(caught[0].string, cord);
    EXPECT_EQ(caught[0].body, peg);
    EXPECT_NEAR(caught[0].time, 0.25, 1e-4);

    world.apply_impulse(bob, world.body(bob).velocity * -2);
    const auto released = only<StringReleased>(record(world, 0.5));
    ASSERT_EQ(released.size(), 1U);
    EXPECT_NEAR(released[0].time, 0.75, 1e-4);
    EXPECT_THAT(world.body(bob).position, IsNear(polar(1, -0.25), 1e-4));
}

TEST(Routes, ThrowBackABulletAtAnySpeed) {
    for (const double speed : {3.0, 300.0, 9e4}) {
        World world(weightless);
        world.add(String{.a = world.add(anchor({-1, 0})),
                         .b = world.add(anchor({1, 0})),
                         .length = 2.5,
                         .restitution = 1,
                         .wraps = true});
        const BodyId bullet = world.add(Body{.position = {0, 1}, .velocity = {0, -speed}, .radius = 1e-3});
        run_for(world, 1.5);
        EXPECT_THAT(world.body(bullet).velocity, IsNear({0, speed}, 1e-6 * speed));
    }
}

TEST(Routes, CatchABallThatAnImpactThrowsAtThem) {
    World world(weightless);
    world.add(String{.a = world.add(anchor({3, -1})), .b = world.add(anchor({3, 1})), .length = 2.2, .wraps = true});
    const BodyId struck = world.add(ball({0, 0}));
    world.add(ball({-0.5, 0}, {600, 0}));
    run_for(world, 0.5);
    EXPECT_THAT(world.body(struck).velocity, IsNear({0, 0}, 1e-6));
    EXPECT_GT(world.body(struck).position.x, 3);
}

TEST(Routes, ADeadStraightStringHoldsABall) {
    for (const double length : {2.0, 1.99, 1.5}) {
        World world;
        world.add(
            String{.a = world.add(anchor({-1, 0})), .b = world.add(anchor({1, 0})), .length = length, .wraps = true});
        const BodyId dropped = world.add(ball({0, 1}));
        double lowest = 1;
        run_for(world, 5, [&] { lowest = std::min(lowest, world.body(dropped).position.y); });
        EXPECT_GT(lowest, 0.09) << length;
        EXPECT_TRUE(world.at_rest()) << length;
    }
}

TEST(Routes, AnEndThatPassesThroughAnEyeGainsNothing) {
    World world;
    const BodyId eye = world.add(anchor({0, 0}));
    thread(world,
           {world.add(Body{.position = {0, -1}, .radius = 0}),
            world.add(Body{.position = {0, -2}, .radius = 0, .mass = 2})},
           {{eye}});
    const double first = energy_of(world);
    double most = first;
    run_for(world, 5, [&] { most = std::max(most, energy_of(world)); });
    EXPECT_LT(most, first + 0.01);
    EXPECT_NEAR(world.motions()[2].position.y, -3, 0.05);
}

TEST(Routes, BendRoundAnEyeThatIsGivenARadius) {
    World world(weightless);
    const BodyId eye = world.add(anchor({0, 0}));
    const StringId cord = thread(world, {world.add(ball({-1, 1})), world.add(ball({1, 1}))}, {{eye}});
    world.set(eye, wheel({0, 0}, 0.01));
    EXPECT_NEAR(route_length(world.string(cord), circles_of(world)), 2 * std::sqrt(2) + 0.01 * pi / 2, 1e-3);
}

TEST(Routes, AWinchDoesTheWorkOfLiftingAndThenLetsTheWorldRest) {
    World world;
    const BodyId pulley = world.add(wheel({0, 0}, 0.3));
    const BodyId load = world.add(with_mass(50, ball({0.3, -4})));
    const StringId cord = thread(world, {world.add(anchor({-0.3, -2})), load}, {{pulley}});
    String winched = world.string(cord);
    winched.reel = {winched.length - 1, 0.5};
    world.set(cord, winched);
    run_for(world, 1);
    EXPECT_THAT(world.body(load).position, IsNear({0.3, -3.5}, 1e-6));
    EXPECT_NEAR(world.tension(cord), 50 * g, 1e-3);
    run_for(world, 3);
    EXPECT_THAT(world.body(load).position, IsNear({0.3, -3}, 1e-4));
    EXPECT_EQ(world.string(cord).length, winched.reel->to);
    EXPECT_TRUE(world.at_rest());
}

TEST(Routes, ReportTensionsAtOnceAndShortSnapsAsEvents) {
    World world;
    const Atwood machine(world, 1, 3);
    EXPECT_NEAR(world.tension(machine.cord), 1.5 * g, 1e-6);

    const BodyId bob = world.add(with_mass(100, ball({5, -1})));
    const StringId cord = world.add(String{.a = world.add(anchor({5, 0})), .b = bob, .length = 1.003, .wraps = true});
    double impulse = 0;
    for (const auto& snap : only<StringTaut>(record(world, 0.2))) impulse += snap.string == cord ? snap.impulse : 0;
    EXPECT_NEAR(impulse, 100 * std::sqrt(2 * g * 0.003), 0.4);
    EXPECT_NEAR(world.tension(cord), 100 * g, 1e-3);
}

TEST(Routes, RunOnWithoutABodyThatIsRemoved) {
    World world;
    const Atwood machine(world, 1, 1);
    run_for(world, 1);
    ASSERT_TRUE(world.at_rest());
    world.remove(machine.pulley);
    EXPECT_TRUE(world.string(machine.cord).over.empty());
    run_for(world, 0.5);
    EXPECT_THAT(world.body(machine.left).velocity, IsNear({0, -g / 2}, exact));
}

TEST(Routes, FollowAWheelThatIsMovedAndLeaveOneThatIsMovedAway) {
    World world(weightless);
    const Atwood machine(world, 1, 1);
    const auto move = [&](BodyId id, Vec2 by) {
        Body body = world.body(id);
        body.position += by;
        world.set(id, body);
    };
    for (const BodyId id : {machine.pulley, machine.left, machine.right}) move(id, {3, -20});
    world.step();
    ASSERT_EQ(world.string(machine.cord).over.size(), 1U);
    EXPECT_NEAR(world.string(machine.cord).over[0].angle, pi, exact);

    move(machine.pulley, {0, 1});
    run_for(world, 0.2);
    EXPECT_NEAR(world.body(machine.left).position.y, -25, 1e-3);

    move(machine.pulley, {0, -10});
    world.step();
    EXPECT_TRUE(world.string(machine.cord).over.empty());
}

TEST(Routes, MakeWayForAPegThatIsPutOnThem) {
    World world;
    const BodyId bob = world.add(ball({0, -1}));
    const StringId cord = thread(world, {world.add(anchor({0, 0})), bob});
    run_for(world, 1);
    ASSERT_TRUE(world.at_rest());
    const BodyId peg = world.add(wheel({0.02, -0.5}, 0.1));
    world.step();
    const String string = world.string(cord);
    ASSERT_EQ(string.over.size(), 1U);
    EXPECT_EQ(string.over[0].body, peg);
    EXPECT_NEAR(route_length(string, circles_of(world)), 1, 1e-4);
}

TEST(Routes, PassThroughBodiesPastTheirLimitOfWraps) {
    World world(weightless);
    const std::size_t most = keys::String::over.most();
    for (std::size_t i = 0; i < most + 10; ++i) {
        const double x = static_cast<double>(i) + 1;
        world.add(wheel({x, i % 2 == 0 ? 0.05 : -0.05}, 0.1));
    }
    const StringId cord = world.add(
        String{.a = world.add(anchor({0, 0})), .b = world.add(ball({300, 0}, {-1, 0})), .length = 400, .wraps = true});
    world.step();
    EXPECT_EQ(world.string(cord).over.size(), most);
    EXPECT_TRUE(world.inexact());
}

TEST(Routes, RefuseOnesThatMakeNoSense) {
    World world;
    const Atwood machine(world, 1, 1);
    for (const std::vector<BodyId>& bodies : std::vector<std::vector<BodyId>>{
             {machine.pulley, machine.pulley}, {machine.left}, {machine.right}, {BodyId{99}}}) {
        String string{machine.left, machine.right};
        for (const BodyId body : bodies) string.over.push_back({body});
        EXPECT_THROW(world.add(string), WorldError);
    }
}

}  // namespace
}  // namespace tautline::physics
