#include "server/room/actions.hpp"

#include <sstream>

#include <tautline/printable.hpp>

#include "common/wire.hpp"
#include "server/scene/scene_error.hpp"

namespace tautline::room {
namespace {

// A reply must stay small whatever name the command held.
constexpr std::size_t max_quoted_name_bytes = 200;

std::string quoted_name(const std::string& name) {
    const bool cut = name.size() > max_quoted_name_bytes;
    return '"' + printable(name.substr(0, max_quoted_name_bytes)) + (cut ? "...\"" : "\"");
}

std::string quoted(const v1::BodyRef& body) {
    return body.has_name() ? quoted_name(body.name()) : std::to_string(body.id());
}

BodyId find_body(std::uint64_t id, const scene::LiveScene& scene) {
    if (scene.world().contains(BodyId{id})) return BodyId{id};
    throw Refusal(v1::Refusal::UNKNOWN_BODY, "no body has the id " + std::to_string(id));
}

BodyId find_body(const v1::BodyRef& body, const scene::LiveScene& scene) {
    if (!body.has_name()) return find_body(body.id(), scene);
    if (const BodyId id = scene.names().find_body(body.name()); id != BodyId{}) return id;
    throw Refusal(v1::Refusal::UNKNOWN_BODY, "no body is named " + quoted(body));
}

bool is_outside(Vec2 point, const physics::Box& box) {
    return point.x < box.min.x || point.x > box.max.x || point.y < box.min.y || point.y > box.max.y;
}

template <class Id>
void write_range(const scene::IdRange<Id>& range, v1::IdRange* out) {
    out->set_first(number(range.first));
    out->set_count(static_cast<std::uint32_t>(range.count));
}

}  // namespace

void push(const v1::Push& command, scene::LiveScene& scene) {
    const v1::BodyRef& named = command.body();
    const BodyId id = find_body(named, scene);
    const physics::Body body = scene.world().body(id);
    if (body.fixed) throw Refusal(v1::Refusal::FIXED_BODY, "body " + quoted(named) + " is fixed");

    const Vec2 impulse = from_wire(command.impulse());
    if (!is_finite(impulse)) throw Refusal(v1::Refusal::NOT_FINITE, "an impulse must be finite, not NaN or infinite");
    if (length(impulse) > max_push_speed * body.mass) {
        std::ostringstream message;
        message << "the impulse is over the limit of " << max_push_speed * body.mass << " N s for body "
                << quoted(named) << ", which is a change of " << max_push_speed << " m/s";
        throw Refusal(v1::Refusal::OVER_LIMIT, message.str());
    }
    try {
        scene.push(id, impulse);
    } catch (const physics::WorldError& error) {
        throw Refusal(v1::Refusal::OVER_LIMIT,
                      "the impulse would take body " + quoted(named) + " over the speed limit: " + error.what());
    }
}

void place(const v1::Place& command, scene::LiveScene& scene) {
    const v1::BodyRef& named = command.body();
    const BodyId id = find_body(named, scene);
    const physics::Motion motion{from_wire(command.position()), from_wire(command.velocity())};
    if (!is_finite(motion.position) || !is_finite(motion.velocity)) {
        throw Refusal(v1::Refusal::NOT_FINITE, "a position and a velocity must be finite, not NaN or infinite");
    }
    const bool fixed = scene.world().body(id).fixed;
    if (fixed && motion.velocity != Vec2{}) {
        throw Refusal(v1::Refusal::FIXED_BODY, "body " + quoted(named) + " is fixed, so it can have no velocity");
    }
    const std::optional<physics::Box>& bounds = scene.world().settings().bounds;
    if (!fixed && bounds && is_outside(motion.position, *bounds)) {
        throw Refusal(v1::Refusal::OVER_LIMIT,
                      "that is outside the scene's bounds, where body " + quoted(named) + " would be lost");
    }
    try {
        scene.place(id, motion);
    } catch (const physics::WorldError& error) {
        throw Refusal(v1::Refusal::OVER_LIMIT, "the " + error.field() + ' ' + error.what());
    }
}

void remove(const v1::Remove& command, scene::LiveScene& scene) {
    if (!command.has_name()) return scene.remove(find_body(command.body_id(), scene));
    const scene::Part* part = scene.names().find(command.name());
    if (part == nullptr) throw Refusal(v1::Refusal::UNKNOWN_BODY, "nothing is named " + quoted_name(command.name()));
    scene.remove(*part);
}

v1::Added add(const v1::Add& command, scene::LiveScene& scene) {
    try {
        const scene::Added added = scene.add(command.piece());
        v1::Added reply;
        write_range(added.bodies, reply.mutable_bodies());
        write_range(added.strings, reply.mutable_strings());
        write_range(added.walls, reply.mutable_walls());
        write_range(added.zones, reply.mutable_zones());
        return reply;
    } catch (const scene::SceneError& error) {
        throw Refusal(v1::Refusal::INVALID, error.what());
    }
}

}  // namespace tautline::room
