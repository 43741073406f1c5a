#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>

#include "server/net/lobby/player.hpp"

namespace tautline::net {

/// How long a player's place is kept after its connection has ended.
constexpr std::chrono::minutes resume_limit{5};

/// Beyond this, the place of the player who has been away longest is given up.
constexpr std::size_t max_absent_players = 8192;

/// A server's players, present and away. It has no socket and no clock.
class Roster {
public:
    [[nodiscard]] std::shared_ptr<Player> add(SessionId session, bool resumable);

    /// One that another run of a server had.
    [[nodiscard]] std::shared_ptr<Player> add(const v1::Resume& claim, CommandLedger commands, SessionId session);

    /// Null if the token is wrong or the place has been given up.
    [[nodiscard]] std::shared_ptr<Player> find(const v1::Resume& claim, Time now);

    /// Takes the player from any session that still has it.
    void resume(Player& player, SessionId session);

    /// Says that the player's session has ended, and tells its room.
    void leave(Player& player, Time now);

    /// Keeps the outcome for the player, and returns the session that should send it, if there is one.
    std::optional<SessionId> deliver(SessionId player, room::Outcome outcome);

    /// Of those who have been away too long, or are too many.
    void give_up_places(Time now);

    /// Its room has gone to another server, or to sleep, so only the store knows it from now on.
    [[nodiscard]] std::shared_ptr<Player> evict(const Player& player);

    [[nodiscard]] Player* get(SessionId player) const;  ///< Null if there is none.
    [[nodiscard]] bool contains(SessionId player) const { return players_.contains(player); }
    [[nodiscard]] std::size_t present() const { return players_.size() - absent_.size(); }

private:
    void erase(SessionId player);

    std::unordered_map<SessionId, std::shared_ptr<Player>> players_;
    std::set<std::pair<Time, SessionId>> absent_;
};

}  // namespace tautline::net
