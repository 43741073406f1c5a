#include "server/room/journal/saved_world.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "server/room/edit/part_messages.hpp"

namespace tautline::room {
namespace {

constexpr int numbers_per_body = 4;

template <class Id, class Messages>
void save_parts(const physics::Inventory<Id>& inventory, const scene::Tags& tags, Messages* messages) {
    for (const auto& [id, part] : inventory.parts) {
        auto& out = *messages->Add();
        out.set_id(number(id));
        write_part(part, out);
        write_tag(tags.tag(id), out);
    }
}

template <class Id, class Messages>
void restore_parts(const Messages& messages, std::uint64_t last_id, physics::Inventory<Id>& inventory,
                   scene::TagsById<Id>& tags) {
    inventory.last_id = last_id;
    for (const auto& in : messages) {
        read_part(in, inventory.parts.emplace_back(Id{in.id()}, physics::PartOf<Id>{}).second);
        scene::Tag tag;
        read_tag(in, tag);
        if (!tag.empty()) tags.emplace(Id{in.id()}, std::move(tag));
    }
}

}  // namespace

bool has_other_solver(const v1::Record& record) {
    return record.has_checkpoint() &&
           !physics::has_current_solver(std::as_bytes(std::span(record.checkpoint().world().solver())));
}

v1::LastIds last_ids_of(const physics::World& world) {
    v1::LastIds last;
    last.set_body(number(world.next_id<BodyId>()) - 1);
    last.set_string(number(world.next_id<StringId>()) - 1);
    last.set_wall(number(world.next_id<WallId>()) - 1);
    last.set_zone(number(world.next_id<ZoneId>()) - 1);
    last.set_rod(number(world.next_id<RodId>()) - 1);
    last.set_spring(number(world.next_id<SpringId>()) - 1);
    last.set_label(number(world.next_id<LabelId>()) - 1);
    return last;
}

void raise_last_ids(const v1::LastIds& other, v1::LastIds& last) {
    last.set_body(std::max(last.body(), other.body()));
    last.set_string(std::max(last.string(), other.string()));
    last.set_wall(std::max(last.wall(), other.wall()));
    last.set_zone(std::max(last.zone(), other.zone()));
    last.set_rod(std::max(last.rod(), other.rod()));
    last.set_spring(std::max(last.spring(), other.spring()));
    last.set_label(std::max(last.label(), other.label()));
}

void raise_last_ids(const v1::Edit& edit, v1::LastIds& last) {
    v1::LastIds ids;
    for (const v1::Change& change : edit.changes()) {
        ids.set_body(change.body().id());
        ids.set_string(change.string().id());
        ids.set_wall(change.wall().id());
        ids.set_zone(change.zone().id());
        ids.set_rod(change.rod().id());
        ids.set_spring(change.spring().id());
        ids.set_label(change.label().id());
        raise_last_ids(ids, last);
    }
}

v1::SavedWorld save_scene(const physics::World& live, const scene::Tags& tags) {
    const physics::Checkpoint world = live.save();
    v1::SavedWorld saved;
    saved.set_tick(world.tick);
    saved.mutable_settings()->set_title(tags.title);
    write_settings(world.settings, *saved.mutable_settings());
    *saved.mutable_last_ids() = last_ids_of(live);
    save_parts(world.bodies, tags, saved.mutable_bodies());
    save_parts(world.strings, tags, saved.mutable_strings());
    save_parts(world.walls, tags, saved.mutable_walls());
    save_parts(world.zones, tags, saved.mutable_zones());
    save_parts(world.rods, tags, saved.mutable_rods());
    save_parts(world.springs, tags, saved.mutable_springs());
    save_parts(world.labels, tags, saved.mutable_labels());
    for (const auto& [id, body] : world.bodies.parts) {
        for (const double value : {body.position.x, body.position.y, body.velocity.x, body.velocity.y}) {
            saved.add_motions(value);
        }
    }
    for (const auto& [name, beads] : tags.ropes) {
        v1::SavedRope& rope = *saved.add_ropes();
        rope.set_name(name);
        write_range(beads, *rope.mutable_beads());
    }
    saved.set_solver(world.solver.data(), world.solver.size());
    return saved;
}

scene::Scene restore_scene(const v1::SavedWorld& saved) {
    if (saved.motions_size() != numbers_per_body * saved.bodies_size()) {
        throw BadRecord("a checkpoint's motions do not match its bodies");
    }
    scene::Tags tags{.title = saved.settings().title()};
    physics::Checkpoint world{.tick = saved.tick()};
    read_settings(saved.settings(), world.settings);
    restore_parts(saved.bodies(), saved.last_ids().body(), world.bodies, tags.bodies);
    restore_parts(saved.strings(), saved.last_ids().string(), world.strings, tags.strings);
    restore_parts(saved.walls(), saved.last_ids().wall(), world.walls, tags.walls);
    restore_parts(saved.zones(), saved.last_ids().zone(), world.zones, tags.zones);
    restore_parts(saved.rods(), saved.last_ids().rod(), world.rods, tags.rods);
    restore_parts(saved.springs(), saved.last_ids().spring(), world.springs, tags.springs);
    restore_parts(saved.labels(), saved.last_ids().label(), world.labels, tags.labels);
    auto motion = saved.motions().begin();
    for (auto& [id, body] : world.bodies.parts) {
        body.position = {motion[0], motion[1]};
        body.velocity = {motion[2], motion[3]};
        motion += numbers_per_body;
    }
    for (const v1::SavedRope& rope : saved.ropes()) tags.ropes[rope.name()] = bodies_in(rope.beads());
    const std::span<const std::byte> solver = std::as_bytes(std::span(saved.solver()));
    world.solver.assign(solver.begin(), solver.end());
    try {
        return {std::move(tags), physics::World(world)};
    } catch (const physics::WorldError& error) {
        throw BadRecord("a checkpoint is out of range: " + error.field() + ' ' + error.what());
    }
}

}  // namespace tautline::room
