#pragma once

#include <cstdint>
#include <functional>

#include "server/store/database.hpp"

// Keeps a database able to shrink on a full disk. Two things are taken from the file system before each commit:
//
// - The file's new pages. So the write-ahead log can always be folded into it, and then be written over from its start.
// - A reserve, as the least size of that log. Nothing stays there, and no other program can take it, so it is always
//   there for the small transactions that delete and move pages.
namespace tautline::store {

/// Enough to rewrite over a hundred pages at a time.
constexpr std::int64_t max_reserve_bytes = 512 * 1024;

enum class Purpose : std::uint8_t {
    add,   ///< It fails rather than leave no reserve.
    free,  ///< It may use up the reserve.
};

/// Does `work` in a transaction, and from the start again if space can be found for it. Throws as `guarded` does.
void transact(Database& database, Purpose purpose, const std::function<void()>& work);

/// Moves the write-ahead log into the file, and cuts both to size. False if a reader or the disk is in the way.
bool fold_wal(Database& database);

}  // namespace tautline::store
