#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "server/scene/draft.hpp"
#include "server/scene/scene_view.hpp"

namespace tautline::scene {

/// Parts whose names are resolved, whose values are in range, and whose ropes are laid out. The bodies' ids follow on
/// from those of the scene that they are for.
struct Piece {
    std::vector<Tagged<physics::Body>> bodies;
    std::vector<Tagged<physics::String>> strings;
    std::vector<Tagged<physics::Wall>> walls;
    std::vector<Tagged<physics::Zone>> zones;
    std::vector<Tagged<physics::Rod>> rods;
    std::vector<Tagged<physics::Spring>> springs;
    std::vector<Tagged<physics::Label>> labels;
    std::map<std::string, Rope> ropes;  ///< Those that have names.

    template <class Id>
    [[nodiscard]] auto& parts() {
        return std::get<std::vector<Tagged<physics::PartOf<Id>>>&>(
            std::tie(bodies, strings, walls, zones, rods, springs, labels));
    }
};

/// Beads and links included. A few lines of ropes can stand for millions of parts, so count before building.
[[nodiscard]] std::size_t count_parts(const Draft& draft);

// Each throws ContentFault.
[[nodiscard]] Scene build(Draft draft);
[[nodiscard]] Piece build_piece(const Draft& draft, const SceneView& host);

}  // namespace tautline::scene
