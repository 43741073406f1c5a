#include "server/net/session/routing.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "common/protocol/limits.hpp"
#include "server/net/lobby/census.hpp"
#include "server/net/lobby/people.hpp"

namespace tautline::net {
namespace {

using room::Refusal;

void spend(Allowance& allowance, const Allowance::Rate& rate, Time now, const auto& complaint) {
    if (allowance.wait(rate, now) > Duration{}) throw Refusal(v1::Refusal::BUSY, complaint());
    allowance.spend(rate, now);
}

void say(const v1::Say& command, Player& player, Time now) {
    if (player.person.muted()) throw Refusal(v1::Refusal::FORBIDDEN, "the host has muted you");
    if (command.text().size() > limits::max_said_bytes) {
        throw Refusal(v1::Refusal::OVER_LIMIT, fmt::format("a message is at most {} bytes, not {}",
                                                           limits::max_said_bytes, command.text().size()));
    }
    const std::uint64_t recipient = command.has_recipient() ? player.room->find(command.recipient()).id() : 0;
    spend(player.talk_allowance, talk_rate, now, [] {
        return fmt::format("messages are coming too fast; send at most {:g} a second",
                           1 / to_seconds(talk_rate.interval));
    });
    player.room->say(player, command.text(), recipient);
}

void check_all_rooms(const v1::Command& command) {
    const auto has_it = [](const v1::Batch& batch) {
        return std::ranges::any_of(batch.edits(), &v1::Command::all_rooms);
    };
    const bool may_have_it = command.has_set_rules() || command.has_set_clock() || command.has_kick();
    if ((command.all_rooms() && !may_have_it) || has_it(command.batch()) || has_it(command.step().edits())) {
        throw Refusal(v1::Refusal::INVALID, "only set_rules, set_clock and kick can be for all rooms");
    }
}

room::Outcome blank_outcome(const v1::Command& command, const ServedRoom& room) {
    room::Outcome outcome{.follows_updates = true};
    outcome.reply.set_number(command.number());
    outcome.reply.set_epoch(room.feed.latest().epoch);
    outcome.reply.set_tick(room.feed.latest().tick);
    return outcome;
}

room::Outcome answer_now(const v1::Command& command, Player& player, Lobby& lobby, Time now) {
    ServedRoom& room = *player.room;
    Moderation& moderation = lobby.moderation;
    room::Outcome outcome = blank_outcome(command, room);
    switch (static_cast<SessionCommand>(command.action_case())) {
        case SessionCommand::say:
            say(command.say(), player, now);
            break;
        case SessionCommand::kick:
            if (!command.all_rooms()) {
                moderation.kick(command.kick(), room, now);
                break;
            }
            [[fallthrough]];
        case SessionCommand::readmit:
        case SessionCommand::mute:
        case SessionCommand::send_to_room:
            moderation.apply(moderation.rule_on(command, census_of(lobby.rooms), now), now);
            break;
        case SessionCommand::set_profile:
            apply_profile(command.set_profile(), player.person);
            room.recount(player);
            break;
        case SessionCommand::list_rooms:
            outcome.attachment = std::make_shared<const std::string>(lobby.list(player.is_host()).SerializeAsString());
            break;
        case SessionCommand::get_status:
            outcome.attachment = std::make_shared<const std::string>(lobby.status(now).SerializeAsString());
            break;
    }
    return outcome;
}

bool concerns_group(const v1::Command& command, const ServedRoom& home) {
    // Its answer must come before the end of its sender's own session.
    if (command.has_close_room() && command.close_room().name() == home.name()) return false;
    if (command.all_rooms() || verb_of(command).handler == Handler::manager) return true;
    return verb_of(command).handler == Handler::session && !command.has_say() && !command.has_set_profile();
}

/// Does the part of a command for the room or the manager that concerns people, since only the network knows them.
room::Request request_for(const v1::Command& command, Player& player) {
    room::Request request{player.id, player.actor(), command, player.room->stores(player)};
    if (command.give().has_person()) {
        request.command.mutable_give()->mutable_person()->set_id(player.room->find(command.give().person()).id());
    }
    if (command.has_subscribe()) *request.command.mutable_subscribe() = trimmed(command.subscribe());
    if (command.step().has_events())
        *request.command.mutable_step()->mutable_events() = trimmed(command.step().events());
    if (command.has_grab() || command.has_step()) player.may_be_busy = true;
    if (command.has_grab()) player.may_hold = true;
    if (command.has_make_copies()) player.may_have_copies = true;
    return request;
}

/// The room must report what is newly wanted before it answers, yet nothing changes unless it takes the command.
bool subscribe(const v1::Command& command, Player& player) {
    v1::Subscription wanted = trimmed(command.subscribe());
    ServedRoom& room = *player.room;
    room.expect(wanted);
    const bool is_taken = room.hooks.submit(request_for(command, player));
    if (is_taken) player.subscription = std::move(wanted);
    room.recount(player);
    return is_taken;
}

std::optional<room::Outcome> route_or_throw(const v1::Command& command, Player& player, Lobby& lobby, Time now) {
    // Steps come one round trip at a time, and should go as fast as the machine does.
    if (!player.is_host() && !command.has_step()) {
        spend(player.command_allowance, lobby.command_rate(), now, [&lobby] {
            return fmt::format(
                "commands are coming too fast; slow down, or raise the server's --max-command-rate from "
                "{} a second",
                lobby.admission().max_command_rate);
        });
    }
    room::check_role(command, player.person.role());
    check_all_rooms(command);

    if (lobby.group && concerns_group(command, *player.room)) {
        // That cannot wait for a database, so only its answer does.
        if (command.has_kick() && !command.all_rooms()) lobby.moderation.kick(command.kick(), *player.room, now);
        lobby.group->submit(request_for(command, player), player.room, blank_outcome(command, *player.room));
        return std::nullopt;
    }
    const Handler handler = verb_of(command).handler;
    if (handler == Handler::session) return answer_now(command, player, lobby, now);
    if (command.all_rooms()) {
        lobby.broadcasts.send(request_for(command, player), *player.room, lobby.rooms,
                              [&lobby, id = player.id](room::Outcome whole) { lobby.deliver(id, std::move(whole)); });
        return std::nullopt;
    }
    const SubmitRequest& submit = handler == Handler::manager ? lobby.submit_to_manager : player.room->hooks.submit;
    if (command.has_subscribe() ? subscribe(command, player) : submit(request_for(command, player)))
        return std::nullopt;
    throw Refusal(v1::Refusal::BUSY, "the room cannot take more commands now, or is stopping; try again");
}

}  // namespace

std::optional<room::Outcome> route(const v1::Command& command, Player& player, Lobby& lobby, Time now) {
    try {
        return route_or_throw(command, player, lobby, now);
    } catch (const Refusal& refusal) {
        return room::refuse(command, refusal);
    }
}

}  // namespace tautline::net
