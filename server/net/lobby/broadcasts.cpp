#include "server/net/lobby/broadcasts.hpp"

#include <utility>

#include <fmt/format.h>

namespace tautline::net {

Tally::Tally(std::uint64_t number, std::string home) : home_(std::move(home)) { own_.set_number(number); }

void Tally::count(const std::string& room, const v1::Reply& reply) {
    if (room == home_) {
        own_.set_epoch(reply.epoch());
        own_.set_tick(reply.tick());
    }
    if (reply.refusal().reason() == v1::Refusal::NOT_STORED) {
        *own_.mutable_refusal() = reply.refusal();
    } else if (reply.has_refusal()) {
        if (refused_++ > 0) return;
        first_refusal_.set_reason(reply.refusal().reason());
        return first_refusal_.set_message(
            fmt::format("{} refused: {}", room::quoted_name(room), reply.refusal().message()));
    }
    ++applied_;
}

room::Outcome Tally::outcome() const {
    room::Outcome outcome{.reply = own_, .follows_updates = true};
    if (refused_ == 0) return outcome;
    v1::Refusal& refusal = *outcome.reply.mutable_refusal();
    refusal.set_reason(first_refusal_.reason());
    refusal.set_message(fmt::format("that applied in {} of {} rooms{}; {}", applied_, applied_ + refused_,
                                    own_.has_refusal() ? ", but is not stored" : "", first_refusal_.message()));
    return outcome;
}

std::uint64_t Broadcasts::ask(room::Request request, const SubmitRequest& submit, const ServedRoom* room, Hear hear) {
    const std::uint64_t ticket = next_ticket_++;
    request.command.set_number(ticket);
    request.is_resent = false;
    if (submit(std::move(request))) {
        tickets_[ticket] = {room, std::move(hear)};
    } else {
        const v1::Reply refusal = room::refuse({}, v1::Refusal::BUSY, "it cannot take more commands now").reply;
        hear(&refusal);
    }
    return ticket;
}

void Broadcasts::send(const room::Request& request, const ServedRoom& home, const ServedRooms& rooms,
                      std::function<void(room::Outcome)> done) {
    if (open_ == max_open_broadcasts) {
        throw room::Refusal(
            v1::Refusal::BUSY,
            fmt::format("{} commands for all rooms are already waiting; see which room is stuck", max_open_broadcasts));
    }
    struct Broadcast {
        Tally tally;
        std::size_t awaited;
        std::function<void(room::Outcome)> done;
    };
    const auto broadcast =
        std::make_shared<Broadcast>(Broadcast{{request.command.number(), home.name()}, rooms.size(), std::move(done)});
    ++open_;
    room::Request copy = request;
    copy.command.DiscardUnknownFields();  // They could be large, and each room would get them.
    for (const auto& [name, room] : rooms) {
        ask(copy, room->hooks.submit, room.get(), [this, broadcast, its_name = name](const v1::Reply* reply) {
            if (reply != nullptr) broadcast->tally.count(its_name, *reply);
            if (--broadcast->awaited > 0) return;
            --open_;
            broadcast->done(broadcast->tally.outcome());
        });
    }
}

void Broadcasts::hear(const v1::Reply& reply) {
    if (const auto ticket = tickets_.extract(reply.number())) ticket.mapped().hear(&reply);
}

void Broadcasts::forget(const ServedRoom& room, const v1::Reply* refusal) {
    for (auto next = tickets_.begin(); next != tickets_.end();) {
        const auto ticket = next++;
        if (ticket->second.room == &room) tickets_.extract(ticket).mapped().hear(refusal);
    }
}

}  // namespace tautline::net
