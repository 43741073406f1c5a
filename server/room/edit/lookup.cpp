#include "server/room/edit/lookup.hpp"

#include "common/protocol/wire.hpp"

namespace tautline::room {
namespace {

scene::Part find_any_part(const v1::PartRef& part, const Transaction& scene) {
    switch (part.by_case()) {
        case v1::PartRef::kName:
            if (const std::optional<scene::Part> found = scene.find(part.name())) return *found;
            throw Refusal(v1::Refusal::UNKNOWN_BODY, "nothing is named " + quoted_name(part.name()));
        case v1::PartRef::kStringId:
            return existing<StringId>(part.string_id(), scene);
        case v1::PartRef::kWallId:
            return existing<WallId>(part.wall_id(), scene);
        case v1::PartRef::kZoneId:
            return existing<ZoneId>(part.zone_id(), scene);
        case v1::PartRef::kRodId:
            return existing<RodId>(part.rod_id(), scene);
        case v1::PartRef::kSpringId:
            return existing<SpringId>(part.spring_id(), scene);
        case v1::PartRef::kLabelId:
            return existing<LabelId>(part.label_id(), scene);
        case v1::PartRef::kBodyId:
        case v1::PartRef::BY_NOT_SET:
            break;
    }
    return existing<BodyId>(part.body_id(), scene);
}

}  // namespace

Vec2 finite(const v1::Vector& vector, const char* what) {
    if (is_finite(from_wire(vector))) return from_wire(vector);
    throw Refusal(v1::Refusal::NOT_FINITE, std::string(what) + " must be finite, not NaN or infinite");
}

void check_touch(BodyId body, const Transaction& scene, const Permit& permit) {
    if (permit.may_touch(body)) return;
    throw Refusal(v1::Refusal::FORBIDDEN, "the host has given " + mention(body, scene) + " to another player");
}

BodyId find_body(const v1::BodyRef& body, const Transaction& scene, const Permit& permit) {
    const BodyId id = body.has_name() ? scene.find_body(body.name()) : existing<BodyId>(body.id(), scene);
    if (id == BodyId{}) throw Refusal(v1::Refusal::UNKNOWN_BODY, "no body is named " + quoted_name(body.name()));
    check_touch(id, scene, permit);
    return id;
}

BodyId find_free_body(const v1::BodyRef& body, const Transaction& scene, const Permit& permit) {
    const BodyId id = find_body(body, scene, permit);
    if (scene.get(id).fixed) throw Refusal(v1::Refusal::FIXED_BODY, mention(id, scene) + " is fixed");
    return id;
}

scene::Part find_part(const v1::PartRef& part, const Transaction& scene, const Permit& permit) {
    const scene::Part found = find_any_part(part, scene);
    for (const BodyId body : scene.bodies_of(found)) check_touch(body, scene, permit);
    physics::for_each_tied_kind([&]<class Id>(Id) {
        if (const auto* id = std::get_if<Id>(&found)) check_touch(scene.get(*id), scene, permit);
    });
    return found;
}

}  // namespace tautline::room
