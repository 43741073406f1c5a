#include "server/room/sandbox.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "common/protocol/wire.hpp"
#include "server/physics/ranges.hpp"
#include "server/room/actions.hpp"
#include "server/room/lookup.hpp"
#include "server/room/outcome.hpp"
#include "server/room/saved_world.hpp"

namespace tautline::room {

Sandbox::Sandbox(const v1::SavedWorld& saved) : scene_(restore_scene(saved)) {
    for (const v1::Hand& hand : saved.hands()) {
        hands_.grab(PersonId{hand.person()}, {BodyId{hand.body()}, from_wire(hand.target()), hand.max_force()});
    }
    hands_.check(world());
}

v1::SavedWorld Sandbox::save() const {
    v1::SavedWorld saved = save_scene(scene_.scene());
    for (const auto& [person, hand] : hands_.all()) {
        v1::Hand& out = *saved.add_hands();
        out.set_person(number(person));
        out.set_body(number(hand.body));
        to_wire(hand.target, out.mutable_target());
        out.set_max_force(hand.max_force);
    }
    return saved;
}

void Sandbox::apply(const v1::Command& command, const Permit& permit, v1::Reply& reply) {
    if (command.has_grab()) return grab(command.grab(), permit);
    if (command.has_let_go()) return hands_.let_go(permit.person);
    edit(command, scene_, permit, reply);
    if (!command.has_push()) hands_.check(world());
}

void Sandbox::grab(const v1::Grab& command, const Permit& permit) {
    const BodyId body = find_free_body(command.body(), scene_, permit);
    const Vec2 target = from_wire(command.target());
    if (!is_finite(target)) throw Refusal(v1::Refusal::NOT_FINITE, "a target must be finite, not NaN or infinite");
    if (std::max(std::abs(target.x), std::abs(target.y)) > physics::ranges::max_coordinate) {
        throw Refusal(v1::Refusal::OVER_LIMIT, fmt::format("a target must be within {:g} m of the origin on each axis",
                                                           physics::ranges::max_coordinate));
    }
    if (hands_.all().size() >= max_hands && !hands_.all().contains(permit.person)) {
        throw Refusal(v1::Refusal::BUSY, fmt::format("{} people are holding bodies here already", max_hands));
    }
    hands_.grab(permit.person, {body, target, permit.max_force});
}

bool Sandbox::redo(const v1::Deed& deed) {
    v1::Reply unsent;
    try {
        apply(deed.command(), {.person = PersonId{deed.person()}, .max_force = deed.max_force()}, unsent);
        return true;
    } catch (const Refusal&) {
        return false;
    }
}

std::size_t Sandbox::step(const scene::Witness& witness) {
    const std::size_t lost = scene_.step(hands_.pulls(world()), witness);
    if (lost > 0) hands_.check(world());
    return lost;
}

}  // namespace tautline::room
