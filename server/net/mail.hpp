#pragma once

#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "server/net/lobby.hpp"

namespace tautline::net {

/// What the rooms have produced since the network last looked.
struct Mail {
    std::vector<std::shared_ptr<Venue>> opened;
    std::vector<room::Answer> answers;  ///< Bounded by the sessions' command windows.
    std::map<std::shared_ptr<Venue>, Bulletin> bulletins;
    std::vector<std::shared_ptr<Venue>> closed;

    /// Returns the sessions that now have something to send.
    [[nodiscard]] std::vector<SessionId> deliver(Lobby& lobby);

    [[nodiscard]] bool empty() const {
        return opened.empty() && answers.empty() && bulletins.empty() && closed.empty();
    }
};

}  // namespace tautline::net
