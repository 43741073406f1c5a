#pragma once

#include <chrono>
#include <optional>

#include "server/net/lobby/lobby.hpp"

namespace tautline::net {

/// A player may say 20 things a second, and 100 at once.
constexpr Allowance::Rate talk_rate{.interval = std::chrono::milliseconds(50), .credit = std::chrono::seconds(5)};

/// Sends a player's command to its room or to the rooms' manager, whose outcome comes later. One that is refused, or
/// that concerns people alone, is answered here and now.
[[nodiscard]] std::optional<room::Outcome> route(const v1::Command& command, Player& player, Lobby& lobby, Time now);

}  // namespace tautline::net
