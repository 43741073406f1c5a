// What a world reports: its events, tensions, energy and momentum.

#include <algorithm>

#include "tests/physics/laboratory.hpp"
#include "tests/physics/transcript.hpp"

namespace tautline::physics {
namespace {

using testing::IsEmpty;
using testing::VariantWith;

using Events = AtATickRate;

TEST_P(Events, AnImpactNamesBothBodiesItsInstantAndItsImpulse) {
    const BodyId left = floating.add(with_mass(2, ball({0, 1}, {3, 0}, 0.5)));
    const BodyId right = floating.add(with_mass(6, ball({1.1, 1}, {-1, 0})));
    const auto impacts = only<Impact>(record(floating, 1));
    ASSERT_EQ(impacts.size(), 1);
    const auto& impact = impacts[0];
    const bool left_first = impact.body == left;
    EXPECT_EQ(impact.body, left_first ? left : right);
    EXPECT_THAT(impact.other, VariantWith<BodyId>(left_first ? right : left));
    EXPECT_THAT(impact.normal, IsNear({left_first ? -1.0 : 1.0, 0}, exact));
    EXPECT_NEAR(impact.time, 0.9 / 4, exact);
    EXPECT_THAT(impact.point, IsNear({0.1 + 3 * 0.9 / 4, 1}, exact));
    EXPECT_NEAR(impact.impulse, 1.5 * 4 / (1.0 / 2 + 1.0 / 6), exact);  // (1 + e) v / (1/ma + 1/mb)
}

TEST_P(Events, EachBounceOnAWallIsOneImpact) {
    constexpr double e = 0.8;
    const WallId floor = falling.add(ground);
    const BodyId id = falling.add(with_mass(3, ball({0, 1.1}, {1, 0}, e)));
    const auto impacts = only<Impact>(record(falling, 2));
    double time = std::sqrt(2 / g);
    double speed = g * time;
    ASSERT_EQ(impacts.size(), 3);  // At 0.45, 1.17 and 1.75 s.
    for (const auto& impact : impacts) {
        EXPECT_EQ(impact.body, id);
        EXPECT_THAT(impact.other, VariantWith<WallId>(floor));
        EXPECT_NEAR(impact.time, time, exact);
        EXPECT_NEAR(impact.impulse, 3 * (1 + e) * speed, exact);
        EXPECT_THAT(impact.point, IsNear({time, 0}, exact));
        EXPECT_THAT(impact.normal, IsNear({0, 1}, exact));
        speed *= e;
        time += 2 * speed / g;
    }
}

TEST_P(Events, ADeadLandingIsOneImpactAndLyingThereIsNone) {
    const BodyId peg = falling.add(Body{.position = {0, -0.5}, .fixed = true});
    const BodyId id = falling.add(ball({0, 1.1}, {}, 0));
    const auto impacts = only<Impact>(record(falling, 3));
    ASSERT_EQ(impacts.size(), 1);
    EXPECT_EQ(impacts[0].body, id);
    EXPECT_THAT(impacts[0].other, VariantWith<BodyId>(peg));
    EXPECT_NEAR(impacts[0].impulse, std::sqrt(2 * g), exact);
}

TEST_P(Events, AnImpactOnTheJointOfTwoWallsAddsUpToOneImpulse) {
    floating.add(Wall{{-1, 0}, {0, 0}});
    floating.add(Wall{{0, 0}, {1, 0}});
    floating.add(ball({0, 1}, {0, -2}));
    double impulse = 0;
    for (const auto& impact : only<Impact>(record(floating, 1))) impulse += impact.impulse;
    EXPECT_NEAR(impulse, 4, 1e-6);
}

TEST_P(Events, ASnapIsTautAndItsReboundSlack) {
    const StringId cord = hang(floating, {0, 0}, with_mass(2, ball({0.3, 0}, {3, 0})), 1, 0.5).cord;
    const auto events = record(floating, 1);
    const auto taut = only<StringTaut>(events);
    const auto slack = only<StringSlack>(events);
    ASSERT_EQ(taut.size(), 1);
    EXPECT_EQ(taut[0].string, cord);
    EXPECT_NEAR(taut[0].time, 0.7 / 3, exact);
    EXPECT_NEAR(taut[0].impulse, 2 * 1.5 * 3, exact);
    ASSERT_EQ(slack.size(), 1);
    EXPECT_EQ(slack[0].string, cord);
    EXPECT_NEAR(slack[0].time, taut[0].time, tick_length);
    EXPECT_THAT(only<Impact>(events), IsEmpty());
}

TEST_P(Events, ADeadSnapStaysTaut) {
    const StringId cord = hang(falling, {0, 0}, ball({0, -0.5}), 1).cord;
    const auto events = record(falling, 2);
    const auto taut = only<StringTaut>(events);
    ASSERT_EQ(taut.size(), 1);
    EXPECT_NEAR(taut[0].time, std::sqrt(1 / g), exact);
    EXPECT_NEAR(taut[0].impulse, std::sqrt(g), exact);
    EXPECT_THAT(only<StringSlack>(events), IsEmpty());
    EXPECT_NEAR(falling.tension(cord), g, 1e-6);
}

TEST_P(Events, ASwingingPendulumReportsNothing) {
    hang(falling, {0, 0}, ball(polar(1, -0.3)), 1);
    EXPECT_THAT(record(falling, 5), IsEmpty());
}

// With v^2 = 3.5 g l at the bottom, the tension ends 120 degrees round. The bob flies for sqrt(6 l / g), and the
// string catches it at the bottom again, where it falls at (3/4) sqrt(6 g l).
TEST_P(Events, AStringGoesSlackWhenItsTensionEnds) {
    constexpr int slices = 2000;
    constexpr double slice = 2 * pi / 3 / slices;
    double rise_time = 0;
    for (int i = 0; i < slices; ++i) rise_time += slice / std::sqrt(g * (1.5 + 2 * std::cos((i + 0.5) * slice)));

    hang(falling, {0, 0}, ball({0, -1}, {std::sqrt(3.5 * g), 0}), 1);
    const auto events = record(falling, 2);
    const auto slack = only<StringSlack>(events);
    const auto taut = only<StringTaut>(events);
    ASSERT_EQ(slack.size(), 1);
    EXPECT_NEAR(slack[0].time, rise_time, 2 * tick_length);
    ASSERT_EQ(taut.size(), 1);
    EXPECT_NEAR(taut[0].time, rise_time + std::sqrt(6 / g), 2e-3);
    EXPECT_NEAR(taut[0].impulse, 0.75 * std::sqrt(6 * g), 0.02);
}

void expect_one_visit(const std::vector<Event>& events, BodyId body, ZoneId zone, double from, double until) {
    const auto elsewhere = [&](const auto& crossing) { return crossing.body != body || crossing.zone != zone; };
    auto entered = only<ZoneEntered>(events);
    auto left = only<ZoneLeft>(events);
    std::erase_if(entered, elsewhere);
    std::erase_if(left, elsewhere);
    ASSERT_EQ(entered.size(), 1);
    ASSERT_EQ(left.size(), 1);
    EXPECT_NEAR(entered[0].time, from, exact);
    EXPECT_NEAR(left[0].time, until, exact);
}

TEST_P(Events, ABulletIsSeenInZonesThatItCrossesWithinATick) {
    const ZoneId circle = floating.add(Zone{Circle{{3, 0.03}, 0.05}});
    const ZoneId box = floating.add(Zone{Box{{5, -1}, {5.01, 1}}});
    floating.add(Zone{Circle{{7, 0.06}, 0.05}});  // The body's edge passes through, but not its centre.
    const BodyId id = floating.add(ball({0, 0}, {1000, 0}));
    const auto events = record(floating, 1);
    expect_one_visit(events, id, circle, 2.96e-3, 3.04e-3);
    expect_one_visit(events, id, box, 5e-3, 5.01e-3);
    EXPECT_EQ(events.size(), 4);
}

TEST_P(Events, ABodyIsSeenInAZoneThatItBouncesStraightOutOf) {
    floating.add(Wall{{1.1, -1}, {1.1, 1}});
    const ZoneId goal = floating.add(Zone{Box{{0.99, -1}, {2, 1}}});
    const BodyId id = floating.add(ball({0, 0}, {130, 0}));
    expect_one_visit(record(floating, 1), id, goal, 0.99 / 130, 1.01 / 130);
}

TEST_P(Events, ABodyIsSeenInAZoneThatOnlyTheTopOfItsArcReaches) {
    constexpr double top_time = 0.5083;  // s, midway between two ticks at 60 a second.
    constexpr double stay = 0.002;       // s on either side of the top.
    const ZoneId zone = falling.add(Zone{Box{{-5, g * (top_time * top_time - stay * stay) / 2}, {5, 5}}});
    const BodyId id = falling.add(ball({0, 0}, {1, g * top_time}));
    expect_one_visit(record(falling, 1), id, zone, top_time - stay, top_time + stay);
}

TEST_P(Events, RestIsReportedOnceEachTimeEverythingStops) {
    floating.add(Body{.velocity = {1, 0}, .deceleration = 1});
    const BodyId last = floating.add(Body{.position = {0, 5}, .velocity = {2.5, 0}, .deceleration = 1});
    for (const double stop : {2.5, 6 + 1.5}) {
        const auto rests = only<CameToRest>(record(floating, 6));
        ASSERT_EQ(rests.size(), 1);
        EXPECT_GE(rests[0].time, stop - exact);
        EXPECT_LE(rests[0].time, stop + 1);
        EXPECT_TRUE(floating.at_rest());
        floating.apply_impulse(last, {0, 1.5});
        EXPECT_FALSE(floating.at_rest());
    }
}

TEST_P(Events, TheTopOfAThrowIsNoRest) {
    falling.add(ball({0, 0}, {0, g}));
    EXPECT_THAT(record(falling, 2), IsEmpty());
}

TEST_P(Events, ComeInTimeOrderWithinTheirTick) {
    add_busy_box(falling, {0, 0});
    falling.report_events(true);
    std::size_t count = 0;
    run_for(falling, 2, [&] {
        const auto events = falling.events();
        count += events.size();
        EXPECT_TRUE(std::ranges::is_sorted(events, {}, &Event::time));
        if (events.empty()) return;
        EXPECT_GE(events.front().time, falling.time() - 1 / GetParam() - exact);
        EXPECT_LE(events.back().time, falling.time() + exact);
    });
    EXPECT_GE(count, 18);  // Each loose ball lands.
}

INSTANTIATE_TEST_SUITE_P(TicksASecond, Events, testing::Values(1, 60, 1000), testing::PrintToStringParamName());

TEST(Reports, EditsCarryBodiesIntoAndOutOfZones) {
    World world(weightless);
    world.report_events(true);
    const ZoneId zone = world.add(Zone{Circle{{0, 0}, 1}});
    world.add(anchor({0, 0}));  // Zones ignore fixed bodies.
    const BodyId id = world.add(ball({0.5, 0}));
    auto events = record(world, 1);
    world.set(id, ball({5, 0}));
    std::ranges::copy(record(world, 1), std::back_inserter(events));
    expect_one_visit(events, id, zone, 0, 1);
    EXPECT_EQ(only<ZoneEntered>(events).size(), 1);
}

TEST(Reports, ALengthenedStringGoesSlackThenTaut) {
    World world;
    const StringId cord = hang(world, {0, 0}, ball({0, -1}), 1).cord;
    record(world, 2);
    world.set_length(cord, 1.5);
    const auto events = record(world, 1);
    ASSERT_EQ(only<StringSlack>(events).size(), 1);
    ASSERT_EQ(only<StringTaut>(events).size(), 1);
    EXPECT_NEAR(only<StringSlack>(events)[0].time, 2, tick_length + exact);
    EXPECT_NEAR(only<StringTaut>(events)[0].time, 2 + std::sqrt(1 / g), 1e-6);
}

TEST(Reports, OnlyLossesAreReportedUnlessEventsAreWanted) {
    World world(Settings{.gravity = {0, 0}, .bounds = Box{{-1, -1}, {1, 1}}});
    world.add(Wall{{0.2, -1}, {0.2, 1}});
    world.add(ball({0, 0}, {100, 0}));
    world.step();
    ASSERT_EQ(world.events().size(), 1);
    EXPECT_TRUE(std::holds_alternative<BodyLost>(world.events()[0].what));
    world.step();
    EXPECT_THAT(world.events(), IsEmpty());
}

TEST(Reports, EventsDoNotChangeTheMotion) {
    World watched;
    add_busy_box(watched, {0, 0});
    World unwatched(watched.save());
    EXPECT_THAT(record(watched, 5), testing::Not(IsEmpty()));
    run_for(unwatched, 5);
    EXPECT_EQ(transcript_of(watched), transcript_of(unwatched));
}

TEST(Reports, EachStringOfAChainCarriesWhatHangsBelowItAwakeOrAsleep) {
    World world;
    const Pendulum upper = hang(world, {0, 0}, with_mass(2, ball({0, -1})), 1);
    const BodyId weight = world.add(with_mass(5, ball({0, -2})));
    const StringId lower = world.add(String{weight, upper.bob, 1});
    const StringId spare = world.add(String{upper.pivot, weight, 3});
    for (const double seconds : {tick_length, 3.0}) {
        run_for(world, seconds);
        EXPECT_NEAR(world.tension(upper.cord), 7 * g, 1e-6);
        EXPECT_NEAR(world.tension(lower), 5 * g, 1e-6);
        EXPECT_EQ(world.tension(spare), 0);
    }
    EXPECT_TRUE(world.at_rest());
}

TEST(Reports, EnergyAndMomentumAreSumsOverTheFreeBodies) {
    World world;
    world.add(Body{.position = {1, 2}, .velocity = {3, 4}, .mass = 2, .force = {5, 0}});
    world.add(Body{.position = {9, -1}, .velocity = {-1, 0}, .mass = 3});
    world.add(Body{.position = {-9, 7}, .velocity = {1, 1}, .fixed = true});
    EXPECT_NEAR(world.kinetic_energy(), 25 + 1.5, exact);
    EXPECT_NEAR(world.potential_energy(), 4 * g - 5 - 3 * g, exact);
    EXPECT_THAT(world.momentum(), IsNear({3, 8}, exact));

    run_for(world, 1);
    EXPECT_NEAR(energy_of(world), 21.5 + g, exact);
    EXPECT_THAT(world.momentum(), IsNear({3 + 5, 8 - 5 * g}, exact));
}

}  // namespace
}  // namespace tautline::physics
