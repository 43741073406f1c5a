#pragma once

#include <cstdint>
#include <tuple>
#include <vector>

#include <tautline/structure.hpp>

#include "server/room/edit/live_scene.hpp"

namespace tautline::room {

/// The ids of parts that have been set, in any order.
using RewrittenParts = std::tuple<std::vector<BodyId>, std::vector<StringId>, std::vector<WallId>, std::vector<ZoneId>,
                                  std::vector<RodId>, std::vector<SpringId>, std::vector<LabelId>>;

/// Brings `structure` up to the scene as clients should see it, apart from its motion. It was last made from this
/// scene, or is empty. Only the parts that are new or rewritten since are read from the scene.
void describe(const LiveScene& live, const RewrittenParts& rewritten, Structure& structure);

}  // namespace tautline::room
