#pragma once

#include <memory>
#include <utility>

#include "server/net/lobby/lobby.hpp"

namespace tautline::testing {

/// Gives the lobby a main room that the test plays, and returns its feed.
inline net::Feed& open_main_room(net::Lobby& lobby, std::shared_ptr<const Snapshot> first, net::SubmitRequest submit) {
    std::shared_ptr<net::ServedRoom>& room = lobby.rooms["main"];
    room =
        std::make_shared<net::ServedRoom>("main", net::Feed(std::move(first), 20), net::RoomHooks{std::move(submit)});
    return room->feed;
}

}  // namespace tautline::testing
