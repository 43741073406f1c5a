#pragma once

#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "server/net/lobby/lobby.hpp"

namespace tautline::net {

/// Sessions that may have something to send.
struct Stirred {
    std::vector<SessionId> answered;
    std::vector<SessionId> others;

    void add(const auto& sessions) { others.insert(others.end(), sessions.begin(), sessions.end()); }
};

/// What the rooms have produced since the network last looked.
struct RoomOutput {
    std::vector<std::shared_ptr<ServedRoom>> opened;
    std::vector<room::Answer> answers;  ///< Bounded by the sessions' command windows.
    std::map<std::shared_ptr<ServedRoom>, RoomUpdate> updates;
    std::vector<std::shared_ptr<ServedRoom>> closed;

    [[nodiscard]] Stirred deliver(Lobby& lobby);
};

/// Takes a room that lives on elsewhere out of the lobby, with its players.
void evict(const std::shared_ptr<ServedRoom>& room, const v1::Close& why, Lobby& lobby, Stirred& stirred);

}  // namespace tautline::net
