#include <algorithm>
#include <cmath>
#include <random>
#include <string>
#include <vector>

#include "tests/e2e/relay.hpp"
#include "tests/hosting/sandbox.hpp"

// Hands, the clock and events, on a real server and against mechanics.
namespace tautline::testing {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using Kind = Event::Kind;

constexpr double g = 9.81;

using Hands = RoomTest;

TEST_F(Hands, CarryABodyOfAnyMassToTheTargetAndDropIt) {
    start(Scene().body("ball"));
    Client bot = player();
    for (const char* mass : {"0.001", "1", "1000"}) {
        host().apply(Batch().set("ball", std::string(R"({"mass": )") + mass + "}").place("ball", {0, 0}));
        bot.grab("ball", {3, 4});
        for (int tick = 0; tick < 120; ++tick) EXPECT_LT(step().body("ball").position.x, 3.03) << mass;
        EXPECT_THAT(step().body("ball"), IsNear({3, 4}, 1e-3)) << mass;
        EXPECT_EQ(host().state().structure->find_body("ball")->force, Vec2{});
        bot.let_go();
        EXPECT_THAT(step(60).body("ball"), IsNear({3, 4 - g / 2}, 2e-3)) << mass;
    }
}

TEST_F(Hands, CannotPullABodyThroughAWallEvenBehindAnother) {
    start(Scene()
              .gravity({0, 0})
              .body("ram", {.radius = 0.1, .mass = 10})
              .body("grain", {.position = {19, 0}, .radius = 0.05, .mass = 0.1})
              .wall("wall", {20, -1000}, {20, 1000}));
    Client bot = player();
    bot.grab("ram", {1e6, 0});
    for (int tick = 0; tick < 240; ++tick) {
        const Stepped world = step();
        ASSERT_LT(world.body("ram").position.x, 20 - 0.09) << tick;
        ASSERT_LT(world.body("grain").position.x, 20 - 0.04) << tick;
    }
    EXPECT_GT(host().state().body("ram").position.x, 19.7);
}

TEST_F(Hands, CannotStretchAStringOrARope) {
    start(Scene()
              .anchor("pivot", {0, 0})
              .body("bob", {.position = {0, -2}, .radius = 0.1})
              .string("cord", "pivot", "bob")
              .anchor("hook", {100, 0})
              .body("load", {.position = {100, -2}, .radius = 0.1})
              .rope("rope", "hook", "load", 10));
    Client ada = player();
    Client bo = player();
    for (const Vec2 target : {Vec2{1e5, 0}, Vec2{-1e5, 1e5}, Vec2{0, -1e5}}) {
        ada.grab("bob", target);
        bo.grab("load", target);
        for (int tick = 0; tick < 120; ++tick) {
            const Stepped world = step();
            ASSERT_LT(length(world.body("bob").position), 2 * 1.01) << tick;
            ASSERT_LT(length(world.body("load").position - Vec2{100, 0}), 2 * 1.02) << tick;
        }
    }
    EXPECT_THAT(host().state(), IsTaut("cord"));
}

TEST_F(Hands, LetGoWhenTheClientVanishesOrTheBodyGoes) {
    start(space());
    std::optional<Relay> relay(server().port());
    Client bot(relay->address(), {.transport = Transport::tcp, .timeout = patience});
    bot.grab("ball", {100, 0});
    const Vec2 velocity = step().body("ball").velocity;
    EXPECT_THAT(velocity, IsNear({200.0 / 60, 0}));
    EXPECT_EQ(host().room().grabs.at(bot.me().id), BodyId{1});
    relay.reset();
    ASSERT_TRUE(eventually([&] { return host().room().grabs.empty(); }));
    EXPECT_EQ(step(10).body("ball").velocity, velocity);

    host().grab("moon", {1, 100});
    step(1, Batch().remove("moon"));
    EXPECT_THAT(host().room().grabs, IsEmpty());
    EXPECT_THAT([&] { host().grab("peg", {0, 0}); }, is_refused(ErrorCode::fixed_body));
    EXPECT_THAT([&] { host().grab("ball", {std::nan(""), 0}); }, is_refused(ErrorCode::not_finite));
    EXPECT_THAT([&] { host().grab("ball", {1e300, 0}); }, is_refused(ErrorCode::over_limit));
}

TEST_F(Hands, SetForcesAndGravityThatLast) {
    start(space()).set_force("ball", {4, 0});
    EXPECT_THAT(step(60).body("ball"), IsNear({1, 0}));
    host().set("ball", R"({"mass": 4})");
    host().set_gravity({0, -2});
    EXPECT_THAT(step(60).body("ball"), IsNear({1 + 2 + 0.5, -1}));
    EXPECT_THAT([&] { host().set_gravity({0, 1e300}); }, is_refused(ErrorCode::over_limit));
    EXPECT_THAT([&] { host().set_force("ball", {1e300, 0}); }, is_refused(ErrorCode::over_limit));
}

TEST_F(Hands, WakeWhatRestedOnThePartThatTheyChange) {
    start(Scene()
              .anchor("pivot", {0, 2})
              .body("bob")
              .string("cord", "pivot", "bob")
              .body("ball", {.position = {10, 0.5}})
              .wall("shelf", {9, 0}, {11, 0})
              .body("block", {.position = {20, 0.5}})
              .wall("floor", {19, 0}, {21, 0}));
    EXPECT_THAT(step(600), IsAtRest());
    const Stepped fallen = step(60, Batch().cut("cord").set("shelf", R"({"a": [9, -50], "b": [11, -50]})"));
    EXPECT_THAT(fallen.body("bob"), IsNear({0, -g / 2}, 1e-3));
    EXPECT_THAT(fallen.body("ball"), IsNear({10, 0.5 - g / 2}, 1e-3));
    EXPECT_THAT(step(60, Batch().set_gravity({0, 2})).body("block"), IsNear({20, 1.5}, 1e-3));
}

TEST_F(Hands, EditEveryKindOfPart) {
    start(space());
    const Added added = host().add(R"({"bodies": [{"position": [9, 9]}], "walls": [{"a": [0, -5], "b": [1, -5]}],
                                       "zones": [{"center": [7, 7], "radius": 1}]})");
    const std::string tie = R"({"strings": [{"a": "ball", "b": "#4", "length": 20}]})";
    const StringId string = host().add(tie).strings.at(0);
    host().set(string, R"({"name": "leash", "a": "moon", "length": 200})");
    host().set(added.walls.at(0), R"({"b": [2, -5], "color": "#102030"})");
    host().set(added.zones.at(0), R"({"radius": 3})");
    host().set("ball", R"({"name": "rock", "radius": 1})");

    const Structure world = *spectator().latest().structure;
    EXPECT_EQ(world.strings.at(1),
              (StringInfo{.id = string, .name = "leash", .a = BodyId{2}, .b = BodyId{4}, .length = 200}));
    EXPECT_EQ(world.walls.at(0).b, (Vec2{2, -5}));
    EXPECT_EQ(world.walls.at(0).color, 0x102030);
    EXPECT_EQ(std::get<Disc>(world.zones.at(0).shape), (Disc{{7, 7}, 3}));
    EXPECT_EQ(world.find_body("rock")->radius, 1);
    EXPECT_EQ(world.find_body("rock")->mass, 2);

    EXPECT_THAT([&] { host().set("rock", R"({"name": "moon"})"); }, is_refused(ErrorCode::invalid, "already"));
    EXPECT_THAT([&] { host().set("rock", R"({"mas": 1})"); }, is_refused(ErrorCode::invalid, "mas"));
    EXPECT_THAT([&] { host().set("leash", R"({"a": "#4"})"); }, is_refused(ErrorCode::invalid));
    EXPECT_THAT([&] { host().set("rock", " [1]"); }, is_refused(ErrorCode::invalid, "the fields are one object"));
    EXPECT_THAT([&] { host().cut("rock"); }, is_refused(ErrorCode::invalid, "only a string"));
    host().apply(Batch().remove(added.bodies.at(0)).remove(added.walls.at(0)).remove(added.zones.at(0)));
    EXPECT_THAT([&] { host().add(R"({"strings": [{"a": "rock", "b": "#4"}]})"); },
                is_refused(ErrorCode::invalid, "#4"));
    const Structure left = *host().state().structure;
    EXPECT_EQ(left.bodies.size() + left.strings.size() + left.walls.size() + left.zones.size(), 4);
}

TEST_F(Hands, ApplyABatchWholeOrNotAtAll) {
    start(space());
    Batch batch;
    batch.add(Scene().body("star", {.position = {9, 9}}).text())
        .push("star", {1, 0})
        .cut("tether")
        .set_gravity({0, -1});
    const std::string before = host().export_scene();
    EXPECT_THAT([&] { host().apply(Batch(batch).cut("tether")); }, is_refused(ErrorCode::unknown_body, "edit 5"));
    EXPECT_EQ(host().export_scene(), before);

    EXPECT_THAT(host().apply(batch).bodies, ElementsAre(BodyId{4}));
    EXPECT_THAT(step(60).body("star"), IsNear({10, 8.5}));
    EXPECT_THAT(host().state().structure->strings, IsEmpty());
}

using Clocks = RoomTest;

TEST_F(Clocks, PauseStepSlowDownAndReset) {
    start(Scene().body("ball"), {.clock = ClockKind::realtime});
    const Client watcher = spectator();
    const Receipt paused = host().pause();
    const Snapshot still = watcher.wait_until([](const Snapshot& seen) { return seen.clock_speed == 0; });
    EXPECT_EQ(watcher.wait_until([&](const Snapshot& seen) { return seen.sequence > still.sequence + 3; }).tick,
              paused.tick);
    EXPECT_EQ(step().tick, paused.tick + 1);

    host().set_speed(0.25);
    host().resume();
    const Snapshot slow = watcher.wait_for_tick(paused.tick + 4);
    EXPECT_LE(slow.clock_speed, 0.25);
    EXPECT_THAT(slow.body("ball"), IsNear({0, -g * slow.time * slow.time / 2}));
    for (const double speed : {0.0, 2.0, std::nan("")}) {
        EXPECT_THAT([&] { host().set_speed(speed); }, is_refused(ErrorCode::invalid, "from 0.01 to 1"));
    }

    step();
    EXPECT_TRUE(host().room().clock.paused);
    EXPECT_EQ(host().reset().tick, 0);
    EXPECT_THAT(host().state().body("ball"), IsNear({0, 0}, 0));
}

TEST_F(Clocks, RewindBitForBitThroughFiveMinutesInAnyOrder) {
    constexpr std::uint64_t five_minutes = 5 * 60 * 60;
    start(Scene()
              .anchor("pivot", {0, 3})
              .body("bob", {.position = {2, 3}, .radius = 0.2})
              .string("cord", "pivot", "bob")
              .body("ball", {.position = {0.1, 1}, .radius = 0.2, .restitution = 0.9})
              .wall("", {-4, 50}, {0, -1})
              .wall("", {0, -1}, {4, 50}));
    std::mt19937 random(6);
    std::vector<Snapshot> seen;
    for (int turn = 0; seen.empty() || seen.back().tick < five_minutes + 2000; ++turn) {
        if (turn % 3 == 0) host().grab("bob", {1, 2});
        if (turn % 3 == 1) host().let_go();
        if (turn % 20 == 0) host().add(R"({"bodies": [{"position": [0.3, 6], "radius": 0.1}]})");
        host().push("ball", {0, 1});
        // Every fourth stop is on a checkpoint.
        seen.push_back(step(turn % 4 == 3 ? 600 - seen.back().tick % 600 : 1 + random() % 400));
    }
    const Snapshot newest = seen.back();
    const std::uint64_t oldest = host().room().oldest_tick;
    EXPECT_LE(oldest, newest.tick - five_minutes);
    EXPECT_THAT([&] { host().rewind(oldest - 1); }, is_refused(ErrorCode::over_limit, "remembers the ticks from"));
    EXPECT_THAT([&] { host().rewind(newest.tick + 1); }, is_refused(ErrorCode::over_limit));

    std::erase_if(seen, [=](const Snapshot& snapshot) { return snapshot.tick < oldest; });
    std::ranges::shuffle(seen, random);
    for (const Snapshot& expected : seen) {
        EXPECT_EQ(host().rewind(expected.tick).tick, expected.tick);
        ASSERT_EQ(host().state().bodies, expected.bodies) << expected.tick;
        EXPECT_EQ(host().room().newest_tick, newest.tick);
    }
}

TEST_F(Clocks, ARewindKeepsTheFutureUntilTheWorldMovesOn) {
    start(space());
    step(60);
    const BodyId lost =
        step(1200, Batch().push("ball", {2, 0}).add(Scene().body("", {.position = {0, -9}}).text())).added.bodies.at(0);
    host().rewind(60, true);
    EXPECT_THAT(host().state().body("ball").velocity, IsNear({1, 0}));
    host().rewind(60);
    EXPECT_THAT(host().state(), IsAtRest());

    const Stepped other = step(120, Batch().push("ball", {-2, 0}).add(Scene().body("", {.position = {0, -9}}).text()));
    EXPECT_GT(other.added.bodies.at(0), lost);
    EXPECT_THAT([&] { host().rewind(181); }, is_refused(ErrorCode::over_limit));
    host().rewind(120);
    EXPECT_THAT(host().state().body("ball"), IsNear({-1, 0}));
    host().rewind(30);
    EXPECT_THAT(step(600), IsAtRest());
}

using Events = RoomTest;

TEST_F(Events, TellOfImpactsAboveEachClientsThreshold) {
    // Dropped 5 m with a restitution of a half, each impulse is half the one before.
    start(Scene().body("ball", {.position = {0, 5.5}, .mass = 2}).wall("floor", {-5, 0}, {5, 0}));
    const double first = 2 * 1.5 * std::sqrt(2 * g * 5);
    Client picky = join(Role::spectator, {.subscription = {.impacts = true, .min_impulse = first / 3, .rest = true}});
    Client keen = join(Role::spectator, {.subscription = {.impacts = true}});
    Client deaf = spectator();
    host().step(600, {}, {});

    const Event impact = picky.next_event(patience).value();
    EXPECT_THAT(impact, IsEvent(Kind::impact, "ball", "floor"));
    EXPECT_NEAR(impact.time, std::sqrt(2 * 5 / g), 1e-9);
    EXPECT_EQ(impact.tick, std::ceil(impact.time * 60));
    EXPECT_NEAR(impact.impulse, first, 1e-6);
    EXPECT_THAT(impact.point, IsNear({0, 0}));
    EXPECT_THAT(impact.normal, IsNear({0, 1}));
    EXPECT_NEAR(picky.next_event(patience).value().impulse, first / 2, 1e-6);
    EXPECT_THAT(picky.next_event(patience).value(), IsEvent(Kind::rest));
    for (const double share : {1.0, 0.5, 0.25})
        EXPECT_NEAR(keen.next_event(patience).value().impulse, first * share, 1e-6);
    std::ignore = deaf.state();
    EXPECT_THAT(deaf.take_events(), IsEmpty());
}

TEST_F(Events, TellOfStringsZonesAndLostBodies) {
    start(Scene()
              .bounds({{-50, -50}, {50, 50}})
              .anchor("pivot", {0, 0})
              .body("bob", {.position = {0, -1}, .radius = 0.1, .mass = 2})
              .string("cord", "pivot", "bob", {.length = 3})
              .body("stone", {.position = {10, 0}})
              .zone("goal", Rect{{9, -20}, {11, -10}}));
    Client referee = player();
    referee.subscribe({.strings = true, .zones = true, .removals = true});
    step(240);
    const auto fall_time = [](double height) { return std::sqrt(2 * height / g); };
    const Event taut = referee.next_event(patience).value();
    EXPECT_THAT(taut, IsEvent(Kind::taut, "cord"));
    EXPECT_NEAR(taut.time, fall_time(2), 1e-9);
    EXPECT_NEAR(taut.impulse, 2 * g * fall_time(2), 1e-6);
    for (const auto& [kind, depth] : {std::pair(Kind::entered, 10), {Kind::left, 20}, {Kind::removed, 50}}) {
        const Event event = referee.next_event(patience).value();
        EXPECT_THAT(event, IsEvent(kind, "stone", kind == Kind::removed ? "" : "goal"));
        EXPECT_NEAR(event.time, fall_time(depth), 1.0 / 60);
    }
    step(10, Batch().push("bob", {0, 6}));
    EXPECT_THAT(referee.next_event(patience).value(), IsEvent(Kind::slack, "cord"));
}

TEST_F(Events, ReadingsAreThoseOfMechanics) {
    start(Scene()
              .anchor("pivot", {0, 5})
              .body("bob", {.position = {0, 3}, .mass = 2})
              .string("cord", "pivot", "bob")
              .body("shot", {.position = {10, 0}, .velocity = {4, 0}, .mass = 3}));
    Client meter = join(Role::spectator, {.subscription = {.tensions = true}});
    step(60);
    ASSERT_TRUE(eventually([&] { return meter.readings().value_or(Readings{}).tick == 60; }));
    const Readings readings = meter.readings().value();
    EXPECT_NEAR(readings.kinetic_energy, 3 * (16 + g * g) / 2, 1e-6);
    EXPECT_NEAR(readings.potential_energy, 2 * g * 3 - 3 * g * g / 2, 1e-6);
    EXPECT_THAT(readings.momentum, IsNear({12, -3 * g}));
    EXPECT_NEAR(readings.tensions.at(StringId{1}), 2 * g, 1e-3);
    EXPECT_FALSE(host().readings());
}

TEST_F(Events, ComeOnceEachAcrossABrokenConnection) {
    // The ball meets a wall at 0.5 s, and then each second.
    start(Scene()
              .gravity({0, 0})
              .body("ball", {.velocity = {1, 0}, .restitution = 1})
              .wall("", {1, -1}, {1, 1})
              .wall("", {-1, -1}, {-1, 1}));
    Relay relay(server().port());
    Client referee(relay.address(), {.timeout = patience, .subscription = {.impacts = true}});
    const std::uint64_t player = referee.status().player;
    for (int second = 0; second < 6; second += 2) {
        relay.cut_tcp();
        step(120);
        EXPECT_NEAR(referee.next_event(patience).value().time, second + 0.5, 1e-9);
        EXPECT_NEAR(referee.next_event(patience).value().time, second + 1.5, 1e-9);
    }
    EXPECT_EQ(referee.status().player, player);
}

TEST_F(Events, ThatComeFasterThanTheyAreTakenLeaveAGap) {
    start(Scene()
              .gravity({0, 0})
              .body("ball", {.velocity = {120, 0}, .restitution = 1})
              .wall("", {1, -1}, {1, 1})
              .wall("", {-1, -1}, {-1, 1}));
    Client sleeper = join(Role::spectator, {.subscription = {.impacts = true}});
    host().step(40'000, {}, {});  // Two impacts a tick.
    std::ignore = sleeper.state();
    const std::vector<Event> events = sleeper.take_events();
    EXPECT_LT(events.size(), 80'000);
    EXPECT_THAT(events, Contains(IsEvent(Kind::gap)));
}

}  // namespace
}  // namespace tautline::testing
