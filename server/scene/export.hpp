#pragma once

#include <string>

#include "server/scene/directory.hpp"
#include "server/scene/scene.hpp"

namespace tautline::scene {

/// A scene file that loads to the same parts with the same motion, bit for bit but for the angles of wraps. Ropes
/// are written as their beads and links, and a body that another part names is given a name if it has none.
[[nodiscard]] std::string export_text(const Scene& scene, const Directory& names);

}  // namespace tautline::scene
