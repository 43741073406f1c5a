#include "server/room/edit/part_count.hpp"

#include <algorithm>
#include <string>

#include <fmt/format.h>

#include "server/room/outcome.hpp"
#include "server/room/stop.hpp"
#include "server/scene/load.hpp"

namespace tautline::room {
namespace {

std::size_t parts_in(const v1::Add& command) try {
    std::size_t parts = 0;
    std::string text = command.piece();
    scene::read_or_explain(text, "add", [&] { parts = scene::count_parts(scene::read_piece_draft(text)); });
    return parts;
} catch (const scene::SceneError&) {
    return 0;  // The edit is refused in its turn.
}

void require_room_for_wraps(std::size_t added, std::size_t present, const Permit& permit) {
    if (present + added <= permit.max_parts) return;
    throw Refusal(v1::Refusal::OVER_LIMIT,
                  fmt::format("players can take this room's routes to {} wraps in all; they have {}, "
                              "and this adds {}. A host can raise that with `tautline rules --max-parts N`",
                              permit.max_parts, present, added));
}

}  // namespace

void check_parts(std::size_t added, std::size_t present, const Transaction& scene, const Permit& permit) {
    if (added == 0) return;
    if (permit.max_parts > 0 && present + added > permit.max_parts) {
        throw Refusal(v1::Refusal::OVER_LIMIT,
                      fmt::format("players can take this room to {} parts; it has {}, and this adds {}. A host can "
                                  "raise that with `tautline rules --max-parts N`",
                                  permit.max_parts, scene.parts(), added));
    }
    if (permit.share != nullptr) permit.share->claim(scene.parts_held() + added);
}

void check_bodies(std::size_t added, std::size_t present, const Permit& permit) {
    if (permit.max_bodies == 0 || added == 0 || present + added <= permit.max_bodies) return;
    throw Refusal(v1::Refusal::OVER_LIMIT,
                  fmt::format("the host has capped this room at {} bodies, and it has {}", permit.max_bodies, present));
}

void check_wraps(std::size_t added, const Transaction& scene, const Permit& permit) {
    if (permit.max_parts > 0 && added > 0) require_room_for_wraps(added, scene.wraps_held(), permit);
}

void check_wraps_held(const Transaction& scene, const Permit& permit) {
    const std::size_t added = scene.wraps_added();
    if (permit.max_parts > 0 && added > 0) require_room_for_wraps(added, scene.wraps_held() - added, permit);
}

void check_batch_parts(const v1::Batch& batch, const Transaction& scene, const Permit& permit) {
    if (std::ranges::count_if(batch.edits(), &v1::Command::has_add) < 2) return;
    std::size_t added = 0;
    bool removes = false;
    for (const v1::Command& edit : batch.edits()) {
        abandon_if(permit.stop);
        if (edit.has_add()) added += parts_in(edit.add());
        removes = removes || edit.has_remove() || edit.has_cut();
    }
    check_parts(added, removes ? 0 : scene.parts(), scene, permit);
}

}  // namespace tautline::room
