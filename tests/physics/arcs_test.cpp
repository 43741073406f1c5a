// Walls that are arcs of circles. Each answer is derived in its test.

#include <algorithm>
#include <utility>

#include "common/geometry/arc.hpp"
#include "tests/physics/laboratory.hpp"

namespace tautline::physics {
namespace {

/// From one angle to another about `center`.
Wall arc_wall(double from, double to, double radius = 1, Vec2 center = {}) {
    return {.a = center + polar(radius, from),
            .b = center + polar(radius, to),
            .through = center + polar(radius, from + 0.4 * (to - from))};
}

/// The unit circle, of arcs that run each way in turn.
void add_ring(World& world, int arcs) {
    for (int i = 0; i < arcs; ++i) {
        const double from = 1 + 2 * pi * i / arcs;
        const double to = from + 2 * pi / arcs;
        world.add(i % 2 == 0 ? arc_wall(from, to) : arc_wall(to, from));
    }
}

Wall half_pipe() { return arc_wall(-pi, 0); }

TEST(Arc, HasTheCentreRadiusAndExtentOfTheCircleThroughItsPoints) {
    for (const double sweep : {0.01, 2.0, -2.0, 4.0, -6.28}) {
        const Wall wall = arc_wall(1.567, 1.567 + sweep, 3, {5, -2});
        const Arc arc = Arc::through(wall.a, wall.through.value(), wall.b).value();
        EXPECT_THAT(arc.center(), IsNear({5, -2}, exact)) << sweep;
        EXPECT_NEAR(arc.radius(), 3, exact);
        EXPECT_EQ(arc.is_anticlockwise(), sweep > 0);
        EXPECT_EQ(arc.is_major, std::abs(sweep) > pi);
        EXPECT_NEAR(arc.extent({0, 1}), sweep == -2 ? wall.a.y : 1, exact) << sweep;
    }
    EXPECT_FALSE(Arc::through({0, 0}, {1, 1}, {3, 3}));
}

// A pendulum of length l that swings to the angle a has the period 2 pi sqrt(l / g) / AGM(1, cos(a / 2)).
TEST(Arcs, ABallInAHalfPipeIsAPendulum) {
    const double start = 1.2;
    double high = 1;
    double low = std::cos(start / 2);
    for (int i = 0; i < 8; ++i) high = std::exchange(low, std::sqrt(high * low)) / 2 + high / 2;
    for (const double radius : {0.001, 0.1, 0.9}) {
        const double reach = 1 - radius;
        const double period = 2 * pi * std::sqrt(reach / g) / high;
        World world(Settings{.tick_rate = 120 / period});
        world.add(half_pipe());
        const BodyId bob = world.add(Body{.position = polar(reach, start - pi / 2), .radius = radius});
        const double before = energy_of(world);
        run_for(world, 10.25 * period, [&] {
            ASSERT_NEAR(length(world.body(bob).position), reach, exact);
            ASSERT_NEAR(energy_of(world), before, 1e-3 * g * reach * (1 - std::cos(start)));
        });
        EXPECT_NEAR(world.body(bob).position.x / reach, 0, 0.01) << radius;
    }
}

// It is pressed on the ring with v^2 / r, so v = v0 / (1 + mu v0 t / r).
TEST(Arcs, ARingOfThemSlowsABallOnlyByFriction) {
    for (const int arcs : {2, 5}) {
        for (const double friction : {0.0, 0.08}) {
            for (const double restitution : {0.0, 1.0}) {
                World world(weightless);
                add_ring(world, arcs);
                Body body = ball({0, -0.9}, {5, 0}, restitution);
                body.friction = friction;
                const BodyId id = world.add(body);
                run_for(world, 5);
                EXPECT_NEAR(length(world.body(id).velocity) * (1 + friction * 25 / 0.9) / 5, 1, 3e-4)
                    << arcs << " arcs, friction " << friction << ", restitution " << restitution;
            }
        }
    }
}

/// A dead ball comes down a straight slope, round a bend and along a floor into a loop of radius 1, from `height` times
/// the radius of its path there. Returns how far it has come off the loop by the time that it is well past the top.
double fall_in_a_loop(double height) {
    World world;
    const Vec2 bend{-1.5, 2};
    const Vec2 foot = bend + polar(2, -3 * pi / 4);
    world.add(Wall{foot + polar(4, 3 * pi / 4), foot});
    world.add(arc_wall(-3 * pi / 4, -pi / 2, 2, bend));
    world.add(Wall{{-1.5, 0}, {0, 0}});
    world.add(arc_wall(-pi / 2, pi, 1, {0, 1}));
    const Vec2 low = foot + polar(0.1, pi / 4);
    const BodyId id = world.add(ball(low + Vec2{-1, 1} * (0.1 + 0.9 * height - low.y), {}, 0));
    const double before = energy_of(world);
    while (world.body(id).position.x < 0 && world.time() < 3) world.step();
    double fall = 0;
    while (world.body(id).position.x > -0.3 && world.time() < 3) {
        fall = std::max(fall, 0.9 - length(world.body(id).position - Vec2{0, 1}));
        EXPECT_NEAR(energy_of(world), before, 5e-4 * g * 0.9 * height);
        world.step();
    }
    EXPECT_GT(world.body(id).position.y, 1.5);
    return fall;
}

// At the top it needs v^2 = g r, which takes a fall of r / 2 more than the loop's 2 r.
TEST(Arcs, ALoopTheLoopNeedsTwoAndAHalfRadii) {
    EXPECT_LT(fall_in_a_loop(2.51), exact);
    EXPECT_GT(fall_in_a_loop(2.49), 1e-4);
}

// It leaves where v^2 / r = g cos a, with v^2 = 2 g r (1 - cos a), and keeps the level speed v cos a from there.
TEST(Arcs, ABallLeavesADomeAtTwoThirdsOfItsHeight) {
    World world;
    world.add(arc_wall(0, pi));
    const BodyId id = world.add(ball({0, 1.1}, {0.01, 0}, 0));
    run_for(world, 3);
    EXPECT_NEAR(std::cbrt(std::pow(world.body(id).velocity.x, 2) / (1.1 * g)), 2.0 / 3, 2e-4);
}

// Each chord turns the ball about the centre by twice its angle to the ring.
TEST(Arcs, ABilliardBallInARingKeepsItsAngleOfIncidenceAtAnySpeed) {
    for (const double speed : {3.0, 600.0, 2e4}) {
        for (const double angle : {0.05, 0.7, 1.5}) {
            World world(weightless);
            add_ring(world, 3);
            const BodyId id = world.add(ball({0, -0.9}, polar(speed, angle)));
            run_for(world, 0.5);
            const double chord = 2 * 0.9 * std::sin(angle);
            const double turned = 2 * angle * std::floor(speed * 0.5 / chord);
            const Vec2 due = polar(0.9, turned - pi / 2) + polar(std::fmod(speed * 0.5, chord), turned + angle);
            EXPECT_THAT(world.body(id).position, IsNear(due, 1e-6)) << speed << " m/s at " << angle;
        }
    }
}

TEST(Arcs, AreSolidFromBothSidesAndAtTheirEndsButOpenBetweenThose) {
    const auto velocity_after = [](Vec2 position, Vec2 velocity) {
        World world(weightless);
        world.add(arc_wall(0.2, 2 * pi - 0.2));
        const BodyId id = world.add(ball(position, velocity * 6e4));
        world.step();
        return world.body(id).velocity / 6e4;
    };
    EXPECT_THAT(velocity_after({-3, 0.55}, {1, 0}), IsNear(polar(1, 2 * pi / 3), exact));
    EXPECT_THAT(velocity_after({3, 0}, {-1, 0}), IsNear({1, 0}, exact));  // In through the gap, and out again.
    for (const double end : {0.2, -0.2}) {
        const Vec2 out = polar(1, -end);
        EXPECT_THAT(velocity_after(polar(1, end) + out, -out), IsNear(out, exact)) << end;
    }
}

TEST(Arcs, ANearlyFlatOneIsAsExactAsAStraightWall) {
    for (const double sag : {0.0, 1e-300, 1e-12, -1e-12}) {
        World world;
        world.add(Wall{.a = {-50, 0}, .b = {50, 0}, .through = Vec2{3, sag}});
        const BodyId sliding = world.add(ball({-10, 0.1}, {2, 0}, 0));
        const BodyId bouncing = world.add(ball({-20, 0.1 + g / 8}));  // It is back at the top each second.
        run_for(world, 5);
        EXPECT_THAT(world.body(sliding).position, IsNear({0, 0.1}, exact)) << sag;
        EXPECT_THAT(world.body(bouncing).position, IsNear({-20, 0.1 + g / 8}, exact)) << sag;
    }
}

TEST(Arcs, ABallTooLargeForOneRestsOnBothOfItsEnds) {
    for (const double radius : {1.0, 1.01, 2.0}) {
        World world;
        world.add(half_pipe());
        const BodyId id = world.add(Body{.position = {0, radius + 0.2}, .radius = radius, .restitution = 0.3});
        run_for(world, 5);
        EXPECT_TRUE(world.at_rest()) << radius;
        EXPECT_THAT(world.body(id).position, IsNear({0, std::sqrt(radius * radius - 1)}, 3e-3)) << radius;
    }
}

// The bob comes through the bottom with v^2 = 2 g l, and meets the arc square on.
TEST(Arcs, APendulumsBobReboundsFromOneByItsRestitution) {
    for (const Wall& wall : {arc_wall(-1, 1, 0.5, {-0.4, -1}), arc_wall(2, 4, 0.5, {0.6, -1})}) {
        World world;
        const WallId id = world.add(wall);
        hang(world, {0, 0}, ball({-1, 0}, {}, 0.5), 1);
        const auto impacts = only<Impact>(record(world, 1));
        ASSERT_EQ(impacts.size(), 1);
        EXPECT_EQ(std::get<WallId>(impacts[0].other), id);
        EXPECT_NEAR(impacts[0].impulse, 1.5 * std::sqrt(2 * g), 5e-3);
        EXPECT_NEAR(energy_of(world), -0.75 * g, 5e-3);
    }
}

struct PileInAnArc {
    PileInAnArc() {
        for (int i = 0; i < 40; ++i) {
            const int row = i / 8;
            world.add(Body{.position = {0.125 * (i % 8) - 0.45 + 0.01 * row, 0.12 * row - 0.6},
                           .radius = 0.05,
                           .restitution = 0.3,
                           .friction = 0.3});
        }
    }

