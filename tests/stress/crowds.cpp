#include "tests/stress/crowds.hpp"

#include <cmath>
#include <vector>

#include "tests/stress/building.hpp"

namespace tautline::stress {
namespace {

constexpr double gas_spacing = 0.4;  // m

int gas_side(int bodies) { return static_cast<int>(std::ceil(std::sqrt(bodies))); }

World pile(int bodies, int rows, double spare_width, double friction) {
    constexpr double spacing = 0.25;
    const int columns = bodies / rows;
    World world = box_world(columns * spacing + spare_width, rows * spacing + 1);
    Dice dice;
    for (int i = 0; i < columns * rows; ++i) {
        world.add(Body{.position = place_in_grid(i, columns, spacing) + Vec2{dice.between(-0.01, 0.01) * spacing, 0},
                       .velocity = polar(0.5, dice.between(0, turn)),
                       .radius = dice.between(0.08, 0.12),
                       .restitution = 0.3,
                       .friction = friction});
    }
    return world;
}

/// A bench of every kind of mechanism, all within reach of each other, and a pendulum on a peg apart from them.
void add_mechanisms(World& world, Vec2 at, double speed) {
    const auto ball = [&](Vec2 place, double mass) {
        return world.add(
            Body{.position = at + place, .velocity = {speed, 0}, .radius = 0.1, .mass = mass, .friction = 0.2});
    };
    const auto wheel = [&](Vec2 place, double radius) {
        return world.add(Body{.position = at + place, .radius = radius, .fixed = true});
    };
    world.add(Wall{.a = at + Vec2{-2, 0}, .b = at + Vec2{2, 0}, .through = at + Vec2{0, -2}});
    world.add(
        Body{.position = at + Vec2{0.5, -1.3}, .radius = 0.15, .fixed = true, .drive = {{1, {0.3, 0}, {0, 0.1}}}});
    const BodyId lifted = ball({0.2, 0}, 3);
    world.add(String{.a = ball({-0.2, 0}, 1),
                     .b = lifted,
                     .length = 4.7,
                     .restitution = 0.5,
                     .over = {{wheel({0, 2}, 0.2), Turn::cw, 3}},
                     .wraps = true,
                     .reel = {{4.4, 0.2}}});
    const std::array corners{ball({-1, 0}, 1), ball({-0.6, 0}, 2), ball({-1, 0.3}, 1)};
    world.add(physics::Rod{corners[0], corners[1], 0.4});
    world.add(physics::Rod{corners[1], corners[2], 0.5});
    world.add(physics::Rod{corners[2], corners[0], 0.3});
    world.add(physics::Spring{corners[2], lifted, 1, 30, 0.1});
    world.add(String{.a = anchor(world, at + Vec2{0.6, -0.3}),
                     .b = anchor(world, at + Vec2{1.8, -0.3}),
                     .length = 1.3,
                     .restitution = 0.8,
                     .wraps = true});
    ball({1, 0.5}, 1);
    wheel({4.05, 1.5}, 0.05);
    world.add(String{.a = anchor(world, at + Vec2{4, 2}), .b = ball({3.4, 1.2}, 1), .length = 1, .wraps = true});
}

}  // namespace

double gas_width(int bodies) { return gas_side(bodies) * gas_spacing; }

World gas(int bodies) {
    World world = box_world(gas_width(bodies), gas_width(bodies));
    world.set_gravity({0, 0});
    Dice dice;
    for (int i = 0; i < bodies; ++i) {
        world.add(Body{.position = place_in_grid(i, gas_side(bodies), gas_spacing),
                       .velocity = polar(3, dice.between(0, turn)),
                       .radius = 0.1,
                       .mass = dice.between(0.5, 2),
                       .restitution = 1});
    }
    return world;
}

World slumping_pile(int bodies) { return pile(bodies, 40, 30, 0.1); }

World settling_pile(int bodies, int rows) { return pile(bodies, rows, 0, 0.3); }

World tied_pile(int bodies, int rows) {
    const auto columns = static_cast<std::size_t>(bodies / rows);
    World world = settling_pile(bodies, rows);
    const std::vector<BodyId> ids(world.body_ids().begin(), world.body_ids().end());
    for (std::size_t i = 1; i < ids.size(); ++i) {
        const BodyId neighbour = ids[i % columns == 0 ? i - columns : i - 1];
        world.add(String{neighbour, ids[i], 0.26});
    }
    return world;
}

World ropes(int bodies) {
    constexpr int beads = 19;
    constexpr double link = 0.25;
    const Vec2 out = polar(link, 0.6 - turn / 4);
    World world;
    Dice dice;
    for (int rope = 0; rope < bodies / (beads + 1); ++rope) {
        const Vec2 top{static_cast<double>(rope), 0};
        const double spin = dice.between(-0.4, 0.4);  // rad/s
        BodyId last = anchor(world, top);
        for (int i = 1; i <= beads; ++i) {
            const Body bead{.position = top + out * i,
                            .velocity = perpendicular(out) * (spin * i),
                            .radius = 0.1,
                            .mass = i == beads ? 10.0 : 1.0,
                            .restitution = 0.3};
            last = tie(world, last, bead, link);
        }
    }
    return world;
}

World mechanisms(int benches) {
    World world;
    for (int i = 0; i < benches; ++i) add_mechanisms(world, place_in_grid(i, 12, 8), 0.005 * i);
    return world;
}

}  // namespace tautline::stress
