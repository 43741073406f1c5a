#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "server/net/rooms/served_room.hpp"

namespace tautline::net {

/// Commands for all rooms that await their answers, from all hosts together.
constexpr std::size_t max_open_broadcasts = 256;

/// Makes one reply of those that the rooms give to one command.
class Tally {
public:
    /// `home` is the sender's room.
    Tally(std::uint64_t number, std::string home);

    void count(const std::string& room, const v1::Reply& reply);
    [[nodiscard]] room::Outcome outcome() const;

private:
    v1::Reply own_;
    std::string home_;
    std::size_t applied_ = 0;
    std::size_t refused_ = 0;
    v1::Refusal first_refusal_;  ///< With the name of its room.
};

/// Gives rooms commands whose replies are not for a player: each room's share of a command for all, and what another
/// server asks.
///
/// Such a command keeps its sender, and so its place among the sender's others, but has a ticket for a number.
class Broadcasts {
public:
    /// Gets null if the room was closed first.
    using Hear = std::function<void(const v1::Reply*)>;

    /// Returns the ticket. `hear` may be called at once. `room` is null if the command is for none.
    std::uint64_t ask(room::Request request, const SubmitRequest& submit, const ServedRoom* room, Hear hear);
    void withdraw(std::uint64_t ticket) { tickets_.erase(ticket); }

    /// To every room. `done` may be called at once. Throws room::Refusal.
    void send(const room::Request& request, const ServedRoom& home, const ServedRooms& rooms,
              std::function<void(room::Outcome)> done);

    [[nodiscard]] static bool is_ticket(std::uint64_t number) { return number >= first_ticket; }

    void hear(const v1::Reply& reply);

    /// For a room that will never reply. Its commands count as refused, unless `refusal` is null.
    void forget(const ServedRoom& room, const v1::Reply* refusal = nullptr);

private:
    /// No client gets this far, since it numbers its commands from 1.
    static constexpr std::uint64_t first_ticket = std::uint64_t{1} << 63U;

    struct Ticket {
        const ServedRoom* room = nullptr;
        Hear hear;
    };

    std::map<std::uint64_t, Ticket> tickets_;
    std::uint64_t next_ticket_ = first_ticket;
    std::size_t open_ = 0;
};

}  // namespace tautline::net
