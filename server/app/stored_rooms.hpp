#pragma once

#include <span>
#include <string>
#include <vector>

#include "server/app/services.hpp"
#include "server/net/rooms/stored_players.hpp"
#include "server/room/room.hpp"

// Both throw std::runtime_error.
namespace tautline::app {

/// All that a room needs to carry on, and to rewind as far as before.
[[nodiscard]] std::vector<v1::Record> recent_records(const Journal& journal, const std::string& name);

/// It recovers to where it was after its last stored record. `players` gets those who may resume.
[[nodiscard]] room::Room room_from(const std::string& name, std::span<const v1::Record> records,
                                   const Services& services, net::StoredPlayers& players);

}  // namespace tautline::app
