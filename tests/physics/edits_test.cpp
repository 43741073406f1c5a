// Changes between ticks: what they do, what they wake, and what is refused.

#include <functional>
#include <limits>
#include <string>

#include "server/physics/ranges.hpp"
#include "tests/physics/laboratory.hpp"

namespace tautline::physics {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using Reason = WorldError::Reason;

TEST(Edits, PartsReadBackAsTheyWereAddedAndSet) {
    World world;
    Body body{{1, 2}, {3, 4}, 0.25, 6, false, 0.7, 0.8, 0.9, 1.1, {2, 3}};
    const BodyId body_id = world.add(body);
    String string{body_id, world.add(anchor({0, 0})), 5, 0.3, {0.1, 0}, {0, 0.2}};
    Wall wall{{-1, 0}, {1, 0}, 0.4, 0.6};
    Zone zone = Circle{{1, 1}, 2};
    const StringId string_id = world.add(string);
    const WallId wall_id = world.add(wall);
    const ZoneId zone_id = world.add(zone);
    const auto expect_read_back = [&] {
        EXPECT_EQ(world.body(body_id), body);
        EXPECT_EQ(world.string(string_id), string);
        EXPECT_EQ(world.wall(wall_id), wall);
        EXPECT_EQ(world.zone(zone_id), zone);
    };
    expect_read_back();

    world.set(body_id, body = ball({7, 8}, {9, 10}));
    world.set(string_id, string = String{string.b, string.a, 20});
    world.set(wall_id, wall = ground);
    world.set(zone_id, zone = Box{{0, 0}, {1, 1}});
    expect_read_back();
}

TEST(Edits, ImpulseForceMassAndGravityActFromTheNextTick) {
    World world(weightless);
    const BodyId id = world.add(with_mass(2, ball({0, 0})));
    world.apply_impulse(id, {4, 0});
    run_for(world, 1);
    EXPECT_THAT(world.body(id).position, IsNear({2, 0}, exact));

    world.set_force(id, {0, 6});
    run_for(world, 1);
    EXPECT_THAT(world.body(id).position, IsNear({4, 1.5}, exact));

    world.set(id, with_mass(6, world.body(id)));
    run_for(world, 1);
    EXPECT_THAT(world.body(id).velocity, IsNear({2, 4}, exact));

    world.set_gravity({-2, -1});
    run_for(world, 1);
    EXPECT_THAT(world.body(id).velocity, IsNear({0, 4}, exact));
}

TEST(Edits, ABodyMeetsWhatWasPutInItsWayAndNotWhatWasTakenOut) {
    World world(weightless);
    const WallId taken_out = world.add(Wall{{2, -1}, {2, 1}});
    const WallId moved = world.add(Wall{{3, -1}, {3, 1}});
    const BodyId id = world.add(ball({0, 0}, {1, 0}));
    run_for(world, 1.5);
    world.remove(taken_out);
    world.set(moved, Wall{{4.1, -1}, {4.1, 1}});
    run_for(world, 3);
    EXPECT_THAT(world.body(id).position, IsNear({3.5, 0}, exact));

    const BodyId target = world.add(ball({2.8, 0}));
    run_for(world, 1);
    EXPECT_THAT(world.body(id).position, IsNear({3, 0}, exact));
    EXPECT_THAT(world.body(target).position, IsNear({2.3, 0}, exact));
}

TEST(Edits, ACutStringLetsGoAlongTheTangent) {
    World world(weightless);
    const Pendulum whirled = hang(world, {0, 0}, ball({1, 0}, {0, 5}), 1);
    run_for(world, 1);
    const Body released = world.body(whirled.bob);
    world.remove(whirled.cord);
    run_for(world, 1);
    EXPECT_THAT(world.body(whirled.bob).position, IsNear(released.position + released.velocity, exact));
}

TEST(Edits, AShortenedStringLiftsItsLoadWithoutFlingingIt) {
    World world;
    const Pendulum hung = hang(world, {0, 0}, ball({0, -2}), 2);
    run_for(world, 2);
    world.set_length(hung.cord, 1);
    double fastest = 0;
    run_for(world, 0.5, [&] { fastest = std::max(fastest, length(world.body(hung.bob).velocity)); });
    EXPECT_THAT(world.body(hung.bob).position, IsNear({0, -1}, 0.01));
    EXPECT_LT(fastest, 0.01);
}

TEST(Edits, AGrownBodyRisesOutOfTheFloorWithoutJumping) {
    World world;
    world.add(ground);
    const BodyId id = world.add(ball({0, 0.1}));
    run_for(world, 2);
    Body grown = world.body(id);
    grown.radius = 0.5;
    world.set(id, grown);
    run_for(world, 0.5);
    EXPECT_THAT(world.body(id).position, IsNear({0, 0.5}, 0.005));
    EXPECT_THAT(world.body(id).velocity, IsNear({}, 0.01));
}

TEST(Edits, ABodyThatIsFixedStopsAndOneThatIsFreedFalls) {
    World world;
    const BodyId id = world.add(ball({0, 0}, {1, 0}));
    run_for(world, 1);
    Body body = world.body(id);
    body.fixed = true;
    world.set(id, body);
    run_for(world, 1);
    body = world.body(id);
    EXPECT_THAT(body.position, IsNear({1, -g / 2}, exact));
    EXPECT_EQ(body.velocity, Vec2{});

    body.fixed = false;
    world.set(id, body);
    run_for(world, 1);
    EXPECT_THAT(world.body(id).position, IsNear({1, -g}, exact));
}

TEST(Edits, RemovingABodyRemovesItsStringsAndNoOthers) {
    World world;
    const Pendulum first = hang(world, {0, 0}, ball({0, -1}), 1);
    const Pendulum second = hang(world, {5, 0}, with_mass(2, ball({5, -1})), 1);
    world.add(String{first.bob, second.bob, 10});
    run_for(world, 0.1);
    world.remove(first.bob);
    EXPECT_THAT(world.body_ids(), ElementsAre(first.pivot, second.pivot, second.bob));
    EXPECT_THAT(world.string_ids(), ElementsAre(second.cord));
    run_for(world, 0.1);
    EXPECT_NEAR(world.tension(second.cord), 2 * g, 1e-6);
}

TEST(Edits, AnIdIsNeverGivenTwice) {
    World world;
    const Pendulum old = hang(world, {0, 0}, ball({1, 0}), 1);
    const WallId old_wall = world.add(ground);
    const ZoneId old_zone = world.add(Zone{Circle{{}, 1}});
    world.remove(old.bob);
    world.remove(old_wall);
    world.remove(old_zone);

    World restored(world.save());
    for (World* each : {&world, &restored}) {
        const BodyId bob = each->add(ball({1, 0}));
        EXPECT_GT(bob, old.bob);
        EXPECT_GT(each->add(String{old.pivot, bob}), old.cord);
        EXPECT_GT(each->add(ground), old_wall);
        EXPECT_GT(each->add(Zone{Circle{{}, 1}}), old_zone);
        EXPECT_FALSE(each->contains(old.bob) || each->contains(old.cord) || each->contains(old_wall) ||
                     each->contains(old_zone));
    }
}

TEST(Edits, PartsComeBackUnderTheirIdsInAnyOrder) {
    World world;
    const WallId floor = world.add(ground);
    const Pendulum hung = hang(world, {0, 3}, ball({0, 2}), 1);
    const BodyId lying = world.add(ball({2, 0.1}));
    const WallId side = world.add(Wall{{5, 0}, {5, 1}});
    run_for(world, 0.1);  // So that the ball's load names the floor.
    const Body bob = world.body(hung.bob);
    const Body pivot = world.body(hung.pivot);
    const String cord = world.string(hung.cord);

    for (const bool steps_between : {false, true}) {
        world.remove(hung.pivot);
        world.remove(hung.bob);
        if (steps_between) world.step();
        world.remove(floor);
        world.bring_back(hung.bob, bob);
        world.bring_back(floor, ground);
        world.bring_back(hung.pivot, pivot);
        world.bring_back(hung.cord, cord);
        EXPECT_EQ(world.string(hung.cord), cord);
        EXPECT_THAT(world.body_ids(), ElementsAre(hung.pivot, hung.bob, lying));
        EXPECT_THAT(world.wall_ids(), ElementsAre(floor, side));
        run_for(world, 1);
        EXPECT_THAT(world.body(hung.bob).position, IsNear({0, 2}, 1e-3));
        EXPECT_THAT(world.body(lying).position, IsNear({2, 0.1}, 1e-3));
    }
    EXPECT_THROW(world.bring_back(lying, bob), WorldError);
    EXPECT_THROW(world.bring_back(world.next_id<BodyId>(), bob), WorldError);
}

/// Three weights at rest: on a ball on the floor, on a fixed peg, and on a string.
struct StillLife {
    World world;
    WallId floor = world.add(ground);
    BodyId base = world.add(ball({0, 0.1}, {}, 0));
    BodyId stacked = world.add(ball({0, 0.3}, {}, 0));
    BodyId peg = world.add(Body{.position = {3, 2}, .fixed = true});
    BodyId perched = world.add(ball({3, 2.6}, {}, 0));
    Pendulum hung = hang(world, {6, 3}, ball({6, 2}), 1);
};

/// An edit that takes a weight's support away, and returns the weight.
struct Undermining {
    const char* name;
    BodyId (*edit)(StillLife&);
};

void PrintTo(const Undermining& undermining, std::ostream* out) { *out << undermining.name; }

template <class Id>
BodyId remove_under(BodyId weight, World& world, Id support) {
    world.remove(support);
    return weight;
}

template <class Id, class Part>
BodyId replace_under(BodyId weight, World& world, Id support, const Part& part) {
    world.set(support, part);
    return weight;
}

const Undermining underminings[] = {
    {"RemoveBall", [](StillLife& s) { return remove_under(s.stacked, s.world, s.base); }},
    {"RemoveFloor", [](StillLife& s) { return remove_under(s.stacked, s.world, s.floor); }},
    {"RemovePeg", [](StillLife& s) { return remove_under(s.perched, s.world, s.peg); }},
    {"RemoveAnchor", [](StillLife& s) { return remove_under(s.hung.bob, s.world, s.hung.pivot); }},
    {"RemoveString", [](StillLife& s) { return remove_under(s.hung.bob, s.world, s.hung.cord); }},
    {"MoveBall", [](StillLife& s) { return replace_under(s.stacked, s.world, s.base, ball({-5, 0.1})); }},
    {"MoveFloor", [](StillLife& s) { return replace_under(s.stacked, s.world, s.floor, Wall{{-9, -1}, {9, -1}}); }},
    {"ShrinkPeg", [](StillLife& s) { return replace_under(s.perched, s.world, s.peg, anchor({3, 2})); }},
    {"LowerAnchor", [](StillLife& s) { return replace_under(s.hung.bob, s.world, s.hung.pivot, anchor({6, 2.5})); }},
    {"LengthenString",
     [](StillLife& s) { return replace_under(s.hung.bob, s.world, s.hung.cord, String{s.hung.pivot, s.hung.bob, 2}); }},
    {"RetieString",
     [](StillLife& s) { return replace_under(s.hung.bob, s.world, s.hung.cord, String{s.hung.pivot, s.base, 20}); }},
};

class LosingSupport : public testing::TestWithParam<Undermining> {
protected:
    static void expect_free_fall(StillLife& still) {
        const World before(still.world.save());
        const BodyId weight = GetParam().edit(still);
        run_for(still.world, 0.1);
        EXPECT_THAT(still.world.body(weight).position, IsNear(before.body(weight).position - Vec2{0, g / 200}, 1e-6));
        EXPECT_THAT(still.world.body(weight).velocity, IsNear({0, -g / 10}, 1e-6));
    }
};

TEST_P(LosingSupport, DropsAWeightThatIsAwake) {
    StillLife still;
    run_for(still.world, 0.1);
    expect_free_fall(still);
}

TEST_P(LosingSupport, DropsAWeightThatIsAsleep) {
    StillLife still;
    run_for(still.world, 3);
    ASSERT_TRUE(still.world.at_rest());
    expect_free_fall(still);
}

TEST_P(LosingSupport, DropsAWeightThatWasSavedAsleep) {
    StillLife still;
    run_for(still.world, 3);
    still.world = World(still.world.save());
    expect_free_fall(still);
}

INSTANTIATE_TEST_SUITE_P(Edits, LosingSupport, testing::ValuesIn(underminings), testing::PrintToStringParamName());

TEST(Edits, SleepersAnswerToAnImpulseAForceAndGravity) {
    StillLife still;
    World& world = still.world;
    run_for(world, 3);
    world.apply_impulse(still.stacked, {0, g});
    world.set_force(still.perched, {0, 2 * g});
    run_for(world, 0.5);
    EXPECT_THAT(world.body(still.stacked).velocity, IsNear({0, g / 2}, 1e-6));
    EXPECT_THAT(world.body(still.perched).velocity, IsNear({0, g / 2}, 1e-6));

    world.set_gravity({0, 2});
    run_for(world, 0.5);
    EXPECT_THAT(world.body(still.hung.bob).velocity, IsNear({0, 1}, 1e-6));
}

TEST(Edits, ABodyOrWallAddedInsideASleeperPushesItOut) {
    World world(weightless);
    const BodyId crowded = world.add(ball({0, 0}));
    const BodyId walled = world.add(ball({5, 0.05}));
    run_for(world, 2);
    const BodyId newcomer = world.add(ball({0.05, 0}));
    run_for(world, 0.5);
    EXPECT_NEAR(length(world.body(newcomer).position - world.body(crowded).position), 0.2, 0.002);

    world.add(Wall{{4, 0}, {6, 0}});
    run_for(world, 0.5);
    EXPECT_THAT(world.body(walled).position, IsNear({5, 0.1}, 0.002));
    EXPECT_LT(world.kinetic_energy(), 1e-12);
}

/// A sleeping world that once held one more part of each kind.
class Refusals : public testing::Test, protected StillLife {
protected:
    void SetUp() override {
        world.remove(stale_body);
        world.remove(stale_wall);
        world.remove(stale_zone);
        world.add(ball({20, 0.1}));
        run_for(world, 3);
    }

