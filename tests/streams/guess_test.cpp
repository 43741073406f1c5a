// A player's own body, drawn ahead of a real room's stream at a round trip of 100 ms.

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <utility>
#include <vector>

#include <gtest/gtest.h>
#include <tautline/route_path.hpp>

#include "client/sdk/src/requests.hpp"
#include "tests/streams/stream.hpp"
#include "tests/stress/building.hpp"

namespace tautline::testing {
namespace {

constexpr BodyId mine{1};
constexpr double frame_time = 1.0 / 60;
constexpr double rounding = 0.002;  // m; of a compact snapshot, at each end.

/// Without gravity. The player's ball has 1 kg and a radius of 0.1 m.
physics::World table_with(const physics::Body& ball = {.radius = 0.1}) {
    physics::World world({.gravity = {}});
    world.add(ball);
    return world;
}

physics::World hanging_ball(Vec2 velocity = {}) {
    physics::World world;
    world.add(physics::Body{.position = {0, -1}, .velocity = velocity, .radius = 0.1});
    stress::anchor(world, {});
    return world;
}

v1::Command letting_go() {
    v1::Command command;
    command.mutable_let_go();
    return command;
}

/// Looks at every frame, and notes how far the player's body moved in any one.
struct Player {
    explicit Player(physics::World world, const Weather& weather = {.delay = 0.05}, int rate = 60)
        : stream(std::move(world), weather, rate) {
        stream.run_for(2);
        watch(frame_time);
        top_speed = 0;
    }

    void watch(double seconds, const std::function<void()>& check = [] {}) {
        stream.run_for(seconds, [&] {
            served = stream.frame();
            drawn = stream.frame_with_guess();
            const Vec2 before = std::exchange(at, drawn.body(mine).position);
            top_speed = std::max(top_speed, length(at - before) / frame_time);
            check();
        });
    }

    void push(Vec2 impulse) { stream.play(request::push(mine, impulse)); }
    void grab(Vec2 target) { stream.play(request::grab(mine, target)); }
    [[nodiscard]] bool is_on_the_servers_path() const { return drawn.bodies == served.bodies; }

