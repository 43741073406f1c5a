#pragma once

#include <cstdint>

#include <tautline/structure.hpp>

#include "server/scene/live_scene.hpp"

namespace tautline::room {

/// The scene as clients see it, apart from its motion.
[[nodiscard]] Structure describe(const scene::LiveScene& live, std::uint64_t version);

}  // namespace tautline::room
