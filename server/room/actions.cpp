#include "server/room/actions.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "common/protocol/wire.hpp"
#include "server/physics/geometry/box.hpp"
#include "server/physics/ranges.hpp"
#include "server/room/lookup.hpp"
#include "server/room/outcome.hpp"
#include "server/scene/load.hpp"

namespace tautline::room {
namespace {

constexpr std::size_t max_file_name_bytes = 1024;

Vec2 finite(const v1::Vector& vector, const char* what) {
    if (is_finite(from_wire(vector))) return from_wire(vector);
    throw Refusal(v1::Refusal::NOT_FINITE, std::string(what) + " must be finite, not NaN or infinite");
}

template <class Id>
void write_range(const scene::IdRange<Id>& range, v1::IdRange* out) {
    out->set_first(number(range.first));
    out->set_count(static_cast<std::uint32_t>(range.count));
}

/// The impulse (N s) that one command has given each body so far, so that a batch cannot multiply the host's cap.
using Pushed = std::map<BodyId, double>;

/// Returns the body.
BodyId check_push(const v1::Push& command, const scene::LiveScene& scene, const Permit& permit, Pushed& pushed) {
    const BodyId id = find_free_body(command.body(), scene, permit);
    const Vec2 impulse = finite(command.impulse(), "an impulse");
    pushed[id] += length(impulse);
    if (permit.max_impulse > 0 && pushed[id] > permit.max_impulse) {
        throw Refusal(v1::Refusal::OVER_LIMIT,
                      fmt::format("the host has capped impulses in this room at {:g} N s", permit.max_impulse));
    }
    if (const double limit = max_push_speed * scene.world().body(id).mass; length(impulse) > limit) {
        throw Refusal(v1::Refusal::OVER_LIMIT,
                      fmt::format("the impulse is over the limit of {:g} N s for {}, which is a change of {:g} m/s",
                                  limit, mention(id, scene), max_push_speed));
    }
    return id;
}

void place(const v1::Place& command, scene::LiveScene& scene, const Permit& permit) {
    const BodyId id = find_body(command.body(), scene, permit);
    const physics::Motion motion{finite(command.position(), "a position"), finite(command.velocity(), "a velocity")};
    const bool fixed = scene.world().body(id).fixed;
    if (fixed && motion.velocity != Vec2{}) {
        throw Refusal(v1::Refusal::FIXED_BODY, mention(id, scene) + " is fixed, so it can have no velocity");
    }
    const std::optional<physics::Box>& bounds = scene.world().settings().bounds;
    if (!fixed && bounds && !physics::encloses(*bounds, motion.position)) {
        throw Refusal(v1::Refusal::OVER_LIMIT,
                      "that is outside the scene's bounds, where " + mention(id, scene) + " would be lost");
    }
    scene.place(id, motion);
}

/// A body takes its strings with it, which must be no way to cut those of another player's.
void remove(const v1::PartRef& named, scene::LiveScene& scene, const Permit& permit) {
    const scene::Part part = find_part(named, scene, permit);
    const auto goes = [&part](BodyId body) {
        if (const auto* rope = std::get_if<scene::Rope>(&part)) return number(body) - number(rope->first) < rope->count;
        return std::holds_alternative<BodyId>(part) && std::get<BodyId>(part) == body;
    };
    if (permit.owners != nullptr && !permit.owners->empty()) {
        for (const StringId id : scene.world().string_ids()) {
            const physics::String string = scene.world().string(id);
            if (goes(string.a)) check_touch(string.b, scene, permit);
            if (goes(string.b)) check_touch(string.a, scene, permit);
        }
    }
    scene.remove(part);
}

void cut(const v1::PartRef& named, scene::LiveScene& scene, const Permit& permit) {
    const scene::Part part = find_part(named, scene, permit);
    if (std::holds_alternative<StringId>(part)) return scene.remove(part);
    throw Refusal(v1::Refusal::INVALID,
                  std::holds_alternative<scene::Rope>(part)
                      ? "a rope is cut at one of its links, such as " + quoted_name(named.name() + ".link1")
                      : std::string("only a string can be cut, and that is a ") + scene::kind_of(part));
}

v1::Added add(const v1::Add& command, scene::LiveScene& scene, const Permit& permit) {
    const scene::Piece piece = scene.prepare(command.piece());
    for (const auto& [stand_in, body] : piece.stand_ins) check_touch(body, scene, permit);
    const std::size_t bodies = piece.scene.world.body_ids().size() - piece.stand_ins.size();
    if (permit.max_bodies > 0 && bodies > 0 && scene.world().body_ids().size() + bodies > permit.max_bodies) {
        throw Refusal(v1::Refusal::OVER_LIMIT, fmt::format("the host has capped this room at {} bodies, and it has {}",
                                                           permit.max_bodies, scene.world().body_ids().size()));
    }
    const scene::Added added = scene.add(piece);
    v1::Added reply;
    write_range(added.bodies, reply.mutable_bodies());
    write_range(added.strings, reply.mutable_strings());
    write_range(added.walls, reply.mutable_walls());
    write_range(added.zones, reply.mutable_zones());
    return reply;
}

void edit_once(const v1::Command& command, scene::LiveScene& scene, const Permit& permit, Pushed& pushed,
               v1::Reply& reply) try {
    switch (command.action_case()) {
        case v1::Command::kPush:
            return scene.push(check_push(command.push(), scene, permit, pushed), from_wire(command.push().impulse()));
        case v1::Command::kPlace:
            return place(command.place(), scene, permit);
        case v1::Command::kAdd:
            *reply.mutable_added() = add(command.add(), scene, permit);
            return;
        case v1::Command::kRemove:
            return remove(command.remove(), scene, permit);
        case v1::Command::kCut:
            return cut(command.cut(), scene, permit);
        case v1::Command::kSet:
            return scene.set(find_part(command.set().part(), scene, permit), command.set().fields(),
                             [&](BodyId end) { check_touch(end, scene, permit); });
        case v1::Command::kSetForce: {
            const BodyId id = find_free_body(command.set_force().body(), scene, permit);
            return scene.set_force(id, finite(command.set_force().force(), "a force"));
        }
        case v1::Command::kSetGravity:
            return scene.set_gravity(finite(command.set_gravity(), "gravity"));
        default:
            throw Refusal(v1::Refusal::INVALID, "a batch holds only pushes and edits");
    }
} catch (const physics::WorldError& error) {
    throw Refusal(v1::Refusal::OVER_LIMIT, "the " + error.field() + ' ' + error.what());
} catch (const scene::SceneError& error) {
    throw Refusal(v1::Refusal::INVALID, error.what());
}

/// Whether the batch plainly applies, as a bot's pushes at each step do, so that the world need not be copied to try
/// it.
bool is_safe(const v1::Batch& batch, const scene::LiveScene& scene, const Permit& permit) try {
    Pushed pushed;
    return std::ranges::all_of(batch.edits(), [&](const v1::Command& edit) {
        if (!edit.has_push()) return false;
        const BodyId id = check_push(edit.push(), scene, permit, pushed);
        const physics::Body body = scene.world().body(id);
        return length(body.velocity) + pushed[id] / body.mass < physics::ranges::max_speed / 2;
    });
} catch (const Refusal&) {
    return false;
}

void edit_each(const v1::Batch& batch, scene::LiveScene& scene, const Permit& permit, v1::Reply& reply) {
    Pushed pushed;
    for (int index = 0; index < batch.edits_size(); ++index) {
        v1::Reply part;
        try {
            edit_once(batch.edits(index), scene, permit, pushed, part);
        } catch (const Refusal& refusal) {
            throw Refusal(refusal.reason(), fmt::format("edit {} of the batch: {}", index + 1, refusal.what()));
        }
        if (part.has_added()) *reply.add_batch_added() = part.added();
    }
}

}  // namespace

void edit(const v1::Command& command, scene::LiveScene& scene, const Permit& permit, v1::Reply& reply) {
    if (Pushed pushed; !command.has_batch()) return edit_once(command, scene, permit, pushed, reply);
    if (command.batch().edits_size() > max_edits_per_batch) {
        throw Refusal(v1::Refusal::OVER_LIMIT, fmt::format("a batch holds at most {} edits", max_edits_per_batch));
    }
    // A trial on a copy shows whether all of it applies, so nothing ever needs undoing.
    if (command.batch().edits_size() > 1 && !is_safe(command.batch(), scene, permit)) {
        const scene::Labels& labels = scene.scene();
        scene::LiveScene trial(scene::Scene{labels, physics::World(scene.world().save())});
        v1::Reply unsent;
        edit_each(command.batch(), trial, permit, unsent);
    }
    edit_each(command.batch(), scene, permit, reply);
}

scene::Scene load_scene(const v1::SceneSource& source) try {
    if (!source.has_text()) return scene::load_built_in(source.has_built_in() ? source.built_in() : "playground");
    const std::string& name = source.file_name();
    return scene::load_text(source.text(), name.empty() ? "the scene" : name.substr(0, max_file_name_bytes));
} catch (const scene::SceneError& error) {
    throw Refusal(v1::Refusal::INVALID, error.what());
}

}  // namespace tautline::room
