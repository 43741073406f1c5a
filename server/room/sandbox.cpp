#include "server/room/sandbox.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "common/protocol/wire.hpp"
#include "server/physics/ranges.hpp"
#include "server/room/edit/commands.hpp"
#include "server/room/edit/lookup.hpp"
#include "server/room/journal/saved_world.hpp"
#include "server/room/outcome.hpp"
#include "server/room/stop.hpp"

namespace tautline::room {
namespace {

void write_hand(PersonId person, const Hand& hand, v1::Hand& out) {
    out.set_person(number(person));
    out.set_body(number(hand.body));
    to_wire(hand.target, out.mutable_target());
    out.set_max_force(hand.max_force);
}

}  // namespace

v1::Edit letting_go(PersonId person) {
    v1::Edit edit;
    edit.add_changes()->set_let_go(number(person));
    edit.set_person(number(person));
    return edit;
}

Sandbox::Sandbox(const v1::SavedWorld& saved) : scene_(restore_scene(saved)), is_built_on_(saved.is_built_on()) {
    for (const v1::Hand& hand : saved.hands()) {
        if (Hands::can_hold(BodyId{hand.body()}, world())) grab(hand);
    }
}

v1::SavedWorld Sandbox::save() const {
    v1::SavedWorld saved = save_scene(scene_.scene());
    for (const auto& [person, hand] : hands_.all()) write_hand(person, hand, *saved.add_hands());
    saved.set_is_built_on(is_built_on_);
    return saved;
}

v1::Edit Sandbox::plan(const v1::Command& command, const Permit& permit, Transaction& transaction,
                       v1::Reply& reply) const {
    v1::Edit edit;
    if (command.has_grab()) {
        write_hand(permit.person, plan_grab(command.grab(), permit, transaction), *edit.add_changes()->mutable_grab());
    } else if (command.has_let_go()) {
        edit = letting_go(permit.person);
    } else {
        plan_edit(command, transaction, permit, reply);
        edit = transaction.take_changes();
    }
    edit.set_person(number(permit.person));
    return edit;
}

Hand Sandbox::plan_grab(const v1::Grab& command, const Permit& permit, const Transaction& transaction) const {
    const BodyId body = find_free_body(command.body(), transaction, permit);
    const Vec2 target = finite(command.target(), "a target");
    if (std::max(std::abs(target.x), std::abs(target.y)) > physics::ranges::max_coordinate) {
        throw Refusal(v1::Refusal::OVER_LIMIT, fmt::format("a target must be within {:g} m of the origin on each axis",
                                                           physics::ranges::max_coordinate));
    }
    if (hands_.all().size() >= max_hands && !hands_.all().contains(permit.person)) {
        throw Refusal(v1::Refusal::BUSY, fmt::format("{} people are holding bodies here already", max_hands));
    }
    return {body, target, permit.max_force};
}

std::vector<std::string> Sandbox::apply(const v1::Edit& edit, const std::stop_token& stop) {
    std::vector<std::string> failures;
    for (const v1::Change& change : edit.changes()) {
        abandon_if(stop);
        try {
            apply(change);
        } catch (const physics::WorldError& error) {
            failures.push_back(error.field().empty() ? error.what() : error.field() + ": " + error.what());
        }
    }
    const auto may_end_a_grab = [](const v1::Change& change) {
        return change.has_body() || change.has_remove_bodies();
    };
    if (std::ranges::any_of(edit.changes(), may_end_a_grab)) hands_.check(world());
    return failures;
}

void Sandbox::apply(const v1::Change& change) {
    if (change.has_grab()) return grab(change.grab());
    if (change.kind_case() == v1::Change::kLetGo) return hands_.let_go(PersonId{change.let_go()});
    scene_.apply(change);
    is_built_on_ = is_built_on_ || is_building(change);
}

void Sandbox::grab(const v1::Hand& hand) {
    const BodyId body{hand.body()};
    if (!Hands::can_hold(body, world())) {
        throw physics::WorldError(physics::WorldError::Reason::unknown_id, "",
                                  fmt::format("no free body has the id {}", hand.body()));
    }
    hands_.grab(PersonId{hand.person()}, {body, from_wire(hand.target()), hand.max_force()});
}

std::size_t Sandbox::step(const TickObserver& observer, const physics::StepOptions& options) {
    const std::size_t lost = scene_.step(hands_.pulls(world()), observer, options);
    if (lost > 0) hands_.check(world());
    return lost;
}

}  // namespace tautline::room
