#pragma once

#include <span>
#include <string_view>

#include "server/physics/world.hpp"

namespace tautline::stress {

struct GoldenScene {
    std::string_view name;
    physics::World (*build)();
    int ticks = 0;
    bool quick = false;  ///< Cheap enough to run under a sanitizer.
};

/// Scenes that between them take every path through the step. Add new ones at the end; see golden_hashes.hpp.
std::span<const GoldenScene> golden_scenes();

}  // namespace tautline::stress
