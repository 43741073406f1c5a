#pragma once

#include <string>

#include "server/scene/directory.hpp"
#include "server/scene/scene.hpp"

namespace tautline::scene {

/// A scene file that loads to the same parts with the same motion, bit for bit. Ropes are written as their beads and
/// links, and a body that has a string but no name is given one.
[[nodiscard]] std::string export_text(const Scene& scene, const Directory& names);

}  // namespace tautline::scene
