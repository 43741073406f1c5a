#pragma once

#include <cstdint>
#include <span>

namespace SQLite {  // NOLINT(readability-identifier-naming): the library's.
class Database;
}

namespace tautline::store {

/// The values of `records.kind`. Those from `start` on make up the log.
enum class Kind : std::uint8_t {
    origin = 1,
    settings = 2,
    state = 3,
    erased =
        4,  ///< The room's earlier rows wait to be deleted. Its `name` is the room's, so no damaged row passes for one.
    start = 10,
    routine,
    rewind,
    edit,
    progress,
};

constexpr int code(Kind kind) { return static_cast<int>(kind); }

/// The SQL that takes a database from each version to the next, beginning with an empty one. A step that has been
/// released never changes, and the number of steps is the format's version.
[[nodiscard]] std::span<const char* const> migrations();

/// From this version on, a database can be read without migrating it.
constexpr int oldest_readable_version = 1;

/// 0 for an empty database. Throws StoreError if it is another program's, or newer than `newest`.
[[nodiscard]] int version_of(SQLite::Database& database, int newest);

/// Brings the database up to date, wholly or not at all. One that held anything is first copied to FILE.vVERSION.
void migrate(SQLite::Database& database, std::span<const char* const> steps);

}  // namespace tautline::store
