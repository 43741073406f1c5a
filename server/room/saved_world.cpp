#include "server/room/saved_world.hpp"

#include <span>

#include "common/codec/part_wire.hpp"

namespace tautline::room {
namespace {

constexpr int numbers_per_body = 4;

/// Returns the highest id ever given.
template <class Id, class Part, class Messages>
std::uint64_t save_parts(const physics::Inventory<Id, Part>& inventory, const std::map<Id, scene::Label>& labels,
                         Messages* messages) {
    for (const auto& [id, part] : inventory.parts) {
        auto& out = *messages->Add();
        out.set_id(number(id));
        write_traits(part, out);
        const auto label = labels.find(id);
        if (label == labels.end()) continue;
        out.set_name(label->second.name);
        if (label->second.color) out.set_color(*label->second.color);
    }
    return inventory.last_id;
}

template <class Id, class Part, class Messages>
void restore_parts(const Messages& messages, std::uint64_t last_id, physics::Inventory<Id, Part>& inventory,
                   std::map<Id, scene::Label>& labels) {
    inventory.last_id = last_id;
    for (const auto& in : messages) {
        read_traits(in, inventory.parts.emplace_back(Id{in.id()}, Part{}).second);
        if (in.name().empty() && !in.has_color()) continue;
        labels.emplace_hint(labels.end(), Id{in.id()},
                            scene::Label{in.name(), in.has_color() ? std::optional(in.color()) : std::nullopt});
    }
}

}  // namespace

bool has_other_solver(const v1::Record& record) {
    return record.has_checkpoint() &&
           !physics::has_current_solver(std::as_bytes(std::span(record.checkpoint().world().solver())));
}

v1::SavedWorld save_scene(const scene::Scene& scene) {
    const physics::Checkpoint world = scene.world.save();
    v1::SavedWorld saved;
    saved.set_tick(world.tick);
    v1::Settings& settings = *saved.mutable_settings();
    settings.set_title(scene.title);
    to_wire(world.settings.gravity, settings.mutable_gravity());
    settings.set_tick_rate(world.settings.tick_rate);
    if (world.settings.bounds) write_traits(*world.settings.bounds, *settings.mutable_bounds());

    v1::LastIds& last = *saved.mutable_last_ids();
    last.set_body(save_parts(world.bodies, scene.bodies, saved.mutable_bodies()));
    last.set_string(save_parts(world.strings, scene.strings, saved.mutable_strings()));
    last.set_wall(save_parts(world.walls, scene.walls, saved.mutable_walls()));
    last.set_zone(save_parts(world.zones, scene.zones, saved.mutable_zones()));
    for (const auto& [id, body] : world.bodies.parts) {
        for (const double value : {body.position.x, body.position.y, body.velocity.x, body.velocity.y}) {
            saved.add_motions(value);
        }
    }
    for (const auto& [name, beads] : scene.ropes) {
        v1::SavedRope& rope = *saved.add_ropes();
        rope.set_name(name);
        rope.mutable_beads()->set_first(number(beads.first));
        rope.mutable_beads()->set_count(static_cast<std::uint32_t>(beads.count));
    }
    saved.set_solver(world.solver.data(), world.solver.size());
    return saved;
}

scene::Scene restore_scene(const v1::SavedWorld& saved) {
    if (saved.motions_size() != numbers_per_body * saved.bodies_size()) {
        throw BadRecord("a checkpoint's motions do not match its bodies");
    }
    const v1::Settings& settings = saved.settings();
    scene::Labels labels{.title = settings.title()};
    physics::Checkpoint world{.settings = {from_wire(settings.gravity()), settings.tick_rate()}, .tick = saved.tick()};
    if (settings.has_bounds()) read_traits(settings.bounds(), world.settings.bounds.emplace());

    restore_parts(saved.bodies(), saved.last_ids().body(), world.bodies, labels.bodies);
    restore_parts(saved.strings(), saved.last_ids().string(), world.strings, labels.strings);
    restore_parts(saved.walls(), saved.last_ids().wall(), world.walls, labels.walls);
    restore_parts(saved.zones(), saved.last_ids().zone(), world.zones, labels.zones);
    auto motion = saved.motions().begin();
    for (auto& [id, body] : world.bodies.parts) {
        body.position = {motion[0], motion[1]};
        body.velocity = {motion[2], motion[3]};
        motion += numbers_per_body;
    }
    for (const v1::SavedRope& rope : saved.ropes()) {
        labels.ropes[rope.name()] = {BodyId{rope.beads().first()}, rope.beads().count()};
    }
    const std::span<const std::byte> solver = std::as_bytes(std::span(saved.solver()));
    world.solver.assign(solver.begin(), solver.end());
    try {
        return {std::move(labels), physics::World(world)};
    } catch (const physics::WorldError& error) {
        throw BadRecord("a checkpoint is out of range: " + error.field() + ' ' + error.what());
    }
}

}  // namespace tautline::room
