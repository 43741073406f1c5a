#include "server/net/session/routing.hpp"

#include <utility>

#include <fmt/format.h>
#include <spdlog/fmt/fmt.h>

#include "common/protocol/limits.hpp"
#include "server/net/lobby/people.hpp"

namespace tautline::net {
namespace {

using room::Refusal;

void spend(Allowance& allowance, const Allowance::Rate& rate, Time now, const auto& complaint) {
    if (allowance.wait(rate, now) > Duration{}) throw Refusal(v1::Refusal::BUSY, complaint());
    allowance.spend(rate, now);
}

void say(const v1::Say& command, Player& player, Time now) {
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

void kick(const v1::PersonRef& named, ServedRoom& room, Time now) {
    const v1::Person person = room.find(named);
    if (person.role() == v1::ROLE_HOST) throw Refusal(v1::Refusal::FORBIDDEN, "a host cannot be removed");
    room.kick(person.id(), now);
}

room::Outcome done(const v1::Command& command, const ServedRoom& room) {
    room::Outcome outcome{.follows_updates = true};
    outcome.reply.set_number(command.number());
    outcome.reply.set_epoch(room.feed.latest().epoch);
    outcome.reply.set_tick(room.feed.latest().tick);
    return outcome;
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

    ServedRoom& room = *player.room;
    room::Request request{
        player.id, {PersonId{player.person.id()}, player.person.role(), player.person.name()}, command};
    const SubmitRequest* submit = &room.hooks.submit;
    switch (command.action_case()) {
        case v1::Command::kSay:
            say(command.say(), player, now);
            return done(command, room);
        case v1::Command::kKick:
            kick(command.kick(), room, now);
            return done(command, room);
        case v1::Command::kSetProfile:
            apply_profile(command.set_profile(), player.person);
            room.recount();
            return done(command, room);
        case v1::Command::kSubscribe:
            player.subscription = command.subscribe();
            player.subscription.DiscardUnknownFields();
            room.recount();
            break;
        case v1::Command::kGrab:
        case v1::Command::kStep:
            player.may_be_busy = true;
            break;
        case v1::Command::kGive:
            if (command.give().has_person()) {
                request.command.mutable_give()->mutable_person()->set_id(room.find(command.give().person()).id());
            }
            break;
        case v1::Command::kListRooms:
        case v1::Command::kGetStatus: {
            room::Outcome outcome = done(command, room);
            outcome.attachment =
                std::make_shared<const std::string>(lobby.status(command.has_get_status(), now).SerializeAsString());
            return outcome;
        }
        case v1::Command::kCreateRoom:
        case v1::Command::kCloseRoom:
            submit = &lobby.submit_to_manager;
            break;
        default:
            break;
    }
    if ((*submit)(std::move(request))) return std::nullopt;
    throw Refusal(v1::Refusal::BUSY, "the room cannot take more commands now; try again");
}

}  // namespace

std::optional<room::Outcome> route(const v1::Command& command, Player& player, Lobby& lobby, Time now) {
    try {
        return route_or_throw(command, player, lobby, now);
    } catch (const Refusal& refusal) {
        return room::refuse(command, refusal.reason(), refusal.what());
    }
}

}  // namespace tautline::net
