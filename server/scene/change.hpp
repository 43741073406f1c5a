#pragma once

#include <functional>
#include <string_view>

#include "server/scene/directory.hpp"
#include "server/scene/scene.hpp"

namespace tautline::scene {

/// Called with each body that a string is about to be tied to. It may throw to forbid that.
using CheckTie = std::function<void(BodyId)>;

/// Gives a part the keys of the object in `fields`, which is strict JSON, and keeps `names` in step.
/// Throws TextFault or ContentFault, and has then changed nothing.
void change(const Part& part, std::string_view fields, Scene& scene, Directory& names, const CheckTie& check_tie);

}  // namespace tautline::scene
