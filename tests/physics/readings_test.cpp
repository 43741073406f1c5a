// Impulses, tensions and events where the solver, and not the law of impact, does most of the work.

#include "tests/physics/laboratory.hpp"
#include "tests/physics/transcript.hpp"

namespace tautline::physics {
namespace {

using Readings = AtATickRate;

double impulse_on(BodyId body, const std::vector<Event>& events) {
    double sum = 0;
    for (const auto& impact : only<Impact>(events)) {
        if (impact.body == body || impact.other == decltype(impact.other){body}) sum += impact.impulse;
    }
    return sum;
}

double impulse_on(StringId string, const std::vector<Event>& events) {
    double sum = 0;
    for (const auto& snap : only<StringTaut>(events)) sum += snap.string == string ? snap.impulse : 0;
    return sum;
}

TEST_P(Readings, AHammerOnANutReportsItsWholeMomentum) {
    falling.add(ground);
    falling.add(with_mass(0.1, ball({0, 0.1}, {}, 0)));
    const BodyId hammer = falling.add(with_mass(10, ball({0, 1.3}, {}, 0)));
    EXPECT_NEAR(impulse_on(hammer, record(falling, 1)) / (10 * std::sqrt(2 * g)), 1, 1e-3);
}

TEST_P(Readings, SoDoesOneOnANutThatOnlyTouchesItsWall) {
    floating.add(ground);
    floating.add(with_mass(0.1, ball({0, 0.1}, {}, 0)));
    const BodyId hammer = floating.add(with_mass(10, ball({0, 1.3}, {0, -3}, 0)));
    EXPECT_NEAR(impulse_on(hammer, record(floating, 1)) / 30, 1, 1e-3);
}

TEST_P(Readings, ASnapBelowALightKnotReportsTheWholeMomentum) {
    for (const double fall : {1.0, 3e-4}) {
        World world(falling.settings());
        const BodyId knot = hang(world, {0, 0}, with_mass(0.01, ball({0, -1})), 1).bob;
        const StringId lower = world.add(String{knot, world.add(with_mass(10, ball({0, -1.5}))), 0.5 + fall});
        EXPECT_NEAR(impulse_on(lower, record(world, 1)) / (10 * std::sqrt(2 * g * fall)), 1, 1e-3) << fall;
    }
}

TEST_P(Readings, LikeStringsShareASnap) {
    for (const double fall : {0.5, 3e-3}) {
        World world(falling.settings());
        const Pendulum first = hang(world, {0, 0}, with_mass(10, ball({0, -1})), 1 + fall);
        const StringId second = world.add(String{first.bob, first.pivot, 1 + fall});
        const auto events = record(world, 1);
        for (const StringId cord : {first.cord, second})
            EXPECT_NEAR(impulse_on(cord, events) / (5 * std::sqrt(2 * g * fall)), 1, 1e-3) << fall;
    }
}

TEST_P(Readings, AShortSnapIsAnEventAndNoTension) {
    constexpr double fall = 0.003;  // m
    const StringId cord = hang(falling, {0, 0}, with_mass(100, ball({0, -1})), 1 + fall).cord;
    EXPECT_EQ(falling.tension(cord), 0);
    falling.report_events(true);
    std::vector<Event> events;
    run_for(falling, 1, [&] {
        events.insert(events.end(), falling.events().begin(), falling.events().end());
        EXPECT_LE(falling.tension(cord), 100 * g * (1 + 1e-6));
    });
    const auto snaps = only<StringTaut>(events);
    ASSERT_EQ(snaps.size(), 1);
    EXPECT_NEAR(snaps[0].time, std::sqrt(2 * fall / g), 1e-6);
    EXPECT_NEAR(snaps[0].impulse / (100 * std::sqrt(2 * g * fall)), 1, 1e-3);
}

TEST_P(Readings, AShortDropIsOneImpact) {
    constexpr double fall = 0.002;  // m
    falling.add(ground);
    falling.add(with_mass(100, ball({0, 0.1 + fall}, {}, 0)));
    const auto impacts = only<Impact>(record(falling, 1));
    ASSERT_EQ(impacts.size(), 1);
    EXPECT_NEAR(impacts[0].impulse / (100 * std::sqrt(2 * g * fall)), 1, 1e-3);
}

TEST_P(Readings, SlidingOverTheJointsOfAFloorIsNoImpact) {
    for (int i = 0; i < 40; ++i) falling.add(Wall{{0.25 * i, 0}, {0.25 * (i + 1), 0}});
    falling.add(ball({0.1, 0.1}, {0.3, 0}, 0));
    falling.add(ball({2.1, 0.1}, {2.3, 0}, 0));
    EXPECT_THAT(only<Impact>(record(falling, 3)), testing::IsEmpty());
}

TEST_P(Readings, LikeStringsShareALoadAwakeOrAsleep) {
    const BodyId seat = falling.add(Body{.position = {0, -1}, .radius = 0.3, .mass = 30});
    std::vector<StringId> cords;
    for (const double x : {-0.2, 0.0, 0.2})
        cords.push_back(falling.add(String{.a = falling.add(anchor({x, 0})), .b = seat, .offset_b = {x, 0}}));
    for (const double seconds : {0.0, 0.1, 3.0}) {
        run_for(falling, seconds);
        for (const StringId cord : cords) EXPECT_NEAR(falling.tension(cord), 10 * g, 1e-3) << seconds;
    }
    EXPECT_TRUE(falling.at_rest());
}

TEST_P(Readings, AWhirlsTensionIsRightAtAnySpeed) {
    for (const double speed : {3.0, 100.0, 350.0, 400.0, 2000.0, 9000.0}) {
        World world(floating.settings());
        const StringId cord = hang(world, {0, 0}, Body{{0.1, 0}, {0, speed}, 0.01}, 0.1).cord;
        for (int tick = 0; tick < 2; ++tick, world.step())
            EXPECT_NEAR(world.tension(cord) * 0.1 / (speed * speed), 1, 1e-3) << speed;
    }
}

TEST_P(Readings, RestComesThoughTheMotionEndedWithinATick) {
    floating.add(ground);
    floating.add(ball({0, 0.105}, {0, -10}, 0));
    EXPECT_EQ(only<CameToRest>(record(floating, 3)).size(), 1);
    falling.add(ground);
    falling.add(ball({0, 0.1005}, {}, 0));
    EXPECT_EQ(only<CameToRest>(record(falling, 3)).size(), 1);
}

INSTANTIATE_TEST_SUITE_P(TicksASecond, Readings, testing::Values(1, 60, 1000), testing::PrintToStringParamName());

TEST(Tension, IsKnownBeforeAStepAndAfterAnEdit) {
    World world;
    const Pendulum swing = hang(world, {0, 0}, with_mass(2, ball(polar(1, -pi / 6), polar(3, pi / 3))), 1);
    EXPECT_NEAR(world.tension(swing.cord), 2 * (g / 2 + 9), 1e-6);
    world.set(swing.bob, with_mass(5, ball({0, -1})));
    EXPECT_NEAR(world.tension(swing.cord), 5 * g, 1e-6);
    world.add(with_mass(3, ball({0, -0.8})));
    EXPECT_NEAR(world.tension(swing.cord), 8 * g, 1e-4) << "a ball lies on the bob";
    world.set_length(swing.cord, 1.1);
    EXPECT_EQ(world.tension(swing.cord), 0);
}

TEST(Tension, IsReadWithoutChangingTheWorld) {
    World watched;
    add_busy_box(watched, {0, 0});
    World unwatched(watched.save());
    double sum = 0;
    run_for(watched, 5, [&] { sum += watched.tension(watched.string_ids().front()); });
    run_for(unwatched, 5);
    EXPECT_GT(sum, 0);
    EXPECT_EQ(watched.save().solver, unwatched.save().solver);
    EXPECT_EQ(transcript_of(watched), transcript_of(unwatched));
}

}  // namespace
}  // namespace tautline::physics
