#include "server/store/database.hpp"

#include <thread>

#include <sqlite3.h>
#include <tautline/printable.hpp>

namespace tautline::store {
namespace {

constexpr std::chrono::milliseconds lock_retry{5};

std::uintmax_t size_or_zero(const std::filesystem::path& path) {
    std::error_code missing;
    const std::uintmax_t size = std::filesystem::file_size(path, missing);
    return missing ? 0 : size;
}

}  // namespace

void Database::open(int flags) {
    sqlite_.emplace(path_.string(), flags);
    const auto wait = [](void* self, int tries) { return static_cast<Database*>(self)->wait_for_lock(tries) ? 1 : 0; };
    sqlite3_busy_handler(sqlite_->getHandle(), wait, this);
}

bool Database::wait_for_lock(int tries) const {
    if (tries * lock_retry >= max_lock_wait || is_overdue()) return false;
    std::this_thread::sleep_for(lock_retry);
    return true;
}

std::uintmax_t Database::file_bytes() const { return size_or_zero(path_); }
std::uintmax_t Database::wal_bytes() const { return size_or_zero(path_.string() + "-wal"); }

std::string Database::about_file(const std::string& text) const { return printable(path_.string() + ": " + text); }

Damaged Database::damage(const std::string& cause) const {
    return Damaged(about_file("it is damaged (" + cause +
                              "), and was left as it is; restore a backup, or move it away to start afresh"));
}

void Database::rethrow_for_user() {
    for (auto& [sql, statement] : statements_) statement.tryReset();  // Or one could hold a read open for good.
    try {
        throw;
    } catch (const Damaged&) {
        throw;
    } catch (const SQLite::Exception& failure) {
        switch (failure.getErrorCode()) {
            case SQLITE_CORRUPT:
            case SQLITE_NOTADB:
                throw damage(failure.what());
            case SQLITE_FULL:
                throw DiskFull(about_file("the disk is full; free some space, or close a room"));
            case SQLITE_IOERR:
                throw DiskFull(about_file("the disk cannot be read or written; it may be full or failing"));
            case SQLITE_BUSY:
                throw StoreError(about_file("another program has it locked; close that one"));
            case SQLITE_CANTOPEN:
            case SQLITE_READONLY:
                throw StoreError(
                    about_file("it cannot be opened; check that this user may write to it and its folder"));
            default:
                throw StoreError(about_file(failure.what()));
        }
    } catch (const std::runtime_error& failure) {
        throw StoreError(about_file(failure.what()));
    }
}

}  // namespace tautline::store
