#pragma once

#include <span>

#include "server/store/record_kind.hpp"

namespace SQLite {  // NOLINT(readability-identifier-naming): the library's.
class Database;
}

namespace tautline::store {

/// The SQL that takes a database from each version to the next, beginning with an empty one. A step that has been
/// released never changes, and the number of steps is the format's version. Any version can be read as it is.
[[nodiscard]] std::span<const char* const> migrations();

/// 0 for an empty database. Throws StoreError if it is another program's, or newer than `newest`.
[[nodiscard]] int version_of(SQLite::Database& database, int newest);

/// Brings the database up to date, wholly or not at all. One that held anything is first copied to FILE.vVERSION.
void migrate(SQLite::Database& database, std::span<const char* const> steps);

}  // namespace tautline::store
