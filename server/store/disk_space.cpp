#include "server/store/disk_space.hpp"

#include <algorithm>
#include <string>
#include <tuple>
#include <utility>

#include <sqlite3.h>

namespace tautline::store {
namespace {

/// `which` asks SQLite for one of its files. It has to do this itself: closing any other descriptor drops its locks.
bool allocate(Database& database, int which, sqlite3_int64 bytes) {
    sqlite3_file* file = nullptr;
    sqlite3_file_control(database.sqlite().getHandle(), "main", which, static_cast<void*>(&file));
    int chunk_bytes = 512;  // The hint is ignored without one. It divides every page size.
    file->pMethods->xFileControl(file, SQLITE_FCNTL_CHUNK_SIZE, &chunk_bytes);
    return file->pMethods->xFileControl(file, SQLITE_FCNTL_SIZE_HINT, &bytes) == SQLITE_OK;
}

std::int64_t bytes_in_use(Database& database) {
    return database.number("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size");
}

/// SQLite does not say why it got no space, and a quota or a fault are other causes.
SQLite::Exception failure_to_grow(Database& database) {
    const std::uintmax_t within_reach = database.file_bytes() + std::filesystem::space(database.path()).available;
    const bool is_full = std::cmp_less(within_reach, bytes_in_use(database) + max_reserve_bytes);
    return SQLite::Exception("the file cannot grow", is_full ? SQLITE_FULL : SQLITE_IOERR);
}

/// For the pages of the transaction that is open, and the reserve.
bool take_space(Database& database, Purpose purpose) {
    const std::int64_t bytes = bytes_in_use(database);
    const auto take_pages = [&] { return allocate(database, SQLITE_FCNTL_FILE_POINTER, bytes); };
    const auto take_reserve = [&] {
        return allocate(database, SQLITE_FCNTL_JOURNAL_POINTER, std::min(2 * bytes, max_reserve_bytes));
    };
    if (purpose == Purpose::add) return take_reserve() && take_pages();
    if (!take_pages()) return false;
    std::ignore = take_reserve();
    return true;
}

bool checkpoint(Database& database, int mode) {
    int frames = 0;
    int folded = 0;
    return sqlite3_wal_checkpoint_v2(database.sqlite().getHandle(), "main", mode, &frames, &folded) == SQLITE_OK &&
           folded == frames;
}

}  // namespace

void transact(Database& database, Purpose purpose, const std::function<void()>& work) {
    for (int failures = 0;; ++failures) {
        bool lacks_pages = false;
        try {
            return database.guarded([&] {
                SQLite::Transaction transaction(database.sqlite(), SQLite::TransactionBehavior::IMMEDIATE);
                work();
                lacks_pages = !take_space(database, purpose);
                if (lacks_pages) throw failure_to_grow(database);
                transaction.commit();
            });
        } catch (const DiskFull&) {
            if (failures == 0 && fold_wal(database)) continue;
            // Even to mark a room as erased may take a new page, which must then come out of the reserve.
            const bool needs_reserve = failures == 1 && lacks_pages && purpose == Purpose::free;
            if (needs_reserve && checkpoint(database, SQLITE_CHECKPOINT_TRUNCATE)) continue;
            throw;
        }
    }
}

bool fold_wal(Database& database) {
    if (!checkpoint(database, SQLITE_CHECKPOINT_PASSIVE)) return false;
    if (database.wal_bytes() <= max_reserve_bytes) return true;
    // SQLite cuts the log back at the next commit, so here is one that changes nothing.
    const std::int64_t version = database.guarded([&] { return database.number("PRAGMA user_version"); });
    return database.sqlite().tryExec("PRAGMA user_version = " + std::to_string(version)) == SQLITE_OK;
}

}  // namespace tautline::store
