#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <tautline/v1/journal.pb.h>

#include "server/store/database.hpp"

// The queries behind Folder's methods. Call them within `Database::guarded`.
namespace tautline::store {

/// Of every room that has rows, even if they are erased. It costs a few pages a room.
[[nodiscard]] std::vector<std::string> room_names(Database& database);

/// The position of the room's latest mark of erasure, or 0. Only the rows after it count.
[[nodiscard]] std::int64_t erased_through(Database& database, const std::string& room);

[[nodiscard]] std::vector<std::string> read_rooms(Database& database);
[[nodiscard]] std::vector<v1::Record> read_room(Database& database, const std::string& room, int checkpoints);

/// Copies the room's log aside, so that no read stays open however slowly `next_record` then takes it.
[[nodiscard]] SQLite::Statement& copy_log(Database& database, const std::string& room);

/// From rows whose first column is `bytes`. Empty at their end.
[[nodiscard]] std::optional<v1::Record> next_record(Database& database, SQLite::Statement& rows);

}  // namespace tautline::store