    World world;
    WallId far_wall = world.add(Wall{{5, 0}, {6, 0}});
    WallId bowl = world.add(half_pipe());
};

TEST(Arcs, APileSleepsInOneUntilAnEditTouchesIt) {
    PileInAnArc pile;
    World& world = pile.world;
    run_for(world, 6);
    ASSERT_TRUE(world.at_rest());
    for (const Motion& motion : world.motions()) EXPECT_LT(length(motion.position), 0.95 + 0.05 * 3e-3);
    world.add(arc_wall(-0.5, pi + 0.5, 1.7));  // Its chord runs through the pile.
    EXPECT_TRUE(world.at_rest());
    world.remove(pile.bowl);  // Its chord is far above the pile.
    EXPECT_FALSE(world.at_rest());
}

TEST(Arcs, KeepTheirLoadsThroughACheckpointAndTheRemovalOfAnotherWall) {
    PileInAnArc pile;
    run_for(pile.world, 0.5);
    World restored(pile.world.save());
    restored.remove(pile.far_wall);
    run_for(pile.world, 0.5);
    run_for(restored, 0.5);
    EXPECT_EQ(motions_of(restored), motions_of(pile.world));
}

TEST(Arcs, ASolverBlockIsDroppedIfOneHasChanged) {
    PileInAnArc pile;
    run_for(pile.world, 0.5);
    Checkpoint changed = pile.world.save();
    changed.walls.parts.back().second.through = Vec2{0, -2};
    Checkpoint without = changed;
    without.solver.clear();
    EXPECT_TRUE(World(changed).save() == World(without).save());
}

}  // namespace
}  // namespace tautline::physics
