#pragma once

#include <map>
#include <string>

#include <spdlog/fwd.h>

#include "server/room/room.hpp"
#include "server/store/folder.hpp"

namespace tautline::app {

/// Every room of the folder, as it was after its last stored record. Throws store::StoreError.
[[nodiscard]] std::map<std::string, room::Room> load_rooms(const store::Folder& folder,
                                                           const room::RoomOptions& options, spdlog::logger& log);

}  // namespace tautline::app
