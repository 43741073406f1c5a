// Groups that pass through each other, on each path of the step.

#include "tests/physics/laboratory.hpp"

namespace tautline::physics {
namespace {

template <class Part>
Part in_group(std::size_t group, Groups passes, Part part) {
    part.group = group;
    part.passes = passes;
    return part;
}

Body peg_at(Vec2 position) { return {.position = position, .radius = 0.1, .fixed = true, .restitution = 1}; }

TEST(Passing, ACentreLineStopsAPaddleAndNotThePuck) {
    for (const std::optional<Vec2> through : {std::optional<Vec2>(), std::optional(Vec2{0.001, 0})}) {
        World world(weightless);
        world.add(Wall{.a = {0, -5}, .b = {0, 5}, .through = through, .passes = {1}});
        const BodyId puck = world.add(in_group(1, {}, ball({-1, 1}, {2, 0})));
        const BodyId paddle = world.add(ball({-1, -1}, {2, 0}));
        const auto impacts = only<Impact>(record(world, 1));
        EXPECT_THAT(world.body(puck).position, IsNear({1, 1}, exact));
        EXPECT_NEAR(world.body(paddle).position.x, -1.2, 0.01);
        EXPECT_EQ(impacts.size(), 1);
    }
}

TEST(Passing, ItIsEnoughThatEitherListsTheOther) {
    struct Case {
        Groups of_first, of_second;
        bool meet;
    };
    for (const double radius : {0.1, 3.0}) {  // Discs of like and of unlike size are searched apart.
        for (const auto& [of_first, of_second, meet] :
             {Case{{31}, {}, false}, Case{{}, {1}, false}, Case{{1, 0}, {31, 0}, true}}) {
            World world(weightless);
            const BodyId first = world.add(in_group(1, of_first, ball({-4, 0}, {5, 0})));
            world.add(in_group(31, of_second, Body{.radius = radius, .restitution = 1}));
            run_for(world, 1);
            EXPECT_THAT(world.body(first).velocity, IsNear({meet ? 0.0 : 5.0, 0}, exact));
        }
    }
}

TEST(Passing, ABodyThatIsStruckPassesWhatItComesToWithinTheFrame) {
    World world(weightless);
    world.add(ball({-0.2, 0}, {300, 0}));
    const BodyId struck = world.add(in_group(1, {2}, ball({0, 0})));
    world.add(in_group(2, {}, Wall{{1, -1}, {1, 1}}));
    world.add(in_group(2, {}, peg_at({2, 0})));
    const BodyId bystander = world.add(in_group(2, {}, ball({3, 0})));
    world.step();
    EXPECT_THAT(world.body(struck).position, IsNear({5, 0}, exact));
    EXPECT_EQ(world.body(bystander).velocity, Vec2{});
}

TEST(Passing, BodiesThatOverlapRestOnTheGroundAndAreNotMovedApart) {
    World world;
    world.add(ground);
    const BodyId left = world.add(in_group(1, {1}, ball({0, 0.1}, {}, 0)));
    const BodyId right = world.add(in_group(1, {1}, ball({0.05, 0.1}, {}, 0)));
    run_for(world, 3);
    EXPECT_THAT(world.body(left).position, IsNear({0, 0.1}, 1e-3));
    EXPECT_THAT(world.body(right).position, IsNear({0.05, 0.1}, 1e-3));
    EXPECT_TRUE(world.at_rest());
}

TEST(Passing, APendulumSwingsThroughAPegAndAWallAsIfTheyWereNotThere) {
    for (const bool wraps : {false, true}) {  // A rope and a tether have a fast path each.
        const auto swing = [wraps](bool has_obstacles) {
            World world;
            const BodyId pivot = world.add(anchor({0, 0}));
            const BodyId bob = world.add(in_group(1, {0}, ball({-0.6, -0.8})));
            world.add(String{.a = pivot, .b = bob, .length = 1, .wraps = wraps});
            if (has_obstacles) {
                world.add(peg_at({0, -1.15}));
                world.add(Wall{{0.2, -2}, {0.2, 0}});
            }
            run_for(world, 1);
            return world.body(bob).position;
        };
        EXPECT_THAT(swing(true), IsNear(swing(false), exact));
        EXPECT_NEAR(swing(true).x, 0.6, 0.02);
    }
}

TEST(Passing, AStringThatWrapsCatchesOnAnyGroup) {
    World world;
    const BodyId pivot = world.add(in_group(0, {1}, anchor({0, 0})));
    const BodyId bob = world.add(in_group(0, {1}, ball({-0.6, -0.8})));
    world.add(in_group(1, {0}, peg_at({0.1, -0.5})));
    const StringId cord = world.add(String{.a = pivot, .b = bob, .length = 1, .wraps = true});
    run_for(world, 0.7);
    EXPECT_EQ(world.string(cord).over.size(), 1);
}

TEST(Passing, ADrivenBodyStrikesOnlyWhatItMeets) {
    World world(weightless);
    world.add(Body{.fixed = true, .drive = Drive{.frequency = 1, .sine = {2, 0}}, .passes = {1}});
    const BodyId spared = world.add(in_group(1, {}, ball({1, 0})));
    const BodyId struck = world.add(ball({-1, 0}));
    run_for(world, 1);
    EXPECT_EQ(world.body(spared).position, (Vec2{1, 0}));
    EXPECT_LT(world.body(struck).position.x, -2);
}

TEST(Passing, ASleeperFallsOnceItPassesWhatItLiesOn) {
    for (const int changed : {0, 1, 2, 3}) {
        World world;
        const bool is_on_wall = changed < 2;
        const WallId floor = world.add(is_on_wall ? ground : Wall{{5, 0}, {6, 0}});
        const BodyId peg = world.add(peg_at({is_on_wall ? 5.0 : 0.0, -0.1}));
        const BodyId sleeper = world.add(in_group(1, {}, ball({0, 0.1}, {}, 0)));
        run_for(world, 3);
        ASSERT_TRUE(world.at_rest());
        if (changed == 0) world.set(floor, in_group(0, {1}, ground));
        if (changed == 2) world.set(peg, in_group(0, {1}, world.body(peg)));
        if (changed % 2 == 1) world.set(sleeper, in_group(1, {0}, world.body(sleeper)));
        run_for(world, 1);
        EXPECT_NEAR(world.body(sleeper).position.y, 0.1 - g / 2, 0.01) << changed;
    }
}

TEST(Passing, SleepersThatOverlapPartOnceTheyMeet) {
    World world(weightless);
    const BodyId left = world.add(in_group(1, {}, ball({0, 0})));
    const BodyId right = world.add(in_group(0, {1}, ball({0.1, 0})));
    run_for(world, 3);
    ASSERT_EQ(world.body(right).position, (Vec2{0.1, 0}));
    world.set(left, in_group(2, {}, world.body(left)));
    run_for(world, 1);
    EXPECT_NEAR(length(world.body(right).position - world.body(left).position), 0.2, 1e-3);
}

TEST(Passing, TheEndOfAWallIsSolidWhereItJoinsOneThatIsPassed) {
    for (const bool body_lists_it : {false, true}) {
        World world(weightless);
        world.add(Wall{{0, 0}, {1, 0}});
        world.add(in_group(2, body_lists_it ? Groups{} : Groups{1}, Wall{{-5, 0}, {0, 0}}));
        const BodyId puck = world.add(in_group(1, {}, ball({-1.1, 0}, {2, 0})));
        if (body_lists_it) {
            world.set(puck, anchor({-1.1, 1}));
            world.step();  // The joint is found before any body passes the wall.
            world.set(puck, in_group(1, {2}, ball({-1.1, 0}, {2, 0})));
        }
        run_for(world, 1);
        EXPECT_THAT(world.body(puck).position, IsNear({-1.1, 0}, exact));
    }
}

TEST(Passing, ACrowdOnOneSpotIsSteppedExactlyAndStillMeetsOthers) {
    World world(weightless);
    std::vector<BodyId> crowd(2000);
    for (BodyId& id : crowd) id = world.add(in_group(1, {1}, ball({0, 0}, {2, 0})));
    world.add(with_mass(1e12, ball({0.25, 0})));
    run_for(world, 0.1, [&] { EXPECT_FALSE(world.inexact()); });
    for (const BodyId id : crowd) ASSERT_THAT(world.body(id).velocity, IsNear({-2, 0}, 1e-6));
}

TEST(Passing, HoldsInARoughFrame) {
    World world(weightless);
    for (int i = 0; i < 1000; ++i) world.add(Body{.position = {0, 100}});  // Too many pairs.
    const BodyId puck = world.add(in_group(1, {0}, ball({0, 0}, {1, 0})));
    world.add(Wall{{0.05, -1}, {0.05, 1}});
    world.add(peg_at({0.1, 0.1}));
    const BodyId small = world.add(in_group(0, {0}, ball({0.1, 0})));
    const BodyId large = world.add(Body{.position = {0, -3}, .radius = 3, .passes = {0}});
    world.step();
    ASSERT_TRUE(world.inexact());
    EXPECT_THAT(world.body(puck).position, IsNear({tick_length, 0}, exact));
    EXPECT_EQ(world.body(small).position, (Vec2{0.1, 0}));
    EXPECT_EQ(world.body(large).position, (Vec2{0, -3}));
}

}  // namespace
}  // namespace tautline::physics
