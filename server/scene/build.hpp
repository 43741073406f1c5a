#pragma once

#include "server/scene/draft.hpp"
#include "server/scene/scene.hpp"

namespace tautline::scene {

/// Resolves names, expands ropes and makes the world, which checks the ranges. Throws ContentFault.
[[nodiscard]] Scene build(const Draft& draft);

}  // namespace tautline::scene
