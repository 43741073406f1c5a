#pragma once

#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "server/net/lobby/lobby.hpp"

namespace tautline::net {

/// What the rooms have produced since the network last looked.
struct RoomOutput {
    std::vector<std::shared_ptr<ServedRoom>> opened;
    std::vector<room::Answer> answers;  ///< Bounded by the sessions' command windows.
    std::map<std::shared_ptr<ServedRoom>, RoomUpdate> updates;
    std::vector<std::shared_ptr<ServedRoom>> closed;

    /// Returns the sessions that now have something to send.
    [[nodiscard]] std::vector<SessionId> deliver(Lobby& lobby);
};

}  // namespace tautline::net