    Stream stream;
    Snapshot served;
    Snapshot drawn;
    Vec2 at;
    double top_speed = 0;  ///< m/s
};

TEST(Guess, APushShowsInTheNextFrameAndRejoinsWithoutGoingBack) {
    for (const int rate : {20, 60}) {
        Player player(table_with(), {.delay = 0.05}, rate);
        player.push({3, 0});
        player.watch(frame_time);
        EXPECT_GT(player.at.x, 0);
        EXPECT_EQ(player.served.body(mine).position, Vec2{});
        double x = player.at.x;
        player.watch(1.2, [&] { ASSERT_NEAR((player.at.x - std::exchange(x, player.at.x)) / frame_time, 2.6, 0.6); });
        EXPECT_TRUE(player.is_on_the_servers_path());
    }
}

TEST(Guess, APushOnAMovingBodyTurnsItAtOnce) {
    Player player(table_with({.velocity = {3, 0}, .radius = 0.1}));
    player.push({-6, 0});
    player.watch(frame_time);
    double x = player.at.x;
    player.watch(1, [&] { ASSERT_LT(player.at.x, std::exchange(x, player.at.x)); });
    EXPECT_LT(player.top_speed, 3.2);
    EXPECT_TRUE(player.is_on_the_servers_path());
}

TEST(Guess, AHeldBodyIsDrawnWhereTheServerWillHaveIt) {
    Player player(table_with());
    std::vector<Vec2> drawn;
    std::vector<Vec2> served;
    double time = 0;
    player.watch(3, [&] {
        drawn.push_back(player.at);
        served.push_back(player.served.body(mine).position);
        time += frame_time;
        player.grab({std::sin(4 * time), 1 - std::cos(4 * time)});
    });
    EXPECT_GT(drawn[2].x, 0);
    // The round trip, and a tick of delay, are 7 frames. The hand moves 6.7 cm in one.
    for (std::size_t i = 0; i + 7 < drawn.size(); ++i) ASSERT_LT(length(drawn[i] - served[i + 7]), 0.067) << i;
    player.stream.play(letting_go());
    player.watch(1);
    EXPECT_TRUE(player.is_on_the_servers_path());
    EXPECT_LT(player.top_speed, 4.4);
}

TEST(Guess, GoesBackSmoothlyWhenThePushComesToNothing) {
    const std::vector<std::function<void(Stream&)>> mishaps{
        [](Stream& stream) { stream.apply(request::set_rules({.frozen = true})); },
        [](Stream& stream) { stream.apply(request::set_rules({.max_impulse = 1})); },
        [](Stream& stream) { stream.apply(request::set_paused(true)); },
        [](Stream& stream) { stream.break_connection(); },
    };
    for (const auto& mishap : mishaps) {
        Player player(table_with());
        player.push({3, 0});
        player.watch(2 * frame_time);
        EXPECT_GT(player.at.x, 0.05);
        mishap(player.stream);
        player.watch(0.5);
        EXPECT_EQ(player.at, Vec2{});
        EXPECT_LT(player.top_speed, 3.1);
    }
}

TEST(Guess, IsNotMadeOfWhatTheRulesForbid) {
    const std::vector<std::function<void(RoomReplica&)>> bars{
        [](RoomReplica& known) { known.me.role = Role::spectator; },
        [](RoomReplica& known) { known.room.rules.frozen = true; },
        [](RoomReplica& known) { known.room.rules.max_impulse = 1; },
        [](RoomReplica& known) { known.room.owners[mine] = PersonId{2}; },
        [](RoomReplica& known) { known.room.grabs[PersonId{2}] = mine; },
    };
    for (const auto& bar : bars) {
        Player player(table_with());
        bar(player.stream.known_room);
        player.push({3, 0});
        player.watch(0.2, [&] { ASSERT_TRUE(player.is_on_the_servers_path()); });
    }
}

TEST(Guess, RejoinsABodyThatSomeoneElseStrikes) {
    for (const double after : {0.0, 0.1, 0.2, 0.4}) {
        Player player(table_with());
        player.push({3, 0});
        player.watch(after);
        player.stream.apply(request::push(mine, {-3, 4}));
        player.watch(1);
        EXPECT_TRUE(player.is_on_the_servers_path());
        EXPECT_LT(player.top_speed, 1.5 * 5);  // The strike alone gives it 5 m/s.
    }
}

/// A bowl of radius 1 m with a lid, and a peg in it.
physics::World lidded_bowl() {
    physics::World world = table_with({.position = {0, -0.3}, .radius = 0.05, .restitution = 0.9});
    world.add(physics::Wall{.a = {-1, 0}, .b = {1, 0}, .through = Vec2{0, -1}});
    world.add(physics::Wall{{-1, 0}, {1, 0}});
    world.add(physics::Body{.position = {0.3, -0.5}, .radius = 0.1, .fixed = true});
    return world;
}

TEST(Guess, NeverGoesThroughAWallAnArcOrAPeg) {
    stress::Dice dice;
    Player player(lidded_bowl());
    const auto check = [&] {
        // Between two ticks, the server's own path may cut a corner.
        const Vec2 served = player.served.body(mine).position;
        const auto gaps = [peg = player.drawn.bodies[1].position](Vec2 at) {
            return std::array{0.95 - length(at), -0.05 - at.y, length(at - peg) - 0.15};
        };
        for (std::size_t i = 0; i < 3; ++i) ASSERT_GE(gaps(player.at)[i], std::min(gaps(served)[i], 0.0) - 1e-4) << i;
    };
    for (int round = 0; round < 40; ++round) {
        const Vec2 way = stress::polar(1, dice.between(0, stress::turn));
        player.push(way * 8 - player.drawn.body(mine).velocity);
        player.watch(dice.between(0.05, 0.8), check);
        player.grab(way * dice.between(0, 3));
        player.watch(dice.between(0.05, 0.5), check);
        player.stream.play(letting_go());
    }
    player.watch(1.5, check);
    EXPECT_TRUE(player.is_on_the_servers_path());
}

TEST(Guess, PassesThroughWhatItsGroupPassesThrough) {
    for (const bool passes : {false, true}) {
        physics::World world = table_with({.radius = 0.1, .restitution = 0, .group = 1});
        world.add(physics::Wall{.a = {0.15, -1}, .b = {0.15, 1}, .passes = passes ? Groups{1} : Groups{}});
        Player player(std::move(world));
        player.push({3, 0});
        player.watch(5 * frame_time);
        EXPECT_NEAR(player.at.x, passes ? 0.22 : 0.05, passes ? 0.03 : rounding);
    }
}

TEST(Guess, ComesBackRoundAWallThatItHasPassed) {
    physics::World world = table_with({.position = {-0.5, 0}, .radius = 0.1});
    world.add(physics::Wall{{0, -5}, {0, 0.5}});
    Player player(std::move(world), {.delay = 0.4});
    player.stream.apply(request::set_rules({.frozen = true}));
    for (const Vec2 target : {Vec2{-0.3, 1}, Vec2{0.5, 1}, Vec2{0.4, -0.5}}) {
        player.grab(target);
        player.watch(0.25);
    }
    ASSERT_GT(player.at.x, 0.1);
    ASSERT_LT(player.at.y, 0);
    Vec2 before = player.at;
    player.watch(1.5, [&] {
        ASSERT_GE(length(player.at - Vec2{0, std::min(player.at.y, 0.5)}), 0.1 - 1e-4);
        ASSERT_LT(length(player.at - std::exchange(before, player.at)), 0.3);
    });
    EXPECT_LT(length(player.at - Vec2{-0.5, 0}), rounding);
}

TEST(Guess, ComesBackRoundAShelfThatTheBodyItselfHasGoneUnder) {
    for (double start = -0.7; start < -0.2; start += 0.05) {
        physics::World world = table_with({.position = {start - 3 * 2, -0.2}, .velocity = {3, 0}, .radius = 0.05});
        world.add(physics::Wall{{0, 0}, {5, 0}});
        Player player(std::move(world));
        player.stream.apply(request::set_rules({.frozen = true}));
        player.push({-1.5, 6});
        player.watch(1.2);
        EXPECT_LT(player.top_speed * frame_time, 0.25) << start;
        EXPECT_TRUE(player.is_on_the_servers_path());
    }
}

TEST(Guess, StaysBehindItsWallAndOnItsStringThroughAStall) {
    for (const bool is_tied : {false, true}) {
        for (double before = 0.05; before < 0.3; before += frame_time) {
            physics::World world = table_with({.radius = 0.05, .restitution = 1});
            if (is_tied) {
                world.add(physics::String{mine, stress::anchor(world, {}), 0.55});
            } else {
                world.add(physics::Wall{{0.6, -5}, {0.6, 5}});
            }
            Player player(std::move(world));
            player.push({3, 0});
            player.watch(before);
            player.stream.weather.loss = 1;
            player.watch(0.18, [&] { ASSERT_LT(player.at.x, 0.55 + 2 * rounding) << before; });
            player.stream.weather.loss = 0;
            player.watch(2);
            EXPECT_TRUE(player.is_on_the_servers_path());
        }
    }
}

TEST(Guess, IsNotThrownBackByAStringWhoseOtherEndIsFree) {
    physics::World world = table_with();
    const BodyId other = world.add(physics::Body{.position = {-1, 0}, .radius = 0.1});
    world.add(physics::String{.a = mine, .b = other, .length = 1, .restitution = 1});
    Player player(std::move(world));
    player.push({3, 0});  // The snap hands all of it on.
    player.watch(0.4, [&] { ASSERT_GT(player.at.x, -2 * rounding); });
}

TEST(Guess, SwingsOnItsStringOrRodAtFullLength) {
    for (const bool is_rod : {false, true}) {
        physics::World world = hanging_ball({2, 0});
        if (is_rod) {
            world.add(physics::Rod{mine, BodyId{2}, 1});
        } else {
            world.add(physics::String{mine, BodyId{2}, 1});
        }
        Player player(std::move(world));
        player.push(perpendicular(player.at) * -2.5);
        player.watch(2 * frame_time);
        EXPECT_GT(length(player.at - player.served.body(mine).position), 0.03);
        player.watch(1, [&] { ASSERT_NEAR(length(player.at), 1, 2 * rounding); });
        EXPECT_TRUE(player.is_on_the_servers_path());
        player.grab({3, -3});
        player.watch(1, [&] { ASSERT_LT(length(player.at), 1 + 2 * rounding); });
    }
}

TEST(Guess, KeepsAStringThatWrapsOutOfItsPegAndWithinItsLength) {
    physics::World world = hanging_ball();
    world.add(physics::Body{.position = {0.2, -0.5}, .radius = 0.03, .fixed = true});
    world.add(physics::String{.a = BodyId{2}, .b = mine, .length = 1, .wraps = true});
    Player player(std::move(world));
    const auto check = [&] {
        const RoutePath path = path_of(player.drawn, player.drawn.structure->strings[0]);
        ASSERT_LT(path.length, 1 + 3 * rounding);
        // Past the line from the hook through the peg, the string must lie on the peg.
        if (cross({0.2, -0.5}, player.at) > 0) {
            ASSERT_EQ(path.arcs.size(), 1);
        }
    };
    player.push({2.8, 0});
    player.watch(2 * frame_time, check);
    EXPECT_GT(player.at.x, 0.04);
    player.watch(1.5, check);
    for (const Vec2 target : {Vec2{1, -0.6}, Vec2{-1, -1}, Vec2{1, -0.6}}) {
        player.grab(target);
        player.watch(0.6, check);
    }
}

TEST(Guess, StaysOnARopeWhoseBeadsAreNotDrawnAhead) {
    physics::World world;
    world.add(physics::Body{.position = {0, -1}, .radius = 0.05});
    BodyId last = stress::anchor(world, {});
    for (int i = 1; i < 5; ++i) last = stress::tie(world, last, {.position = {0, -0.2 * i}, .radius = 0.02}, 0.2);
    world.add(physics::String{last, mine, 0.2});
    Player player(std::move(world));
    player.push({3, 0});
    player.watch(2 * frame_time);
    EXPECT_GT(player.at.x, 0.04);
    player.watch(1, [&] { ASSERT_LT(length(player.at - player.drawn.body(last).position), 0.2 + 2 * rounding); });
    EXPECT_TRUE(player.is_on_the_servers_path());
    EXPECT_LT(player.top_speed, 4);
}

TEST(Guess, APaddleMeetsThePuckWhereTheServerWillAndNeverCoversIt) {
    for (const Vec2 velocity : {Vec2{}, Vec2{-3, 0}, Vec2{0, 3}, Vec2{-2, -2}}) {
        for (const double early : {-0.1, 0.0, 0.1, 0.2}) {
            physics::World world = table_with({.radius = 0.1, .mass = 5, .restitution = 0.9});
            const Vec2 start = Vec2{0.6, 0.02} - velocity * (2.2 + early);
            const BodyId puck =
                world.add(physics::Body{.position = start, .velocity = velocity, .radius = 0.06, .restitution = 0.9});
            Player player(std::move(world));
            double time = 0;
            double least_gap = 1;
            player.watch(1, [&] {
                player.grab({std::min(5 * (time += frame_time), 1.0), 0});
                least_gap = std::min(least_gap, length(player.at - player.drawn.body(puck).position) - 0.16);
            });
            EXPECT_GT(least_gap, -0.01);
            EXPECT_LT(player.top_speed, 2 * 5);
            EXPECT_LT(length(player.at - Vec2{1, 0}), 0.01);
        }
    }
}

TEST(Guess, IsSmoothOnBadWifi) {
    for (std::uint32_t seed = 1; seed <= 5; ++seed) {
        Weather weather = bad_wifi;
        weather.seed = seed;
        Player player(table_with({.radius = 0.1, .drag = 2}), weather);
        player.push({3, 0});
        player.watch(2);
        EXPECT_TRUE(player.is_on_the_servers_path());
        EXPECT_LT(player.top_speed, 1.25 * 3);
    }
}

}  // namespace
}  // namespace tautline::testing
