#pragma once

#include <functional>
#include <string_view>

#include "server/scene/scene_view.hpp"

namespace tautline::scene {

/// Called with each body that a part is about to be tied to or led round. It may throw to forbid that.
using CheckTie = std::function<void(BodyId)>;

/// A part of `scene` with the keys of the object in `fields`, which has passed `check_syntax`. Throws ContentFault
/// unless the scene can take the result.
template <class Kind>
[[nodiscard]] Tagged<Kind> changed(const Tagged<Kind>& old, std::string_view fields, const SceneView& scene,
                                   const CheckTie& check_tie);

/// Throws TextFault unless `fields` is one JSON object. Wording a ContentFault reads the text again, so one may be
/// thrown only after this.
void check_syntax(std::string_view fields);

/// By the rules for one in a file. Throws physics::WorldError.
void check_title(const std::string& title);

}  // namespace tautline::scene
