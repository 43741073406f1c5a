#include "server/room/edit/shift.hpp"

#include <algorithm>

#include "server/room/edit/lookup.hpp"
#include "server/room/edit/numbering.hpp"

namespace tautline::room {
namespace {

template <class Id>
void find_all(const auto& numbers, const Transaction& scene, std::vector<Id>& ids) {
    for (const std::uint64_t id : numbers) ids.push_back(existing<Id>(id, scene));
    std::ranges::sort(ids);
    ids.erase(std::ranges::unique(ids).begin(), ids.end());
}

}  // namespace

Shift::Shift(const v1::Shift& command, const Transaction& scene)
    : scene_(scene), by_(finite(command.by(), "a distance")) {
    find_all(command.bodies(), scene, std::get<std::vector<BodyId>>(ids_));
    find_all(command.walls(), scene, std::get<std::vector<WallId>>(ids_));
    find_all(command.zones(), scene, std::get<std::vector<ZoneId>>(ids_));
    physics::for_each_tied_kind([&]<class Id>(Id) {
        auto& between = std::get<std::vector<Id>>(ids_);
        for (const BodyId body : ids<BodyId>()) {
            for (const Id id : scene.tied_to<Id>(body)) {
                const physics::PartOf<Id> part = scene.get(id);
                if (part.a == body && has(part.b)) between.push_back(id);
            }
        }
        std::ranges::sort(between);
    });
}

void Shift::shift(physics::Wall& wall) const {
    wall.a += by_;
    wall.b += by_;
    if (wall.through) *wall.through += by_;
}

void Shift::shift(physics::Zone& zone) const {
    if (auto* box = std::get_if<physics::Box>(&zone)) {
        *box = {box->min + by_, box->max + by_};
    } else {
        std::get<physics::Circle>(zone).center += by_;
    }
}

BodyId Shift::copy_of(BodyId id) const {
    const auto place = std::ranges::lower_bound(ids<BodyId>(), id) - ids<BodyId>().begin();
    return BodyId{number(scene_.next_body()) + static_cast<std::uint64_t>(place)};
}

/// It runs on without the bodies that are not copied.
void Shift::lead_round_copies(physics::String& string) const {
    for (const BodyId body : scene::bodies_along(string)) {
        if (!has(body)) string = physics::without(std::move(string), body, scene_.circles());
    }
    for (Wrap& wrap : string.over) wrap.body = copy_of(wrap.body);
}

scene::Piece Shift::copy() const {
    scene::Piece piece;
    Numbering names(scene_);
    physics::for_each_kind([&]<class Id>(Id) {
        std::uint64_t next = number(scene_.next_id<Id>());
        for (const Id id : ids<Id>()) {
            scene::Tag& tag = piece.parts<Id>().emplace_back(moved(id)).tag;
            tag.name = names.give(tag.name, next++);
        }
    });
    for (auto& [string, tag] : piece.strings) lead_round_copies(string);
    physics::for_each_tied_kind([&]<class Id>(Id) {
        for (auto& [part, tag] : piece.parts<Id>()) {
            part.a = copy_of(part.a);
            part.b = copy_of(part.b);
        }
    });
    for (const BodyId id : ids<BodyId>()) {
        const std::optional<NamedRope> rope = scene_.rope_of(id);
        if (!rope || rope->beads.first != id) continue;
        const scene::Rope beads{copy_of(id), rope->beads.count};
        const bool is_whole = copy_of(rope->beads[beads.count]) == beads[beads.count];
        if (is_whole) piece.ropes.emplace(names.give(rope->name, number(beads.first)), beads);
    }
    return piece;
}

}  // namespace tautline::room
