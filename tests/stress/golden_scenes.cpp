#include "tests/stress/golden_scenes.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include "tests/stress/building.hpp"
#include "tests/stress/crowds.hpp"
#include "tests/stress/scenes.hpp"

namespace tautline::stress {
namespace {

using physics::Circle;

/// A rope that starts straight, at `angle` from the vertical. Returns its last bead.
BodyId hang(World& world, Vec2 top, int beads, double angle, Body bead) {
    constexpr double link = 0.3;
    BodyId last = anchor(world, top);
    for (int i = 1; i <= beads; ++i) {
        bead.position = top + polar(link, angle - turn / 4) * i;
        last = tie(world, last, bead, link);
    }
    return last;
}

/// Free flight through zones and out of the bounds, at three frames to a tick.
World thrown_through_zones() {
    World world(Settings{.tick_rate = 25, .bounds = Box{{-30, -40}, {30, 40}}});
    world.add(physics::Zone{Circle{{3, 4}, 2}});
    world.add(physics::Zone{Box{{-8, -6}, {-1, 3}}});
    for (int i = 0; i < 24; ++i) {
        const Vec2 out = polar(1, turn * i / 24);
        world.add(Body{.position = out * 2, .velocity = out * 9, .radius = 0.1 * (i % 3), .drag = 0.4 * (i % 4)});
    }
    tie(world, world.body_ids().front(), {.position = {2, 1}, .radius = 0.1}, 1.5);
    hang(world, {-1, 2}, 3, 0.5, {.radius = 0.05});
    return world;
}

/// A rack that is struck dead centre, so that impacts fall on one instant, and rolls to a stop on a cloth.
World billiards() {
    World world = box_world(4, 2);
    world.set_gravity({});
    Body ball{.radius = 0.05, .restitution = 0.95, .friction = 0.05, .deceleration = 0.6};
    for (int row = 0; row < 5; ++row) {
        for (int i = 0; i <= row; ++i) {
            ball.position = Vec2{3, 1} + polar(0.1, turn / 12) * i + polar(0.1, -turn / 12) * (row - i);
            ball.restitution = i == 1 ? 0.3 : 0.95;
            world.add(ball);
        }
    }
    ball.position = {1, 1};
    ball.velocity = {6, 0};
    world.add(ball);
    world.add(Body{.position = {0.5, 0.5}, .velocity = {-2, -2}, .radius = 0.05, .drag = 0.2});
    world.add(Body{.position = {0.3, 1.7}, .velocity = {3, 0}, .radius = 0.05, .drag = 40});
    return world;
}

World newtons_cradle() {
    World world;
    for (int i = 0; i < 5; ++i) {
        const Vec2 top{0.2 * i, 0};
        const Body ball{.position = top + polar(1, i == 0 ? -2.2 : -turn / 4), .radius = 0.1, .restitution = 1};
        tie(world, anchor(world, top), ball, 1);
    }
    return world;
}

/// Balls that slide over the joints of a bowl, and pucks that stop on a rough shelf or run off its end.
World bowl_and_shelf() {
    World world;
    constexpr int walls = 24;
    for (int i = 0; i < walls; ++i)
        world.add(Wall{polar(3, -turn * i / walls / 2), polar(3, -turn * (i + 1) / walls / 2)});
    world.add(Body{.position = {-2.6, -0.5}, .radius = 0.2, .restitution = 0});
    world.add(Body{.position = {2.4, 0}, .radius = 0.15, .restitution = 0.6, .friction = 0.1});
    for (int i = 0; i < 3; ++i) world.add(Wall{{-6.0 + 2 * i, 1}, {-4.0 + 2 * i, 1}});
    world.add(Wall{{-4, 1}, {-4, 0.5}});
    for (int i = 0; i < 3; ++i)
        world.add(Body{.position = {-5.5 + 2 * i, 1.1}, .velocity = {1.0 + i, 0}, .radius = 0.1, .friction = 0.2});
    return world;
}

/// Ropes that are stepped abreast, and some that cannot be for long: they go slack, or meet a peg, a wall or each
/// other.
World lone_ropes() {
    World world;
    for (int i = 0; i < 11; ++i) hang(world, {6.0 * i, 0}, 1 + i % 2 * 5, 0.02 + 0.25 * i, {.radius = 0.05 * (i % 3)});
    world.add(Body{.position = {5.8, -1.7}, .radius = 0.1, .fixed = true});
    world.add(Wall{{11.9, -1}, {11.9, -0.1}});
    for (const double side : {-1.0, 1.0}) hang(world, {-9 + 0.2 * side, 0}, 4, 0.3 * side, {.radius = 0.1});
    const BodyId bola = world.add(Body{.position = {-20, 0}, .velocity = {0, 40}, .radius = 0.1});
    tie(world, bola, {.position = {-21, 0}, .velocity = {0, 30}, .radius = 0.1, .mass = 3}, 1);
    return world;
}

/// Stacks and a rope that fall asleep, and are woken by a ball from far above and by what that throws about.
World woken_sleepers() {
    World world = box_world(8, 30);
    for (int i = 0; i < 12; ++i)
        world.add(Body{
            .position = {1 + 0.7 * (i % 6), i < 6 ? 0.2 : 0.6}, .radius = 0.2, .restitution = 0.7, .friction = 0.4});
    hang(world, {6, 1.3}, 4, 0, {.radius = 0.08});
    world.add(Body{.position = {0.85, 20}, .radius = 0.3, .mass = 30, .restitution = 0.7, .friction = 0.4});
    return world;
}

/// A shot that is passed up a staircase of mirrors within one frame, from one tied ball to the next. Each is an island
/// that the one before cannot foresee, and is asleep if the shot is `delay` seconds away.
World relay(double delay) {
    constexpr double radius = 0.05;
    constexpr double speed = 1500;
    World world(Settings{.gravity = {}});
    Vec2 corner;
    for (int leg = 0; leg < 14; ++leg) {
        const Vec2 way = leg % 2 == 0 ? Vec2{1, 0} : Vec2{0, 1};
        corner += way;
        tie(world, anchor(world, corner), {.position = corner - way / 2, .radius = radius, .restitution = 1}, 0.6);
        const Vec2 mirror = corner + polar(leg % 2 == 0 ? radius : -radius, -turn / 8);
        world.add(Wall{mirror - Vec2{0.1, 0.1}, mirror + Vec2{0.1, 0.1}, 1, 0});
    }
    world.add(Body{.position = {-speed * delay, 0}, .velocity = {speed, 0}, .radius = radius, .restitution = 1});
    return world;
}

/// One island of several regions, into which a ball is put once it has landed.
World large_pile() {
    World world = settling_pile(3000, 20);
    for (int tick = 0; tick < 50; ++tick) world.step();
    world.add(Body{.position = {9, 1}, .radius = 0.4});
    return world;
}

/// So fast that frames are halved and the budget of impacts runs out.
World hot_gas() {
    World world = box_world(2, 2);
    Dice dice;
    for (int i = 0; i < 64; ++i) {
        const Vec2 velocity = polar(400, dice.between(0, turn));
        world.add(Body{.position = place_in_grid(i, 8, 0.25), .velocity = velocity, .radius = 0.08, .restitution = 1});
    }
    return world;
}

/// A multitude in flight, among which hang a few things that it keeps hitting, and which has discs of all sizes.
World ropes_in_a_gas() {
    World world = gas(2100);
    for (int i = 0; i < 6; ++i) hang(world, {2.0 + 2.4 * i, 8}, 2, 0, {.radius = 0.04, .force = {0, -20}});
    for (int i = 1; i < 4; ++i) world.add(Body{.position = {4.0 * i, 4}, .radius = 0.25 * i, .mass = 20});
    return world;
}

/// Discs far apart, and of sizes from a millimetre to a hundred metres.
World scattered_sizes() {
    World world(Settings{.gravity = {}});
    Dice dice;
    for (int cluster = 0; cluster < 12; ++cluster) {
        const Vec2 center = polar(9e4, dice.between(0, turn));
        double radius = 1e-3;
        for (int i = 0; i < 24; ++i, radius *= 1.65) {
            const Vec2 out = polar(5 * radius, dice.between(0, turn));
            world.add(Body{.position = center + out, .velocity = -out, .radius = radius, .mass = radius});
        }
    }
    return world;
}

/// Light balls that a weight drives at the floor and into a corner harder than any solve can answer.
World press() {
    World world = box_world(2, 6);
    for (int i = 0; i < 30; ++i)
        world.add(Body{.position = place_in_grid(i, 15, 0.13), .radius = 0.05, .mass = 1e-3, .restitution = 0.2});
    world.add(Body{.position = {1, 3}, .velocity = {0, -60}, .radius = 0.98, .mass = 1e6, .force = {0, -1e9}});
    return world;
}

/// A bit of everything at random, overlaps and strings that cannot hold included.
template <std::uint32_t Seed>
World jumble() {
    Dice dice(Seed);
    World world = box_world(4, 4);
    if (Seed % 3 == 0) world.set_gravity({});
    const auto place = [&] { return Vec2{dice.between(0.1, 3.9), dice.between(0.1, 3.9)}; };
    const auto sometimes = [&](double share, double most) { return dice.chance(share) ? dice.between(0, most) : 0; };
    const auto restitution = [&] { return std::clamp(dice.between(-0.3, 1.4), 0.0, 1.0); };
    for (int i = 0; i < 3; ++i) world.add(Wall{place(), place(), restitution()});
    world.add(physics::Zone{Circle{place(), 1}});
    constexpr int bodies = 24;
    for (int i = 0; i < bodies; ++i) {
        const double heft = dice.between(0.2, 4);
        const Vec2 heading = polar(1, dice.between(0, turn));
        world.add(Body{.position = place(),
                       .velocity = heading * sometimes(0.7, i % 8 == 0 ? 150 : 6),
                       .radius = dice.chance(0.1) ? 0 : dice.between(0.03, 0.35),
                       .mass = heft * heft * heft * heft,
                       .fixed = dice.chance(0.15),
                       .restitution = restitution(),
                       .friction = sometimes(0.5, 1),
                       .drag = sometimes(0.1, 10),
                       .deceleration = sometimes(0.1, 3),
                       .force = heading * sometimes(0.1, 50)});
    }
    const auto any_body = [&] { return world.body_ids()[static_cast<std::size_t>(dice.between(0, bodies))]; };
    for (int i = 0; i < 12; ++i) {
        String string{any_body(), any_body(), 0, restitution(), {sometimes(0.2, 0.1), 0}};
        const double apart = length(world.body(string.a).position - world.body(string.b).position);
        string.length = apart * dice.between(0.6, 1.4);
        if (string.a != string.b) world.add(string);
    }
    return world;
}

/// Two light bodies squeezed between heavy ones that fly free, which must keep their momentum.
World free_crush() {
    World world(Settings{.gravity = {}});
    for (const double side : {-1.0, 1.0})
        world.add(
            Body{.position = {2 * side, 0}, .velocity = {-3 * side, 0.5}, .radius = 1, .mass = 1e3, .restitution = 0});
    BodyId last = world.body_ids().front();
    for (int i = 0; i < 90; ++i) {
        const Body grain{.position = Vec2{-0.5, -0.45} + place_in_grid(i, 10, 0.1),
                         .radius = 0.045,
                         .mass = 1e-3,
                         .restitution = 0,
                         .friction = 0.5};
        last = tie(world, last, grain, i % 10 == 0 ? 1.8 : 0.11);
    }
    return world;
}

/// Stacks that are edited while some sleep and others are about to, since what an edit wakes is replayed too.
World edited_sleepers() {
    World world = box_world(12, 4);
    const auto run = [&world](int ticks) {
        for (int tick = 0; tick < ticks; ++tick) world.step();
    };
    const auto grain = [](Vec2 at) { return Body{.position = at, .radius = 0.2, .restitution = 0, .friction = 0.4}; };
    const WallId shelf = world.add(Wall{{8, 1}, {9, 1}});
    const BodyId peg = world.add(Body{.position = {6, 1}, .radius = 0.3, .fixed = true});
    const BodyId perched = world.add(grain({6, 1.5}));
    const BodyId bob = hang(world, {11, 3}, 3, 0, {.radius = 0.08});
    for (int i = 0; i < 8; ++i) world.add(grain({1.0 + i % 4, i < 4 ? 0.2 : 0.6}));
    world.add(grain({8.5, 1.2}));
    run(20);
    world.add(Wall{{0.75, 0}, {0.75, 1}});
    run(60);
    world.set(peg, Body{.position = {6.1, 0.9}, .radius = 0.3, .fixed = true});
    world.remove(shelf);
    world.remove(bob);
    world.add(Body{.position = {2.3, 0.2}, .radius = 0.12, .fixed = true});
    run(10);
    world.remove(perched);
    return world;
}

/// A rod goes over the top, through a zone and past a peg, with nothing else awake.
World lone_rod() {
    World world;
    const BodyId pivot = world.add(Body{.position = {1, 2}, .radius = 0.05, .fixed = true});
    const BodyId bob = world.add(Body{.position = {1, 3}, .velocity = {0.5, 0}, .radius = 0.1, .force = {0.3, 0}});
    world.add(physics::Rod{pivot, bob, 1});
    world.add(Body{.position = {1, 0.79}, .radius = 0.1, .fixed = true});
    world.add(physics::Zone{physics::Circle{{0, 2}, 0.2}});
    return world;
}

constexpr bool quick = true;

constexpr auto scenes = std::to_array<GoldenScene>({
    {"thrown_through_zones", thrown_through_zones, 200, quick},
    {"billiards", billiards, 400, quick},
    {"newtons_cradle", newtons_cradle, 300, quick},
    {"bowl_and_shelf", bowl_and_shelf, 400, quick},
    {"lone_ropes", lone_ropes, 300, quick},
    {"woken_sleepers", woken_sleepers, 400, quick},
    {"relay_of_islands", [] { return relay(0); }, 100, quick},
    {"relay_of_sleepers", [] { return relay(0.7); }, 100, quick},
    {"scattered_sizes", scattered_sizes, 200, quick},
    {"hot_gas", hot_gas, 20},
    {"press", press, 40},
    {"free_crush", free_crush, 100},
    {"jumble_1", jumble<1>, 200},
    {"jumble_2", jumble<2>, 200},
    {"jumble_3", jumble<3>, 200, quick},
    {"jumble_4", jumble<4>, 200},
    {"hammock", hammock, 200},
    {"loaded_net", loaded_net, 80},
    {"hourglass", hourglass, 200},
    {"rubber_pile", rubber_pile, 100},
    {"chandelier", chandelier, 100},
    {"whip", whip, 120},
    {"inelastic_collapse", inelastic_collapse, 200},
    {"wedged_in_a_v", wedged_in_a_v, 300, quick},
    {"overfull_box", overfull_box, 20},
    {"boulder_on_gravel", boulder_on_gravel, 50},
    {"million_to_one_stack", million_to_one_stack, 200, quick},
    {"million_to_one_snap", million_to_one_snap, 200, quick},
    {"impossible_strings", impossible_strings, 200, quick},
    {"ropes_in_a_gas", ropes_in_a_gas, 100},
    {"curtain", [] { return ropes(600); }, 200},
    {"large_pile", large_pile, 20},
    {"large_tied_pile", [] { return tied_pile(2200, 10); }, 30},
    {"edited_sleepers", edited_sleepers, 100, quick},
    {"mechanisms", [] { return mechanisms(1); }, 200, quick},
    {"many_mechanisms", [] { return mechanisms(30); }, 60},
    {"lone_rod", lone_rod, 300, quick},
    {"gas_in_strips", [] { return gas(10'000); }, 30},
});

}  // namespace

std::span<const GoldenScene> golden_scenes() { return scenes; }

}  // namespace tautline::stress