    void expect_refused(Reason reason, const std::string& field, const std::function<void()>& edit) {
        SCOPED_TRACE("refusal " + std::to_string(++count_) + " " + field);
        const Checkpoint before = world.save();
        EXPECT_THAT(edit, testing::Throws<WorldError>(testing::AllOf(testing::Property(&WorldError::reason, reason),
                                                                     testing::Property(&WorldError::field, field))));
        EXPECT_TRUE(world.save() == before);
        EXPECT_TRUE(world.at_rest());
    }

    template <class Id, class Part>
    void expect_unknown(Id id, const Part& part) {
        expect_refused(Reason::unknown_id, "", [&] { world.set(id, part); });
        expect_refused(Reason::unknown_id, "", [&] { world.remove(id); });
    }

    template <class Id, class Part>
    void expect_unfit(Reason reason, const std::string& field, Id id, const Part& part) {
        expect_refused(reason, field, [&] { world.add(part); });
        expect_refused(reason, field, [&] { world.set(id, part); });
    }

    BodyId stale_body = world.add(ball({20, 0.1}));
    StringId stale_string = world.add(String{stale_body, base, 50});
    WallId stale_wall = world.add(ground);
    ZoneId stale_zone = world.add(Zone{Circle{{}, 1}});
    ZoneId zone = world.add(Zone{Circle{{}, 2}});

private:
    int count_ = 0;
};

TEST_F(Refusals, StaleAndUnknownIdsChangeNothing) {
    for (const BodyId id : {stale_body, BodyId{0}, BodyId{1000}}) {
        expect_unknown(id, Body{});
        expect_refused(Reason::unknown_id, "", [&] { world.apply_impulse(id, {1, 0}); });
        expect_refused(Reason::unknown_id, "", [&] { world.set_force(id, {1, 0}); });
        expect_refused(Reason::unknown_id, "", [&] { std::ignore = world.body(id); });
        expect_unfit(Reason::unknown_id, "a", hung.cord, String{id, base});
        expect_unfit(Reason::unknown_id, "b", hung.cord, String{base, id});
    }
    expect_unknown(stale_string, String{base, stacked});
    expect_refused(Reason::unknown_id, "", [&] { world.set_length(stale_string, 1); });
    expect_refused(Reason::unknown_id, "", [&] { std::ignore = world.tension(stale_string); });
    expect_unknown(stale_wall, ground);
    expect_unknown(stale_zone, Zone{Circle{{}, 1}});
}

TEST_F(Refusals, NumbersThatAreNotFiniteChangeNothing) {
    for (const double bad : {std::numeric_limits<double>::quiet_NaN(), std::numeric_limits<double>::infinity()}) {
        expect_unfit(Reason::not_finite, "position", base, Body{.position = {0, bad}});
        expect_unfit(Reason::not_finite, "velocity", base, Body{.velocity = {bad, 0}});
        expect_unfit(Reason::not_finite, "radius", base, Body{.radius = bad});
        expect_unfit(Reason::not_finite, "mass", base, Body{.mass = bad});
        expect_unfit(Reason::not_finite, "b", floor, Wall{{0, 0}, {bad, 0}});
        expect_unfit(Reason::not_finite, "center", zone, Zone{Circle{{bad, 0}, 1}});
        expect_refused(Reason::not_finite, "impulse", [&] { world.apply_impulse(base, {bad, 0}); });
        expect_refused(Reason::not_finite, "force", [&] { world.set_force(base, {0, bad}); });
        expect_refused(Reason::not_finite, "length", [&] { world.set_length(hung.cord, bad); });
        expect_refused(Reason::not_finite, "gravity", [&] { world.set_gravity({bad, 0}); });
    }
}

TEST_F(Refusals, ValuesOutOfRangeChangeNothing) {
    constexpr Reason range = Reason::out_of_range;
    expect_unfit(range, "position", base, Body{.position = {2 * ranges::max_coordinate, 0}});
    expect_unfit(range, "velocity", base, Body{.velocity = {0, -2 * ranges::max_speed}});
    expect_unfit(range, "radius", base, Body{.radius = -1});
    expect_unfit(range, "radius", base, Body{.radius = ranges::min_size / 2});
    expect_unfit(range, "mass", base, Body{.mass = 0});
    expect_unfit(range, "restitution", base, Body{.restitution = 1.01});
    expect_unfit(range, "friction", base, Body{.friction = -0.1});
    expect_unfit(range, "drag", base, Body{.drag = -1});
    expect_unfit(range, "deceleration", base, Body{.deceleration = -1});
    expect_unfit(range, "length", hung.cord, String{base, stacked, 0});
    expect_unfit(range, "restitution", hung.cord, String{base, stacked, 1, -0.1});
    expect_unfit(range, "b", hung.cord, String{base, base});
    expect_unfit(range, "b", floor, Wall{{1, 1}, {1, 1}});
    // On an end, in line beyond one, so nearly so that the arc leaves the world, and outside that itself.
    for (const Vec2 through : {Vec2{0, 0}, Vec2{1, 0}, Vec2{2, 0}, Vec2{-1, 0}, Vec2{2, 1e-9}, Vec2{0, 2e6}})
        expect_unfit(range, "through", floor, Wall{.a = {0, 0}, .b = {1, 0}, .through = through});
    expect_unfit(range, "max", zone, Zone{Box{{1, 1}, {0, 2}}});
    expect_refused(range, "impulse", [&] { world.apply_impulse(base, {2 * ranges::max_speed, 0}); });
    expect_refused(range, "force", [&] { world.set_force(base, {2 * ranges::max_acceleration, 0}); });
    expect_refused(range, "tick_rate", [] { const World unused(Settings{.tick_rate = 0}); });
    expect_refused(range, "bounds", [] { const World unused(Settings{.bounds = Box{{1, 1}, {0, 0}}}); });
    expect_refused(Reason::fixed_body, "", [&] { world.apply_impulse(peg, {1, 0}); });
}

TEST_F(Refusals, OneZoneTooManyChangesNothing) {
    while (world.zone_ids().size() < keys::Scene::zones.most()) world.add(Zone{Circle{{}, 1}});
    expect_refused(Reason::too_many, "", [&] { world.add(Zone{Circle{{}, 1}}); });
}

/// The parameter is the tick rate, which must not change who is lost.
class Bounds : public testing::TestWithParam<double> {
protected:
    World bounded{Settings{.tick_rate = GetParam(), .bounds = Box{{-10, -10}, {10, 10}}}};
    World open{Settings{.gravity = {0, 0}, .tick_rate = GetParam()}};
};

std::vector<BodyId> lost_within(World& world, double seconds) {
    std::vector<BodyId> lost;
    for (const auto& event : only<BodyLost>(record(world, seconds))) lost.push_back(event.body);
    return lost;
}

TEST_P(Bounds, TakeABodyThatLeavesThemWithItsStringsButNoFixedBody) {
    const Pendulum tied = hang(bounded, {0, 50}, ball({0, 0}), 100);
    const auto lost = only<BodyLost>(record(bounded, 2));
    ASSERT_EQ(lost.size(), 1);
    EXPECT_EQ(lost[0].body, tied.bob);
    EXPECT_NEAR(lost[0].time, std::sqrt(20 / g), 1 / GetParam());
    EXPECT_THAT(bounded.body_ids(), ElementsAre(tied.pivot));
    EXPECT_THAT(bounded.string_ids(), IsEmpty());
}

TEST_P(Bounds, TakeABodyThatWouldBeBackByTheEndOfTheTick) {
    const BodyId id = bounded.add(ball({0, 9.5}, {0, g / 2}));  // Peaks at 10.7 m, and is back after 1 s.
    EXPECT_THAT(lost_within(bounded, 1), ElementsAre(id));
}

TEST_P(Bounds, ABodyThatHasLeftThemPullsNoMore) {
    bounded.set_gravity({0, 0});
    const BodyId stays = bounded.add(ball({0, 0}));
    const BodyId leaves = bounded.add(ball({9, 0}, {10, 0}));
    bounded.add(String{stays, leaves, 14});  // Would snap taut 4 m outside.
    EXPECT_THAT(lost_within(bounded, 1), ElementsAre(leaves));
    EXPECT_EQ(bounded.body(stays).velocity, Vec2{});
}

TEST_P(Bounds, TakeABodyThatLiesStillOutsideThem) {
    bounded.set_gravity({0, 0});
    const BodyId id = bounded.add(ball({11, 0}));
    EXPECT_THAT(lost_within(bounded, 1), ElementsAre(id));
}

TEST_P(Bounds, TheSupportedRangeTakesABodyThatGoesTooFar) {
    const BodyId far = open.add(ball({ranges::max_coordinate - 1, 0}, {2, 0}));
    open.add(ball({ranges::max_coordinate - 3, 5}, {2, 0}));
    EXPECT_THAT(lost_within(open, 1), ElementsAre(far));
}

TEST_P(Bounds, TheSupportedRangeTakesABodyThatGoesTooFast) {
    const BodyId fast = open.add(Body{.velocity = {0.9 * ranges::max_speed, 0}, .force = {ranges::max_speed, 0}});
    EXPECT_THAT(lost_within(open, 1), ElementsAre(fast));
}

INSTANTIATE_TEST_SUITE_P(TicksASecond, Bounds, testing::Values(1, 60, 1000), testing::PrintToStringParamName());

}  // namespace
}  // namespace tautline::physics
