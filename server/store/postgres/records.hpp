#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <tautline/v1/room.pb.h>

#include "server/store/postgres/connection.hpp"
#include "server/store/record_kind.hpp"

// Reads and writes rooms' records. Every function throws StoreError, which is Damaged if trying again will not help.
namespace tautline::store::postgres {

/// What several changes to one room come to, packed for the database.
struct RoomWrite {
    void add(const Change& change);

    bool erases = false;  ///< First.
    bool is_new = false;
    bool replaces_progress = false;
    std::vector<std::pair<Kind, std::string>> log;
    std::map<std::pair<Kind, std::string>, std::optional<std::string>> latest;  ///< Empty for one that is to go.
};

using RoomWrites = std::map<std::string, RoomWrite>;

/// Adds the statements that make them, and that hold each room's log to `retention` bytes.
void write_rooms(std::span<const RoomWrites* const> writes, std::int64_t retention, std::vector<Statement>& statements);

/// As `Folder::load`, or with the whole log if `checkpoints` is 0. There are none if there is no such room.
[[nodiscard]] Rows read_room(Connection& connection, const std::string& room, int checkpoints);
[[nodiscard]] v1::Record record_at(const Rows& rows, int row);

[[nodiscard]] std::vector<std::string> room_names(Connection& connection);
[[nodiscard]] std::vector<std::string> room_names(Connection& connection, const std::string& family);

/// Every room, as it was when a server last let go of it. One that does not sleep counts as recovering.
[[nodiscard]] std::vector<v1::RoomStatus> read_summaries(Connection& connection);

/// Closes the rooms that have slept until their time, and deletes some records of closed ones. True if more are left.
bool delete_closed_rooms(Connection& connection);

}  // namespace tautline::store::postgres
