// A pendulum that is all that moves in its world is stepped in closed form, with no search. None of that may show.

#include <gtest/gtest.h>

#include "tests/physics/laboratory.hpp"

namespace tautline::physics {
namespace {

TEST(LonePendulum, ARodPushesAtTheTopAndPullsAtTheBottomWhicheverWayItIsTied) {
    for (const bool from_pivot : {true, false}) {
        const Vec2 on_pivot{0.3, -0.2};
        const Vec2 on_bob{0.05, 0.02};
        World world;
        const BodyId pivot = world.add(anchor(Vec2{7, 3} - on_pivot));
        const BodyId bob = world.add(with_mass(3, ball(Vec2{7, 5} - on_bob, {1, 0})));
        const RodId rod =
            world.add(from_pivot ? Rod{pivot, bob, 2, on_pivot, on_bob} : Rod{bob, pivot, 2, on_bob, on_pivot});
        run_for(world, 10, [&] {
            const Vec2 line = world.body(bob).position + on_bob - Vec2{7, 3};
            const double squared_speed = 1 + 2 * g * (2 - line.y);
            ASSERT_NEAR(length(line), 2, exact);
            ASSERT_NEAR(length_squared(world.body(bob).velocity), squared_speed, 0.02);
            ASSERT_NEAR(world.tension(rod), 3 * (squared_speed - g * line.y) / 2, 0.05);
        });
    }
}

TEST(LonePendulum, HangsAlongItsWeightAndItsForceTogether) {
    World world;
    const BodyId pivot = world.add(anchor({0, 0}));
    const BodyId bob = world.add(ball({0, -1}));
    world.add(Rod{pivot, bob, 1});
    world.set_force(bob, {g, 0});
    double highest = -1;
    run_for(world, 3, [&] { highest = std::max(highest, world.body(bob).position.y); });
    EXPECT_NEAR(highest, 0, 2e-3);  // It swings about 45 degrees, and so up to the level.
}

TEST(LonePendulum, StillMeetsWallsAndPegs) {
    for (const bool is_wall : {true, false}) {
        World world;
        const BodyId pivot = world.add(anchor({0, 0}));
        const BodyId bob = world.add(ball({-1, 0}));
        world.add(Rod{pivot, bob, 1});
        if (is_wall) world.add(Wall{{0.1, -2}, {0.1, -0.5}});
        if (!is_wall) world.add(Body{.position = {0.11, -1}, .radius = 0.01, .fixed = true});
        const auto impacts = only<Impact>(record(world, 0.7));
        ASSERT_EQ(impacts.size(), 1);
        EXPECT_NEAR(impacts[0].time, 1.8540747 / std::sqrt(g), 1e-3);  // A quarter period from the level: K(1/2).
        EXPECT_LT(world.body(bob).position.x, 0);
    }
}

TEST(LonePendulum, IsLostOutsideTheBounds) {
    World world({.bounds = Box{{-2, -2}, {0.5, 2}}});
    const Pendulum pendulum = hang(world, {0, 0}, ball(polar(1, -0.9 * pi)), 1);
    run_for(world, 1);
    EXPECT_FALSE(world.contains(pendulum.bob));
}

}  // namespace
}  // namespace tautline::physics
