#include "server/room/describe.hpp"

#include <algorithm>
#include <cassert>
#include <span>

#include "server/physics/drive.hpp"

namespace tautline::room {
namespace {

Rect rect_of(const physics::Box& box) { return {box.min, box.max}; }

void copy_traits(const auto& part, auto& info) {
    physics::for_each_key([](const auto& /*key*/, const auto& from, auto& to) { to = from; }, part, info);
}

void copy_traits(const physics::Zone& zone, ZoneInfo& info) {
    if (const auto* circle = std::get_if<physics::Circle>(&zone))
        return copy_traits(*circle, info.shape.emplace<Disc>());
    info.shape = rect_of(std::get<physics::Box>(zone));
}

void copy_object(const auto& object, auto& info) {
    info.reset();
    if (object) copy_traits(*object, info.emplace());
}

template <class Info>
void describe_part(const LiveScene& live, Info& info) {
    const scene::Tag& tag = live.scene().tag(info.id);
    info.name = tag.name;
    info.color = tag.color;
    const auto part = live.world().get(info.id);
    copy_traits(part, info);
    if constexpr (std::is_same_v<Info, StringInfo>) copy_object(part.reel, info.reel);
    if constexpr (std::is_same_v<Info, BodyInfo>) {
        info.placements = live.placements(info.id);
        copy_object(part.drive, info.drive);
        if (info.drive) info.drive->origin = physics::drive_origin(part);
    }
}

template <class Info, class Id = decltype(Info::id)>
void describe_parts(const LiveScene& live, const RewrittenParts& rewritten, std::vector<Info>& infos) {
    const std::span<const Id> ids = live.world().ids<Id>();
    const auto old_end = std::ssize(infos);
    for (const Id id : std::get<std::vector<Id>>(rewritten)) {
        if (old_end == 0 || id > infos[old_end - 1].id || !live.world().contains(id)) continue;
        const auto info = std::ranges::lower_bound(infos.begin(), infos.begin() + old_end, id, {}, &Info::id);
        describe_part(live, info->id == id ? *info : infos.emplace_back(Info{.id = id}));
    }
    if (std::ssize(infos) > old_end) {  // Some have come back.
        std::ranges::sort(infos.begin() + old_end, infos.end(), {}, &Info::id);
        std::ranges::inplace_merge(infos, infos.begin() + old_end, {}, &Info::id);
        infos.erase(std::ranges::unique(infos, {}, &Info::id).begin(), infos.end());
    }

    // Any other new parts are the last, and a shortfall before them means that some have gone.
    const std::span<const Id> added{std::ranges::upper_bound(ids, infos.empty() ? Id{} : infos.back().id), ids.end()};
    if (ids.size() - added.size() < infos.size()) {
        auto next = ids.begin();
        std::erase_if(infos, [&](const Info& info) {
            const bool stays = next != ids.end() && *next == info.id;
            next += stays ? 1 : 0;
            return !stays;
        });
    }
    for (const Id id : added) describe_part(live, infos.emplace_back(Info{.id = id}));
    assert(std::ranges::equal(infos, ids, {}, &Info::id) && "a structure lists the world's parts in their order");
}

}  // namespace

void describe(const LiveScene& live, const RewrittenParts& rewritten, Structure& structure) {
    const physics::Settings& settings = live.world().settings();
    structure.title = live.scene().title;
    copy_traits(settings, structure);
    structure.bounds = settings.bounds ? std::optional(rect_of(*settings.bounds)) : std::nullopt;
    describe_parts(live, rewritten, structure.bodies);
    describe_parts(live, rewritten, structure.strings);
    describe_parts(live, rewritten, structure.walls);
    describe_parts(live, rewritten, structure.zones);
    describe_parts(live, rewritten, structure.rods);
    describe_parts(live, rewritten, structure.springs);
    describe_parts(live, rewritten, structure.labels);
}

}  // namespace tautline::room
