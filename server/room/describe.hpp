#pragma once

#include <cstdint>

#include <tautline/structure.hpp>

#include "server/scene/scene.hpp"

namespace tautline::room {

/// The scene as clients see it, apart from its motion.
[[nodiscard]] Structure describe(const scene::Scene& scene, std::uint64_t version);

}  // namespace tautline::room
