#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "server/net/lobby/player.hpp"
#include "server/net/rooms/people_list.hpp"
#include "server/net/rooms/room_hooks.hpp"

namespace tautline::net {

/// A room's players, present and away, and what they add up to. A change to one does not visit the others.
class Attendees {
public:
    /// Call for a new player, and after each change to it. It must be forgotten before it is destroyed.
    void recount(Player& player);
    void forget(const Player& player);

    [[nodiscard]] Attendance attendance() const;
    [[nodiscard]] bool wants_repeats() const { return !wanting_repeats_.empty(); }
    [[nodiscard]] const std::set<SessionId>& wanting_every_tick() const { return wanting_every_tick_; }
    [[nodiscard]] const std::set<SessionId>& sessions() const { return sessions_; }

    /// The same in a row, which is many times quicker to go through at each beat.
    [[nodiscard]] const std::vector<SessionId>& session_list() const;

    /// As the others see it: by its first player that is connected and may stay, and by a spectator only if there is
    /// no other. Null if there is none.
    [[nodiscard]] const v1::Person* find(std::uint64_t person) const;

    /// In no order.
    [[nodiscard]] std::vector<const v1::Person*> present() const;  ///< Of the players that are connected and may stay.
    [[nodiscard]] std::vector<Player*> players() const;
    [[nodiscard]] std::vector<Player*> players_of(std::uint64_t person) const;

    /// Who has joined or departed since the last call, as events that lack their time.
    [[nodiscard]] std::vector<v1::Event> take_presence() { return std::exchange(presence_, {}); }

    PeopleList people;

private:
    /// What a player was last counted as.
    struct Count {
        Player* player = nullptr;
        std::optional<SessionId> session;
        std::optional<std::string> subscription;  ///< Serialised, without its bodies.
        std::vector<std::uint64_t> bodies;
    };

    struct Interest {
        v1::Subscription subscription;
        std::size_t players = 0;
    };

    void subtract(const Count& count);
    void relist(std::uint64_t person);

    std::multimap<std::uint64_t, Count> counts_;  ///< By person, and then in the order of arrival.
    std::map<const Player*, std::multimap<std::uint64_t, Count>::iterator> places_;
    std::vector<v1::Event> presence_;
    std::set<SessionId> sessions_;
    mutable std::vector<SessionId> session_list_;  ///< Empty after a change.
    std::set<SessionId> wanting_repeats_;
    std::set<SessionId> wanting_every_tick_;
    std::map<std::string, Interest> interests_;         ///< Most clients have one of a few.
    std::map<std::uint64_t, std::size_t> read_bodies_;  ///< How many of those who are connected want each.
};

}  // namespace tautline::net
