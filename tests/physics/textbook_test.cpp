// Problems from a first course in mechanics. Each answer is derived in its test.

#include <algorithm>

#include "tests/physics/laboratory.hpp"

namespace tautline::physics {
namespace {

/// For walls of one slope: the place of a ball that touches the slope `along` metres up it from the origin.
Vec2 on_slope(double angle, double along) { return polar(along, angle) + polar(0.1, angle + pi / 2); }

Body puck(Vec2 position, Vec2 velocity, double friction = 0) {
    Body body = ball(position, velocity, 0);
    body.friction = friction;
    return body;
}

// Galperin: a mass of 100^n sent at a unit mass before a wall makes as many impacts as the first n + 1 digits of pi.
TEST(Textbook, CollidingBlocksCountTheDigitsOfPi) {
    for (const double scale : {1, 10, 100, 1000}) {
        World world(weightless);
        world.add(Wall{{0, -1}, {0, 1}});
        world.add(ball({1, 0}));
        world.add(with_mass(scale * scale, ball({2, 0}, {-1, 0})));
        EXPECT_EQ(only<Impact>(record(world, 30)).size(), std::floor(pi * scale));
        EXPECT_NEAR(world.kinetic_energy() / (scale * scale / 2), 1, 1e-9) << scale;
    }
}

// The lower ball turns round first and meets the upper at twice the speed, which leaves at (3M - m) / (M + m) times it.
TEST(Textbook, ALightBallDroppedOnAHeavyOneFliesUpToNineTimesAsHigh) {
    for (const double gap : {1e-4, 0.0}) {
        for (const double mass : {3, 100}) {
            World world;
            world.add(ground);
            world.add(with_mass(mass, ball({0, 1.1})));
            const BodyId light = world.add(ball({0, 1.3 + gap}));
            run_for(world, 0.5);
            const Body flying = world.body(light);
            const double rise = flying.position.y - 0.3 + length_squared(flying.velocity) / (2 * g);
            EXPECT_NEAR(rise, std::pow((3 * mass - 1) / (mass + 1), 2), 1e-3) << mass << " kg, gap " << gap;
        }
    }
}

TEST(Textbook, EqualBallsPartAtARightAngle) {
    for (const double miss : {0.01, 0.1, 0.199}) {
        World world(weightless);
        const BodyId cue = world.add(ball({-1, miss}, {2, 0}));
        const BodyId target = world.add(ball({0, 0}));
        run_for(world, 1);
        const double cut = std::asin(miss / 0.2);
        EXPECT_THAT(world.body(target).velocity, IsNear(polar(2 * std::cos(cut), -cut), 1e-9));
        EXPECT_THAT(world.body(cue).velocity, IsNear(polar(2 * std::sin(cut), pi / 2 - cut), 1e-9));
    }
}

// Falling together, bodies cannot tell that there is gravity, however gently they meet.
TEST(Textbook, ImpactsAndSnapsInFreeFallAreThoseOfWeightlessness) {
    for (const double speed : {2.0, 0.05, 0.002}) {
        World world;
        const BodyId upper = world.add(ball({0, 0.2 + 0.51 * speed}, {0, -speed}, 0.6));
        const BodyId lower = world.add(ball({0, 0}));
        const BodyId towed = world.add(ball({10, 0}));
        const BodyId tug = world.add(ball({10, 3 - 0.51 * speed}, {0, speed}));
        world.add(String{towed, tug, 3, 0.6});
        run_for(world, 1);
        EXPECT_NEAR(world.body(upper).velocity.y + g, -0.2 * speed, 1e-9);
        EXPECT_NEAR(world.body(lower).velocity.y + g, -0.8 * speed, 1e-9);
        EXPECT_NEAR(world.body(tug).velocity.y + g, 0.2 * speed, 1e-9);
        EXPECT_NEAR(world.body(towed).velocity.y + g, 0.8 * speed, 1e-9);
    }
}

TEST(Textbook, AnImpactIsTheSameSeenFromAFastTrainFarAway) {
    const Vec2 far{9e5, -9e5};
    const Vec2 train{-3000, 1000};
    World world(weightless);
    const BodyId cue = world.add(ball(far, train + Vec2{1, 0}, 0.5));
    const BodyId target = world.add(ball(far + Vec2{0.71, 0}, train));
    run_for(world, 1);
    EXPECT_THAT(world.body(cue).velocity - train, IsNear({0.25, 0}, 1e-6));
    EXPECT_THAT(world.body(target).velocity - train, IsNear({0.75, 0}, 1e-6));
}

// The flights form a geometric series, whose sum is (1 + e) / (1 - e) times the first fall.
TEST(Textbook, ABallBouncesEndlesslyOftenInAFiniteTime) {
    World world;
    world.add(ground);
    const BodyId id = world.add(ball({0, 1.1}, {}, 0.8));
    double last_moving = 0;
    run_for(world, 6, [&] {
        if (length(world.body(id).velocity) > 1e-6) last_moving = world.time();
    });
    EXPECT_NEAR(last_moving, 9 * std::sqrt(2 / g), 0.1);
    EXPECT_TRUE(world.at_rest());
}

TEST(Textbook, AWhirledStringPullsWithMVSquaredOverR) {
    for (const double speed : {0.01, 3.0, 60.0}) {
        World world(weightless);
        const Pendulum whirled = hang(world, {0, 0}, with_mass(2, ball({1.5, 0}, {0, speed})), 1.5);
        run_for(world, 2);
        EXPECT_NEAR(world.tension(whirled.cord) / (2 * speed * speed / 1.5), 1, 2e-3) << speed;
        EXPECT_NEAR(length(world.body(whirled.bob).velocity) / speed, 1, 1e-6) << speed;
    }
}

// T = m v^2 / l + m g cos(angle), with v from the energy: 6 m g more at the bottom than at the top.
TEST(Textbook, TensionFollowsTheHeightRoundAVerticalCircle) {
    World world;
    const Pendulum whirled = hang(world, {0, 0}, ball({0, -1}, {std::sqrt(6 * g), 0}), 1);
    double worst = 0;
    run_for(world, 5, [&] {
        const double expected = g * (4 - 3 * world.body(whirled.bob).position.y);
        worst = std::max(worst, std::abs(world.tension(whirled.cord) - expected));
    });
    EXPECT_LT(worst, 0.01 * 7 * g);
}

TEST(Textbook, TwoStringsShareAWeightByTheirAngles) {
    World world;
    const Pendulum left = hang(world, polar(2, 5 * pi / 6), with_mass(4, ball({0, 0})), 2);
    const StringId right = world.add(String{left.bob, world.add(anchor(polar(1, pi / 3))), 1});
    run_for(world, 2);
    EXPECT_NEAR(world.tension(left.cord), 4 * g * std::sin(pi / 6), 1e-6);
    EXPECT_NEAR(world.tension(right), 4 * g * std::sin(pi / 3), 1e-6);
}

// Atwood's machine laid out straight: the two weights become opposite forces on the ends of one string.
TEST(Textbook, AtwoodsMassesShareOneAcceleration) {
    World world(weightless);
    const BodyId light = world.add(Body{.position = {0, 0}, .mass = 2, .force = {-2 * g, 0}});
    const BodyId heavy = world.add(Body{.position = {3, 0}, .mass = 3, .force = {3 * g, 0}});
    const StringId cord = world.add(String{light, heavy, 3});
    run_for(world, 2);
    EXPECT_NEAR(world.body(light).position.x, 2 * g * (3 - 2) / (3 + 2), 1e-6);
    EXPECT_NEAR(world.tension(cord), 2 * g * 2 * 3 / (3 + 2), 1e-6);
}

// Momentum gives the bob (1 + e) m u / (m + M), and energy turns that into height.
TEST(Textbook, ABallisticPendulumMeasuresABulletsSpeed) {
    World world;
    const BodyId bob = hang(world, {0, 2}, with_mass(2, ball({0, 0})), 2).bob;
    run_for(world, 2);
    const BodyId bullet = world.add(with_mass(0.01, ball({-0.21, 0}, {400, 0}, 0.2)));
    world.step();
    world.remove(bullet);
    double highest = 0;
    run_for(world, 1, [&] { highest = std::max(highest, world.body(bob).position.y); });
    EXPECT_NEAR(std::sqrt(2 * g * highest) * 2.01 / (1.2 * 0.01), 400, 0.4);
}

// Small swings of two equal bobs in the slow mode: the lower leans sqrt(2) times as far, and w^2 = (2 - sqrt(2)) g / l.
TEST(Textbook, ADoublePendulumHasItsNormalMode) {
    constexpr double lean = 0.01;
    World world;
    const Vec2 upper_place = polar(1, lean - pi / 2);
    const BodyId upper = hang(world, {0, 0}, ball(upper_place), 1).bob;
    world.add(String{upper, world.add(ball(upper_place + polar(1, std::numbers::sqrt2 * lean - pi / 2))), 1});
    const double frequency = std::sqrt((2 - std::numbers::sqrt2) * g);
    double worst = 0;
    run_for(world, 10, [&] {
        worst = std::max(worst, std::abs(world.body(upper).position.x / lean - std::cos(frequency * world.time())));
    });
    EXPECT_LT(worst, 0.01);
}

// The peg's push, m g cos(angle) - m v^2 / r, ends at cos(angle) = 2/3. The horizontal speed is constant from there.
TEST(Textbook, ABallLeavesARoundPegAtTwoThirdsOfItsHeight) {
    constexpr double start = 0.01;  // rad from the top.
    World world;
    world.add(Body{.radius = 0.9, .fixed = true});
    const BodyId id = world.add(puck(polar(1, pi / 2 - start), {}));
    run_for(world, 3);
    const double cosine = 2 * std::cos(start) / 3;
    EXPECT_NEAR(world.body(id).velocity.x, std::sqrt(g * cosine) * cosine, 2e-3);
}

TEST(Textbook, APuckSlidesDownASlopeOnlyPastItsFrictionAngle) {
    constexpr double angle = 0.5;  // rad; its tangent is 0.546.
    for (const double friction : {0.0, 0.3, 0.54, 0.55}) {
        World world;
        world.add(Wall{polar(-50, angle), polar(50, angle)});
        const BodyId id = world.add(puck(on_slope(angle, 0), {}, friction));
        run_for(world, 3);
        const double acceleration = g * std::max(0.0, std::sin(angle) - friction * std::cos(angle));
        EXPECT_THAT(world.body(id).position, IsNear(on_slope(angle, -acceleration * 4.5), 1e-4)) << friction;
    }
}

TEST(Textbook, APuckSentUpARoughSlopeComesBackSlower) {
    constexpr double angle = 0.5;
    const double up = g * (std::sin(angle) + 0.2 * std::cos(angle));
    const double down = g * (std::sin(angle) - 0.2 * std::cos(angle));
    World world;
    world.add(Wall{polar(-50, angle), polar(50, angle)});
    const BodyId id = world.add(puck(on_slope(angle, 0), polar(5, angle), 0.2));
    run_for(world, 2);
    const double descent = 2 - 5 / up;
    EXPECT_THAT(world.body(id).position, IsNear(on_slope(angle, 12.5 / up - down * descent * descent / 2), 5e-3));
}

TEST(Textbook, ATowedPuckLoadsItsStringWithItsFrictionAndItsInertia) {
    World world;
    world.add(ground);
    Body tug = with_mass(3, puck({1, 0.1}, {}));
    tug.force = {20, 0};
    const BodyId towed = world.add(with_mass(2, puck({0, 0.1}, {}, 0.4)));
    const StringId cord = world.add(String{towed, world.add(tug), 1});
    run_for(world, 2);
    const double acceleration = (20 - 0.4 * 2 * g) / 5;
    EXPECT_NEAR(world.body(towed).velocity.x, 2 * acceleration, 1e-4);
    EXPECT_NEAR(world.tension(cord), 0.4 * 2 * g + 2 * acceleration, 1e-3);
}

TEST(Textbook, DecelerationNeverAddsEnergyWhereABodyTurnsRound) {
    for (const double deceleration : {2.0, 12.0}) {
        for (const double speed : {0.02, 0.08, 0.11, 0.15}) {
            World world;
            world.add(Body{.velocity = {0.01, speed}, .deceleration = deceleration});
            double last = energy_of(world);
            run_for(world, 0.2, [&] {
                EXPECT_LE(energy_of(world), last + 1e-12) << deceleration << " m/s^2, " << speed << " m/s";
                last = energy_of(world);
            });
        }
    }
}

// The string and the contact pull and push almost along one line, which leaves the ball a narrow wedge to lie in.
TEST(Textbook, ABallTiedTightAgainstAPegGainsNoEnergyAndStops) {
    World world;
    const BodyId peg = world.add(Body{.radius = 0.213, .fixed = true, .restitution = 0.46, .friction = 0.8});
    const Vec2 place = polar(0.213 + 0.154, pi + 0.5645);
    const Vec2 knot{0, -0.033};
    const BodyId id = world.add(Body{.position = place, .radius = 0.154, .restitution = 1, .friction = 0.8});
    world.add(String{id, peg, length(place + knot), 0, knot});
    const double first = energy_of(world);
    double most = first;
    run_for(world, 1, [&] { most = std::max(most, energy_of(world)); });
    EXPECT_LT(most - first, g * 1e-4);  // The work of lifting it by 0.1 mm.
    EXPECT_THAT(world.body(id).velocity, IsNear({}, 1e-3));
}

// The ramp takes the part of the velocity that points into it, and leaves v cos(angle).
TEST(WallJoints, AConcaveOneIsADeadImpactWithTheRamp) {
    for (const double angle : {0.02, 0.3, 1.0}) {
        World world;
        world.add(Wall{{-5, 0}, {0, 0}});
        world.add(Wall{polar(20, angle), {0, 0}});
        const BodyId id = world.add(puck({-1, 0.1}, {6, 0}));
        run_for(world, 0.4);
        const double arrival = (1 - 0.1 * std::tan(angle / 2)) / 6;
        const double speed = 6 * std::cos(angle) - g * std::sin(angle) * (0.4 - arrival);
        EXPECT_THAT(world.body(id).velocity, IsNear(polar(speed, angle), 5e-3)) << angle;
    }
}

// With v^2 > g r the ball cannot follow the corner, so it leaves on a parabola.
TEST(WallJoints, AConvexOneLaunchesAFastBall) {
    World world;
    world.add(Wall{{-5, 0}, {0, 0}});
    world.add(Wall{{0, 0}, polar(20, -1)});
    const BodyId id = world.add(puck({-1.01, 0.1}, {4, 0}));
    run_for(world, 0.75);
    const double flight = 0.75 - 1.01 / 4;
    EXPECT_THAT(world.body(id).position, IsNear({4 * flight, 0.1 - g * flight * flight / 2}, 5e-3));
}

TEST(WallJoints, AConvexOneTakesNoEnergyFromASlowBall) {
    World world;
    world.add(Wall{{-5, 0}, {0, 0}});
    world.add(Wall{{0, 0}, polar(20, -0.3)});
    const BodyId id = world.add(puck({-0.1, 0.1}, {0.3, 0}));
    run_for(world, 1);
    const Body sliding = world.body(id);
    EXPECT_THAT(sliding.velocity, IsNear(polar(std::sqrt(0.09 + 2 * g * (0.1 - sliding.position.y)), -0.3), 5e-3));
}

TEST(WallJoints, ThePostUnderATDoesNotTripABallOnTop) {
    for (const double speed : {0.5, 5.0, 50.0}) {
        World world;
        world.add(Wall{{0, -1}, {0, 0}});
        world.add(ground);
        const BodyId id = world.add(ball({-0.51 * speed, 0.1}, {speed, 0}, 0.9));
        run_for(world, 1);
        EXPECT_THAT(world.body(id).position, IsNear({0.49 * speed, 0.1}, 1e-4)) << speed;
    }
}

TEST(WallJoints, ThePostOnATTurnsABallBack) {
    World world;
    world.add(ground);
    world.add(Wall{{0, 0}, {0, 1}});
    const BodyId id = world.add(ball({-1.12, 0.1}, {2, 0}, 0.5));
    run_for(world, 1);
    EXPECT_THAT(world.body(id).position, IsNear({-0.1 - 0.49, 0.1}, 1e-6));
}

TEST(Sleep, SparesASmallSwing) {
    for (const double reach : {1e-2, 1e-3, 1e-4}) {
        World world;
        const BodyId bob = hang(world, {0, 0}, ball(polar(1, reach - pi / 2)), 1).bob;
        run_for(world, 30);
        const Body swinging = world.body(bob);
        EXPECT_NEAR(std::hypot(swinging.position.x, swinging.velocity.x / std::sqrt(g)) / reach, 1, 0.01) << reach;
    }
}

TEST(Sleep, SparesASlowSlideAlongASmoothFloor) {
    World world;
    world.add(ground);
    const BodyId alone = world.add(puck({0, 0.1}, {1e-3, 0}));
    const BodyId laden = world.add(puck({5, 0.1}, {1e-3, 0}));
    world.add(puck({5, 0.3}, {1e-3, 0}));
    run_for(world, 2);
    EXPECT_NEAR(world.body(alone).position.x, 2e-3, 1e-6);
    EXPECT_NEAR(world.body(laden).position.x, 5 + 2e-3, 1e-6);
}

TEST(Sleep, SparesABallThatStartsDownTheGentlestSlope) {
    constexpr double angle = 1e-4;
    World world;
    world.add(Wall{polar(-50, angle), polar(50, angle)});
    const BodyId id = world.add(puck(on_slope(angle, 0), {}));
    run_for(world, 10);
    EXPECT_THAT(world.body(id).position, IsNear(on_slope(angle, -g * std::sin(angle) * 50), 1e-5));
}

TEST(Sleep, EndsAtTheGentlestTouch) {
    World world(weightless);
    const BodyId near = world.add(ball({0, 0}));
    const BodyId far = world.add(ball({0.2, 0}));
    run_for(world, 2);
    ASSERT_TRUE(world.at_rest());
    world.add(ball({-0.2 - 1e-6, 0}, {1e-6, 0}));
    run_for(world, 2);
    EXPECT_THAT(world.body(near).velocity, IsNear({}, 1e-12));
    EXPECT_THAT(world.body(far).velocity, IsNear({1e-6, 0}, 1e-12));
}

TEST(Sleep, EndsAtAGentleTouchOnTheFloor) {
    World world;
    world.add(ground);
    const BodyId sleeper = world.add(ball({0, 0.1}));
    run_for(world, 2);
    ASSERT_TRUE(world.at_rest());
    world.add(ball({-0.202, 0.1}, {2e-3, 0}));
    run_for(world, 2);
    EXPECT_THAT(world.body(sleeper).velocity, IsNear({2e-3, 0}, 1e-8));
}

TEST(Sleep, EndsAtATugOnASlackString) {
    World world(weightless);
    const BodyId sleeper = world.add(ball({0, 0}));
    run_for(world, 2);
    world.add(String{sleeper, world.add(ball({1, 0}, {0.5, 0})), 3});
    run_for(world, 5);
    EXPECT_THAT(world.body(sleeper).position, IsNear({0.25, 0}, 1e-9));
}

/// The upper string presses the bead on the wall harder than the swing can pull it off, so the bead is a fixed pivot.
TEST(RopeAgainstAWall, SwingsFromTheBeadThatIsWedgedThere) {
    constexpr double swing = 0.1;  // rad
    const Vec2 pivot{0.6, -0.8};
    for (const double friction : {0.0, 0.3}) {
        World world;
        world.add(Wall{.a = {0.5, -1}, .b = {0.5, 0}, .friction = friction});
        Body grain = ball(pivot, {}, 0);
        grain.friction = friction;
        const BodyId bead = hang(world, {0, 0}, grain, 1).bob;
        const BodyId bob = world.add(with_mass(100, ball(pivot + polar(1, swing - pi / 2))));
        world.add(String{bead, bob, 1});
        const double frequency = std::sqrt(g) / (1 + swing * swing / 16);  // rad/s
        run_for(world, 2.5, [&] {
            ASSERT_THAT(world.body(bead).position, IsNear(pivot, 1e-4));  // The string may stretch by its slop.
            ASSERT_NEAR(world.body(bob).position.x, pivot.x + std::sin(swing * std::cos(frequency * world.time())),
                        2e-4);
        });
    }
}

}  // namespace
}  // namespace tautline::physics
