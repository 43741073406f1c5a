#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "server/room/actions.hpp"
#include "server/room/lookup.hpp"
#include "server/room/room.hpp"
#include "server/scene/export.hpp"

namespace tautline::room {

Outcome Room::apply(const v1::Command& command, const Actor& actor, const BetweenTicks& between) {
    if (command.has_step()) {
        if (actor.role != v1::ROLE_HOST) return refuse(command, v1::Refusal::FORBIDDEN, only_for_hosts);
        const Request alone{.actor = actor, .command = command};
        return std::move(step_together({&alone, 1}, between).front());
    }
    Outcome outcome;
    try {
        carry_out(command, rules_.permit(command, actor), outcome);
    } catch (const Refusal& refusal) {
        return refuse(command, refusal.reason(), refusal.what());
    }
    stamp(command, outcome);
    return outcome;
}

void Room::stamp(const v1::Command& command, Outcome& outcome) const {
    outcome.reply.set_number(command.number());
    outcome.reply.set_epoch(epoch_);
    outcome.reply.set_tick(tick());
    const Activity activity = activity_of(command);
    outcome.follows_updates = activity != Activity::playing && activity != Activity::building;
}

void Room::carry_out(const v1::Command& command, const Permit& permit, Outcome& outcome) {
    const Activity activity = activity_of(command);
    if (activity == Activity::playing || activity == Activity::building) return do_deed(command, permit, outcome.reply);
    switch (command.action_case()) {
        case v1::Command::kGetState:
            outcome.state = snapshot();
            return;
        case v1::Command::kExportScene:
            outcome.attachment = std::make_shared<const std::string>(
                scene::export_text(sandbox_.live().scene(), sandbox_.live().names()));
            return;
        case v1::Command::kSubscribe:
        case v1::Command::kSetBarrier:
            return;  // Each has been seen to. The reply tells from which tick it holds.
        case v1::Command::kSave:
            return save(command.save().name());
        case v1::Command::kRestore:
            return restore(command.restore().name());
        case v1::Command::kLetGo:
            return let_go(permit.person);
        case v1::Command::kReset:
            return reset();
        case v1::Command::kLoad:
            return load(load_scene(command.load()));
        case v1::Command::kRewind:
            return rewind(command.rewind());
        case v1::Command::kSetClock:
            rules_.change(command.set_clock());
            return record_settings();
        case v1::Command::kSetRules:
            return set_rules(command.set_rules());
        case v1::Command::kGive:
            return give(command.give());
        default:
            throw Refusal(v1::Refusal::UNSUPPORTED, "this server does not know that command; it may be too old");
    }
}

void Room::do_deed(const v1::Command& command, const Permit& permit, v1::Reply& reply) {
    sandbox_.apply(command, permit, reply);
    v1::Record record;
    v1::Deed& deed = *record.mutable_deed();
    *deed.mutable_command() = command;
    deed.mutable_command()->clear_number();
    deed.DiscardUnknownFields();  // A later version must not act on what this one ignored.
    deed.set_person(number(permit.person));
    if (command.has_grab()) deed.set_max_force(permit.max_force);
    log(std::move(record));
    if (history_.wants_checkpoint()) record_checkpoint();
}

void Room::let_go(PersonId person) {
    if (!sandbox_.hands().all().contains(person)) return;
    v1::Command command;
    command.mutable_let_go();
    v1::Reply unsent;
    do_deed(command, {.person = person}, unsent);
}

void Room::let_go_if(const std::function<bool(PersonId, const Hand&)>& condition) {
    std::vector<PersonId> people;
    for (const auto& [person, hand] : sandbox_.hands().all()) {
        if (condition(person, hand)) people.push_back(person);
    }
    for (const PersonId person : people) let_go(person);
}

void Room::pause() {
    if (!rules_.clock_runs()) return;
    v1::ClockSetting clock;
    clock.set_paused(true);
    rules_.change(clock);
    record_settings();
}

void Room::rewind(const v1::Rewind& command) {
    if (command.tick() < history_.oldest_tick() || command.tick() > history_.newest_tick()) {
        throw Refusal(v1::Refusal::OVER_LIMIT,
                      fmt::format("the room remembers the ticks from {} to {}, not {}", history_.oldest_tick(),
                                  history_.newest_tick(), command.tick()));
    }
    pause();
    go_back(history_.at(command.tick(), command.keep_commands(), options_.threads).save(), v1::Checkpoint::REWIND);
}

void Room::set_rules(const v1::Rules& rules) {
    rules_.change(rules);
    if (rules.frozen()) let_go_if([](PersonId, const Hand&) { return true; });
    record_settings();
}

void Room::give(const v1::Give& command) {
    const BodyId body = find_body(command.body(), sandbox_.live());
    const PersonId owner{command.person().id()};
    rules_.give(body, owner, sandbox_.world());
    let_go_if(
        [=](PersonId person, const Hand& hand) { return hand.body == body && owner != PersonId{} && person != owner; });
    record_settings();
}

}  // namespace tautline::room
