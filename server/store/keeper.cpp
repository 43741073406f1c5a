#include "server/store/keeper.hpp"

#include <algorithm>

#include <sqlite3.h>

#include "server/store/disk_space.hpp"
#include "server/store/packing.hpp"
#include "server/store/reading.hpp"
#include "server/store/schema.hpp"

namespace tautline::store {
namespace {

/// While it lives, a statement fails once the database's deadline has passed.
class Interruptible {
public:
    explicit Interruptible(Database& database) : handle_(database.sqlite().getHandle()) {
        constexpr int instructions_between_looks = 1000;
        const auto is_overdue = [](void* self) { return static_cast<Database*>(self)->is_overdue() ? 1 : 0; };
        sqlite3_progress_handler(handle_, instructions_between_looks, is_overdue, &database);
    }
    Interruptible(const Interruptible&) = delete;
    Interruptible& operator=(const Interruptible&) = delete;
    ~Interruptible() { sqlite3_progress_handler(handle_, 0, nullptr, nullptr); }

private:
    sqlite3* handle_;
};

}  // namespace

Keeper::Keeper(Database& database, std::int64_t retention) : database_(database), retention_(retention) {
    for (const std::string& room : room_names(database)) {
        if (erased_through(database, room) != 0) erased_.insert(room);
    }
}

void Keeper::write(std::span<const Change> changes) {
    const bool adds = std::ranges::any_of(changes, [](const Change& change) { return !change.records.empty(); });
    if (!adds && std::ranges::none_of(changes, &Change::erases)) return;

    std::map<std::string, Log> changed;
    transact(database_, adds ? Purpose::add : Purpose::free, [&] {
        changed.clear();
        for (const Change& change : changes) {
            const auto known = logs_.find(change.room);
            Log& log = changed.try_emplace(change.room, known != logs_.end() ? known->second : Log{}).first->second;
            if (change.erases) {
                database_.query("INSERT INTO records VALUES (NULL, ?1, ?2, ?1, x'')", change.room, code(Kind::erased))
                    .exec();
                log = {};
            }
            for (const v1::Record& record : change.records) add(change.room, record, log);
        }
    });
    for (const auto& [room, log] : changed) {
        logs_[room] = log;
        if (log.has_new_checkpoint && (!log.bytes || *log.bytes > retention_)) overlong_.insert(room);
        logs_[room].has_new_checkpoint = false;
    }
    for (const Change& change : changes) {
        if (change.erases) erased_.insert(change.room);
    }
}

void Keeper::add(const std::string& room, const v1::Record& record, Log& log) {
    const Kind kind = kind_of(record);
    const std::string name = name_of(record);
    // Erased rows are left to `tidy`, which can pass over damage.
    if (kind == Kind::player) {
        static_assert(code(Kind::player) == 5);  // A partial index needs it spelt out.
        database_
            .query("DELETE FROM records INDEXED BY by_player WHERE kind = 5 AND name = ? AND room = ? AND position > ?",
                   name, room, erased_through(database_, room))
            .exec();
    } else if (kind < Kind::start) {
        database_
            .query("DELETE FROM records WHERE room = ? AND kind = ? AND position > ? AND name = ?", room, code(kind),
                   erased_through(database_, room), name)
            .exec();
    } else if (log.progress != 0 && replaces_progress(kind)) {
        database_.query("DELETE FROM records WHERE position = ?", log.progress).exec();
        if (log.bytes) *log.bytes -= log.progress_bytes;
    }
    if (is_removal(record)) return;

    const std::string bytes = pack(record);
    SQLite::Statement& insert =
        database_.query("INSERT INTO records VALUES (NULL, ?, ?, ?, ?)", room, code(kind), name);
    insert.bind(4, bytes.data(), static_cast<int>(bytes.size()));
    insert.exec();
    insert.clearBindings();
    if (kind < Kind::start) return;

    log.progress = kind == Kind::progress ? database_.sqlite().getLastInsertRowid() : 0;
    log.progress_bytes = std::ssize(bytes) + row_overhead;
    if (log.bytes) *log.bytes += log.progress_bytes;
    log.has_new_checkpoint = log.has_new_checkpoint || is_checkpoint(kind);
}

Tidying Keeper::tidy() {
    if (database_.is_overdue()) return Tidying::put_off;
    const Interruptible interruptible(database_);
    std::set<std::string>& rooms = erased_.empty() ? overlong_ : erased_;
    const auto end_job = [&] {
        has_free_pages_ = !rooms.empty();
        if (!rooms.empty()) rooms.erase(rooms.begin());
    };
    try {
        if (rooms.empty() && !has_free_pages_) {
            must_fold_ = must_fold_ && !fold_wal(database_);
            return must_fold_ ? Tidying::put_off : Tidying::done;
        }
        if (rooms.empty()     ? drop_free_pages()
            : erased_.empty() ? prune(*rooms.begin())
                              : delete_erased(*rooms.begin())) {
            end_job();
        }
        step_size_ = std::min(2 * step_size_, max_step_size);
    } catch (const Damaged&) {
        end_job();
        throw;
    } catch (const DiskFull&) {
        if (step_size_ == 1) return Tidying::put_off;
        step_size_ = std::max(step_size_ / 4, 1);
    } catch (const StoreError&) {
        return Tidying::put_off;
    }
    return Tidying::under_way;
}

bool Keeper::delete_erased(const std::string& room) {
    bool is_done = false;
    transact(database_, Purpose::free, [&] {
        const std::int64_t mark = erased_through(database_, room);
        // The mark is the last row to go.
        is_done = database_
                      .query(
                          "DELETE FROM records WHERE position IN (SELECT position FROM records INDEXED BY by_room "
                          "WHERE room = ? AND position <= ? ORDER BY position LIMIT ?)",
                          room, mark, step_size_)
                      .exec() < step_size_;
    });
    if (const auto log = logs_.find(room); log != logs_.end() && log->second.progress_bytes == 0) logs_.erase(log);
    must_fold_ = true;
    return is_done;
}

/// Drops what comes before the first checkpoint from which the log fits, or else before the last.
bool Keeper::prune(const std::string& room) {
    const auto found = logs_.find(room);
    if (found == logs_.end()) return true;
    std::optional<std::int64_t>& bytes = found->second.bytes;
    const std::int64_t erased = database_.guarded([&] { return erased_through(database_, room); });
    if (!bytes) {
        bytes = database_.guarded([&] {
            return database_.number(
                "SELECT sum(length(bytes) + ?) FROM records INDEXED BY by_room WHERE room = ? AND position > ? AND "
                "kind >= ?",
                row_overhead, room, erased, code(Kind::start));
        });
    }
    if (*bytes <= retention_) return true;

    std::int64_t kept_bytes = 0;
    int dropped_rows = 0;
    transact(database_, Purpose::free, [&] {
        SQLite::Statement& rows = database_.query(
            "SELECT position, kind, length(bytes) FROM records INDEXED BY by_room WHERE room = ? AND position > ? AND "
            "kind >= ? ORDER BY position",
            room, erased, code(Kind::start));
        std::int64_t first_kept = 0;
        std::int64_t left = kept_bytes = *bytes;
        dropped_rows = 0;
        for (int row = 0; kept_bytes > retention_ && dropped_rows < step_size_ && rows.executeStep(); ++row) {
            if (is_checkpoint(static_cast<Kind>(rows.getColumn(1).getInt()))) {
                first_kept = rows.getColumn(0).getInt64();
                kept_bytes = left;
                dropped_rows = row;
            }
            left -= rows.getColumn(2).getInt64() + row_overhead;
        }
        rows.reset();
        database_
            .query(
                "DELETE FROM records INDEXED BY by_room WHERE room = ? AND position > ? AND position < ? AND kind >= ?",
                room, erased, first_kept, code(Kind::start))
            .exec();
    });
    bytes = kept_bytes;
    return dropped_rows < step_size_;
}

/// Moves pages from the file's end into the gaps.
bool Keeper::drop_free_pages() {
    const auto count = [this] {
        return database_.guarded([this] { return database_.number("PRAGMA freelist_count"); });
    };
    const std::int64_t before = count();
    if (before == 0) return true;
    transact(database_, Purpose::free,
             [this] { database_.sqlite().exec("PRAGMA incremental_vacuum(" + std::to_string(step_size_) + ')'); });
    return count() == before;  // Another program may have turned vacuuming off.
}

}  // namespace tautline::store
