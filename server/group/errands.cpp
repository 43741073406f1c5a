#include "server/group/errands.hpp"

#include <utility>

#include "common/protocol/room_names.hpp"
#include "server/net/lobby/census.hpp"

namespace tautline::group {

v1::Close room_has_left() {
    return net::closing(v1::Close::SERVER_FULL, "the room has just moved to another server, or closed; try again");
}

Task<> Errands::serve(std::shared_ptr<PeerLink> link) {
    for (;;) {
        const v1::PeerRequest request = co_await link->next_request(Clock::now() + errand_patience);
        if (request.has_passage()) co_return admit(request.passage(), *link);
        const v1::PeerAnswer given = co_await answer(request);
        co_await link->send(given, Clock::now() + errand_patience);
    }
}

void Errands::admit(const v1::Passage& passage, PeerLink& link) {
    net::Line line = std::move(link.take_channel()->line);
    line.client.emplace(asio::ip::make_address(passage.address()), static_cast<std::uint16_t>(passage.port()));
    if (passage.is_web_socket()) line.web_socket = std::make_unique<net::WebSocket>("");
    line.referral = {.is_passed_on = true, .if_absent = room_has_left()};
    context_.listener.admit(std::move(line));
}

Task<v1::PeerAnswer> Errands::answer(const v1::PeerRequest& request) {
    v1::PeerAnswer given;
    if (request.has_knock()) {
        const std::set<std::string> none;
        *given.mutable_whereabouts() = co_await finder_.locate(request.knock(), none, Clock::now() + search_patience);
    } else if (request.has_errand()) {
        const std::optional<v1::Reply> reply = co_await run(request.errand());
        if (reply) *given.mutable_reply() = *reply;
    } else if (request.has_census()) {
        *given.mutable_census() = co_await count(request.census());
    } else if (request.has_catch_up()) {
        co_await rulings_.catch_up(Clock::now() + peer_patience);
    } else if (request.has_probe()) {
        given.set_has_database(context_.contact.steady_for() >= peer_patience);
    }
    co_return given;
}

Task<std::optional<v1::Reply>> Errands::run(const v1::Errand& errand) {
    const std::string family = family_of(errand.room());
    const std::int64_t term = holdings_.term_of(family);
    const Later<v1::Reply> later(context_.loop);
    const auto submit = [&](net::Lobby& lobby, net::Stirred&) -> std::uint64_t {
        const v1::Person& sender = errand.sender();
        room::Request request{
            SessionId{errand.player()}, {PersonId{sender.id()}, sender.role(), sender.name()}, errand.command()};
        const auto hear = [later](const v1::Reply* reply) { later.set(reply != nullptr ? *reply : v1::Reply()); };
        if (verb_of(request.command).handler == Handler::manager)
            return lobby.broadcasts.ask(std::move(request), lobby.submit_to_manager, nullptr, hear);
        const auto room = lobby.rooms.find(errand.room());
        if (room != lobby.rooms.end())
            return lobby.broadcasts.ask(std::move(request), room->second->hooks.submit, room->second.get(), hear);
        later.set(room::refuse(request.command, v1::Refusal::BUSY, room_has_left().message()).reply);
        return 0;
    };
    const std::uint64_t ticket = co_await context_.visit(submit);

    const Time deadline = Clock::now() + errand_patience;
    for (bool is_last_wait = false; !is_last_wait;) {
        is_last_wait = holdings_.term_of(family) != term || Clock::now() >= deadline;
        std::optional<v1::Reply> reply = co_await later.wait(Clock::now() + renewal_interval);
        if (reply) co_return reply;
    }
    context_.listener.visit([ticket](net::Lobby& lobby, net::Stirred&) { lobby.broadcasts.withdraw(ticket); });
    co_return std::nullopt;
}

Task<v1::Census> Errands::count(bool with_attendees) {
    const auto look = [&](net::Lobby& lobby, net::Stirred&) {
        v1::Census census;
        v1::ServerStatus& status = *census.mutable_status() = lobby.status(Clock::now());
        status.add_servers(context_.address);
        // They may be running elsewhere by now.
        if (context_.contact.state() == Contact::State::in_doubt) status.clear_rooms();
        for (v1::RoomStatus& room : *status.mutable_rooms()) room.set_server(context_.address);
        if (with_attendees) add_attendees(lobby.rooms, census);
        return census;
    };
    co_return co_await context_.visit(look);
}

}  // namespace tautline::group
