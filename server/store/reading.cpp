#include "server/store/reading.hpp"

#include <algorithm>
#include <utility>

#include "server/store/packing.hpp"
#include "server/store/schema.hpp"

namespace tautline::store {
namespace {

/// No checksum covers a row's room and kind, but they stand in the table and in an index each, and must agree.
void check_indexes(Database& database, const std::string& room, std::int64_t erased) {
    const std::int64_t agree = database.number(
        "SELECT (SELECT count(*), total(position * kind) FROM records INDEXED BY by_kind "
        "        WHERE room = ?1 AND position > ?2) "
        "     = (SELECT count(*), total(stored.position * stored.kind * (stored.room = ?1)) "
        "        FROM records AS entry INDEXED BY by_room "
        "        LEFT JOIN records AS stored NOT INDEXED ON stored.position = entry.position "
        "        WHERE entry.room = ?1 AND entry.position > ?2)",
        room, erased);
    if (agree == 0) throw database.damage("a room's records disagree with their index");
}

}  // namespace

std::vector<std::string> room_names(Database& database) {
    const auto name_after = [&database](const char* sql, const std::string& name) {
        SQLite::Statement& rows = database.query(sql, name);
        std::string next = rows.executeStep() ? rows.getColumn(0).getString() : "";
        rows.reset();
        return next;
    };
    std::vector<std::string> names;
    for (std::string name;; name = names.back()) {
        std::string next = name_after("SELECT room FROM records INDEXED BY by_room WHERE room > ? LIMIT 1", name);
        if (next != name_after("SELECT room FROM records INDEXED BY by_kind WHERE room > ? LIMIT 1", name) ||
            (!next.empty() && next <= name)) {
            throw database.damage("its indexes disagree on what rooms there are");
        }
        if (next.empty()) return names;
        names.push_back(std::move(next));
    }
}

std::int64_t erased_through(Database& database, const std::string& room) {
    return database.number(
        "SELECT max(position) FROM records INDEXED BY by_kind WHERE room = ?1 AND kind = ?2 AND name = ?1", room,
        code(Kind::erased));
}

std::vector<std::string> read_rooms(Database& database) {
    const SQLite::Transaction one_view(database.sqlite());
    std::vector<std::string> names = room_names(database);
    std::erase_if(names, [&database](const std::string& room) {
        const std::int64_t erased = erased_through(database, room);
        return erased != 0 && database.number("SELECT max(position) FROM records WHERE room = ?", room) == erased;
    });
    return names;
}

std::vector<v1::Record> read_room(Database& database, const std::string& room, int checkpoints) {
    const SQLite::Transaction one_view(database.sqlite());
    const std::int64_t erased = erased_through(database, room);
    check_indexes(database, room, erased);
    const auto latest = [&](Kind kind, int skipped) {
        return database.number(
            "SELECT position FROM records WHERE room = ? AND kind = ? ORDER BY position DESC LIMIT 1 OFFSET ?", room,
            code(kind), skipped);
    };
    const std::int64_t first = std::max(latest(Kind::start, 0), latest(Kind::routine, checkpoints - 1));
    SQLite::Statement& rows = database.query(
        "SELECT bytes FROM records WHERE position IN (SELECT position FROM records INDEXED BY by_kind "
        "WHERE room = ? AND position > ? AND (kind < ? OR position >= ?)) ORDER BY position",
        room, erased, code(Kind::start), first);
    std::vector<v1::Record> records;
    while (std::optional<v1::Record> record = next_record(database, rows)) records.push_back(*std::move(record));
    return records;
}

SQLite::Statement& copy_log(Database& database, const std::string& room) {
    // Up to twice the default retention stays in memory, and the rest goes to a temporary file.
    database.sqlite().exec(
        "CREATE TEMP TABLE IF NOT EXISTS copied_log (bytes); DELETE FROM copied_log; PRAGMA temp.cache_size = -65536");
    SQLite::Transaction one_view(database.sqlite());
    const std::int64_t erased = erased_through(database, room);
    check_indexes(database, room, erased);
    database
        .query(
            "INSERT INTO copied_log SELECT bytes FROM records INDEXED BY by_room "
            "WHERE room = ? AND position > ? AND kind >= ? ORDER BY position",
            room, erased, code(Kind::start))
        .exec();
    one_view.commit();
    return database.query("SELECT bytes FROM copied_log ORDER BY rowid");
}

std::optional<v1::Record> next_record(Database& database, SQLite::Statement& rows) {
    if (!rows.executeStep()) return std::nullopt;
    std::optional<v1::Record> record = unpack(rows.getColumn(0).getString());
    if (!record) throw database.damage("a record fails its checksum");
    return record;
}

}  // namespace tautline::store
