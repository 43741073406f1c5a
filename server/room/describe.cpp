#include "server/room/describe.hpp"

namespace tautline::room {
namespace {

BodyInfo info_of(const physics::World& world, BodyId id) {
    const physics::Body body = world.body(id);
    return {.id = id,
            .radius = body.radius,
            .mass = body.mass,
            .fixed = body.fixed,
            .restitution = body.restitution,
            .friction = body.friction,
            .drag = body.drag,
            .deceleration = body.deceleration,
            .force = body.force};
}

StringInfo info_of(const physics::World& world, StringId id) {
    const physics::String string = world.string(id);
    return {.id = id,
            .a = string.a,
            .b = string.b,
            .length = string.length,
            .restitution = string.restitution,
            .offset_a = string.offset_a,
            .offset_b = string.offset_b};
}

WallInfo info_of(const physics::World& world, WallId id) {
    const physics::Wall wall = world.wall(id);
    return {.id = id, .a = wall.a, .b = wall.b, .restitution = wall.restitution, .friction = wall.friction};
}

Rect rect_of(const physics::Box& box) { return {box.min, box.max}; }

ZoneInfo info_of(const physics::World& world, ZoneId id) {
    const physics::Zone zone = world.zone(id);
    if (const auto* circle = std::get_if<physics::Circle>(&zone)) {
        return {.id = id, .shape = Disc{circle->center, circle->radius}};
    }
    return {.id = id, .shape = rect_of(std::get<physics::Box>(zone))};
}

template <class Id>
auto infos_of(const physics::World& world, std::span<const Id> ids, const std::map<Id, scene::Label>& labels) {
    std::vector<decltype(info_of(world, Id{}))> infos;
    infos.reserve(ids.size());
    auto label = labels.begin();  // Both are in the order of their ids.
    for (const Id id : ids) {
        auto& info = infos.emplace_back(info_of(world, id));
        while (label != labels.end() && label->first < id) ++label;
        if (label == labels.end() || label->first != id) continue;
        info.name = label->second.name;
        info.color = label->second.color;
    }
    return infos;
}

}  // namespace

Structure describe(const scene::LiveScene& live, std::uint64_t version) {
    const scene::Scene& scene = live.scene();
    const physics::World& world = scene.world;
    const physics::Settings& settings = world.settings();
    Structure structure{.version = version,
                        .title = scene.title,
                        .gravity = settings.gravity,
                        .tick_rate = settings.tick_rate,
                        .bounds = settings.bounds ? std::optional(rect_of(*settings.bounds)) : std::nullopt,
                        .bodies = infos_of(world, world.body_ids(), scene.bodies),
                        .strings = infos_of(world, world.string_ids(), scene.strings),
                        .walls = infos_of(world, world.wall_ids(), scene.walls),
                        .zones = infos_of(world, world.zone_ids(), scene.zones)};
    for (BodyInfo& body : structure.bodies) body.placements = live.placements(body.id);
    return structure;
}

}  // namespace tautline::room
