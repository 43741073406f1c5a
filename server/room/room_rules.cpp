#include "server/room/room_rules.hpp"

#include <cmath>

#include <fmt/format.h>

#include "common/protocol/limits.hpp"
#include "server/room/outcome.hpp"

namespace tautline::room {
namespace {

constexpr double min_close_after = 1;  // s
constexpr double max_close_after = 1e8;

}  // namespace

RoomRules::RoomRules(const v1::RoomSettings& settings) {
    rules_.set_players_build(true);
    rules_.set_frozen(false);
    rules_.set_max_impulse(0);
    rules_.set_max_bodies(0);
    rules_.set_max_parts(default_max_parts);
    rules_.set_keep_running(false);
    rules_.set_locked(false);
    rules_.set_unlisted(false);
    rules_.set_code("");
    rules_.set_seats(0);
    rules_.set_matches(0);
    rules_.set_close_after(0);
    clock_.set_manual(false);
    clock_.set_paused(false);
    clock_.set_speed(1);
    change(settings.rules());
    change(settings.clock());
    values_.change(settings.values());
    for (const v1::Claim& claim : settings.owners()) owners_[BodyId{claim.body()}] = PersonId{claim.person()};
}

void RoomRules::check(const v1::Command& command, const Actor& actor) const {
    if (actor.role == v1::ROLE_HOST) return;
    if (rules_.frozen() && touches_world(command)) {
        throw Refusal(v1::Refusal::FORBIDDEN, "the host has frozen the players");
    }
    if (!rules_.players_build() && activity_of(command) == Activity::building) {
        throw Refusal(v1::Refusal::FORBIDDEN, "the host does not let players build in this room");
    }
}

Permit RoomRules::permit(const Actor& actor, ImpulseCap& impulses) const {
    if (actor.role == v1::ROLE_HOST) return {.person = actor.person};
    return {actor.person, impulses.max_force(), rules_.max_bodies(), rules_.max_parts(), &owners_, &impulses};
}

void RoomRules::change(const v1::Rules& rules) {
    if (!std::isfinite(rules.max_impulse()) || rules.max_impulse() < 0) {
        throw Refusal(v1::Refusal::INVALID,
                      fmt::format("the cap on impulses must be above 0, or 0 for none, not {}", rules.max_impulse()));
    }
    if (const double wait = rules.close_after(); wait != 0 && !(wait >= min_close_after && wait <= max_close_after)) {
        throw Refusal(v1::Refusal::INVALID, fmt::format("a room closes after {} to {} s, or 0 for never, not {}",
                                                        min_close_after, max_close_after, wait));
    }
    if (!rules.code().empty()) check_name("a room's code", rules.code(), limits::max_room_name_bytes);
    // That wait was meant for its matches, and must not begin to delete the room itself.
    if (rules_.matches() > 0 && rules.has_matches() && rules.matches() == 0) rules_.set_close_after(0);
    rules_.MergeFrom(rules);
    rules_.DiscardUnknownFields();
}

void RoomRules::change(const v1::ClockSetting& clock) {
    if (clock.has_speed() && !(clock.speed() >= min_clock_speed && clock.speed() <= 1)) {
        throw Refusal(v1::Refusal::INVALID,
                      fmt::format("the clock's speed must be from {} to 1, not {}", min_clock_speed, clock.speed()));
    }
    if (clock_.manual() && !clock.has_manual() && clock.has_paused() && !clock.paused()) {
        throw Refusal(v1::Refusal::INVALID,
                      "the room is on the manual clock, so it moves only by steps; set its clock to realtime first");
    }
    clock_.MergeFrom(clock);
    clock_.DiscardUnknownFields();
    if (clock_.manual()) clock_.set_paused(false);
}

void RoomRules::give(BodyId body, PersonId person, const physics::World& world) {
    if (person == PersonId{}) {
        owners_.erase(body);
        return;
    }
    // Until then a removed body keeps its owner, since a reset or a rewind may bring it back.
    if (owners_.size() >= max_owned_bodies) {
        std::erase_if(owners_, [&world](const auto& owned) { return !world.contains(owned.first); });
    }
    if (owners_.size() >= max_owned_bodies && !owners_.contains(body)) {
        throw Refusal(v1::Refusal::OVER_LIMIT, fmt::format("at most {} bodies can have owners", max_owned_bodies));
    }
    owners_[body] = person;
}

v1::RoomSettings RoomRules::save() const {
    v1::RoomSettings settings;
    *settings.mutable_rules() = rules_;
    *settings.mutable_clock() = clock_;
    values_.write(*settings.mutable_values());
    for (const auto& [body, person] : owners_) {
        v1::Claim& claim = *settings.add_owners();
        claim.set_body(number(body));
        claim.set_person(number(person));
    }
    return settings;
}

}  // namespace tautline::room
