#pragma once

#include <map>

#include "server/scene/directory.hpp"
#include "server/scene/draft.hpp"
#include "server/scene/scene.hpp"

namespace tautline::scene {

/// Resolves names, expands ropes and makes the world, which checks the ranges. Throws ContentFault.
[[nodiscard]] Scene build(const Draft& draft);

/// Parts that a running world is sure to accept. They are built in a world of their own, so that a fault in the last
/// of them leaves the running one untouched.
struct Piece {
    Scene scene;

    /// The bodies of `scene` that only stand for bodies of the running world, and the ids that those have there.
    std::map<BodyId, BodyId> stand_ins;
};

/// Builds a piece for `world`, whose parts have `names`. Throws ContentFault.
[[nodiscard]] Piece build_piece(const Draft& draft, const physics::World& world, const Directory& names);

}  // namespace tautline::scene
