#include "server/room/lookup.hpp"

#include "server/room/outcome.hpp"

namespace tautline::room {
namespace {

template <class Id>
Id existing(std::uint64_t id, const scene::LiveScene& scene) {
    if (scene.world().contains(Id{id})) return Id{id};
    throw Refusal(v1::Refusal::UNKNOWN_BODY,
                  std::string("no ") + scene::kind_of(Id{id}) + " has the id " + std::to_string(id));
}

scene::Part find_any_part(const v1::PartRef& part, const scene::LiveScene& scene) {
    switch (part.by_case()) {
        case v1::PartRef::kName:
            if (const scene::Part* found = scene.names().find(part.name())) return *found;
            throw Refusal(v1::Refusal::UNKNOWN_BODY, "nothing is named " + quoted_name(part.name()));
        case v1::PartRef::kStringId:
            return existing<StringId>(part.string_id(), scene);
        case v1::PartRef::kWallId:
            return existing<WallId>(part.wall_id(), scene);
        case v1::PartRef::kZoneId:
            return existing<ZoneId>(part.zone_id(), scene);
        default:
            return existing<BodyId>(part.body_id(), scene);
    }
}

}  // namespace

std::string mention(BodyId body, const scene::LiveScene& scene) {
    const std::string_view name = scene::name_of(scene.scene().bodies, body);
    return "body " + (name.empty() ? std::to_string(number(body)) : quoted_name(name));
}

void check_touch(BodyId body, const scene::LiveScene& scene, const Permit& permit) {
    if (permit.may_touch(body)) return;
    throw Refusal(v1::Refusal::FORBIDDEN, "the host has given " + mention(body, scene) + " to another player");
}

BodyId find_body(const v1::BodyRef& body, const scene::LiveScene& scene, const Permit& permit) {
    const BodyId id = body.has_name() ? scene.names().find_body(body.name()) : existing<BodyId>(body.id(), scene);
    if (id == BodyId{}) throw Refusal(v1::Refusal::UNKNOWN_BODY, "no body is named " + quoted_name(body.name()));
    check_touch(id, scene, permit);
    return id;
}

BodyId find_free_body(const v1::BodyRef& body, const scene::LiveScene& scene, const Permit& permit) {
    const BodyId id = find_body(body, scene, permit);
    if (scene.world().body(id).fixed) throw Refusal(v1::Refusal::FIXED_BODY, mention(id, scene) + " is fixed");
    return id;
}

scene::Part find_part(const v1::PartRef& part, const scene::LiveScene& scene, const Permit& permit) {
    const scene::Part found = find_any_part(part, scene);
    if (const auto* body = std::get_if<BodyId>(&found)) {
        check_touch(*body, scene, permit);
    } else if (const auto* id = std::get_if<StringId>(&found)) {
        const physics::String string = scene.world().string(*id);
        for (const BodyId end : {string.a, string.b}) check_touch(end, scene, permit);
    } else if (const auto* rope = std::get_if<scene::Rope>(&found)) {
        for (std::size_t i = 0; i < rope->count; ++i) {
            if (scene.world().contains((*rope)[i])) check_touch((*rope)[i], scene, permit);
        }
    }
    return found;
}

}  // namespace tautline::room
