#pragma once

#include <array>
#include <string_view>

#include "server/physics/world.hpp"

/// Scenes of any size, for code that steps a World itself.
namespace tautline::stress {

/// m: the side of the box that holds a gas of so many bodies.
double gas_width(int bodies);

/// Weightless elastic discs that cover a fifth of their box.
physics::World gas(int bodies);

/// A bank of discs 40 deep that slumps sideways and keeps moving.
physics::World slumping_pile(int bodies);

/// Rough discs that fill the width of their box, and so come to rest.
physics::World settling_pile(int bodies, int rows);

/// The same, tied together along each row, so that it is one island from the start.
physics::World tied_pile(int bodies, int rows);

/// A curtain of ropes of 20 bodies, each with a weight, that swing into their neighbours.
physics::World ropes(int bodies);

/// So many benches of every kind of mechanism, each of eight bodies that move.
physics::World mechanisms(int benches);

struct Crowd {
    std::string_view name;
    physics::World (*build)(int bodies);
};

/// The three kinds that `./dev bench speed` times.
constexpr std::array<Crowd, 3> crowds{{{"gas", gas}, {"pile", slumping_pile}, {"ropes", ropes}}};

}  // namespace tautline::stress
