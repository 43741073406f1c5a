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

}  // namespace tautline::stress
