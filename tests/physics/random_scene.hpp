#pragma once

#include <array>
#include <cstdint>
#include <ostream>
#include <vector>

#include <rapidcheck.h>

#include "server/physics/world.hpp"

namespace tautline::physics {

/// Three walls that close on each other, so that which side a body is on is never in doubt.
using Pen = std::array<Vec2, 3>;

bool is_within(const Pen& pen, Vec2 point);

struct RandomScene {
    Checkpoint start;
    std::vector<Pen> pens;        ///< Their walls are in `start`. The first, if any, is round all the bodies.
    std::vector<StringId> fence;  ///< If any, strings that wrap and run from post to post in a loop.
};

/// Prints a scene file, so that `tautline-server simulate` can replay a failure.
std::ostream& operator<<(std::ostream& out, const RandomScene& scene);

enum class Start : std::uint8_t {
    valid,    ///< Nothing overlaps, and no string is too long.
    tangled,  ///< Bodies may overlap each other and walls, and strings may be impossible to satisfy.
};

enum class Surroundings : std::uint8_t {
    none,     ///< Free bodies and what ties them only.
    passive,  ///< Also gravity, forces, drag, walls and fixed bodies.
    any,      ///< Also drives and winches.
};

/// Up to about 30 bodies, from 3 to 50 cm in radius, 10 g to 100 kg, and still to 200 m/s. Two scenes in three also
/// have rods, springs, arcs and strings that wrap.
rc::Gen<RandomScene> random_scenes(Start start, Surroundings surroundings);

}  // namespace tautline::physics
