#include "server/store/folder.hpp"

#include <map>
#include <optional>
#include <utility>

#include <SQLiteCpp/SQLiteCpp.h>
#include <SQLiteCpp/VariadicBind.h>
#include <sqlite3.h>
#include <tautline/printable.hpp>

#include "server/store/folder_lock.hpp"
#include "server/store/packing.hpp"
#include "server/store/schema.hpp"

namespace tautline::store {
namespace {

constexpr const char* file_name = "rooms.db";
constexpr int busy_timeout_ms = 2000;
constexpr std::int64_t row_overhead = 64;  // Bytes that a record takes besides its own, its indexes included.

constexpr int code(Kind kind) { return static_cast<int>(kind); }

Kind kind_of(const v1::Record& record) {
    if (record.has_origin()) return Kind::origin;
    if (record.has_settings()) return Kind::settings;
    if (record.has_state()) return Kind::state;
    if (record.has_edit() || record.has_command()) return Kind::edit;
    if (!record.has_checkpoint()) return Kind::progress;
    if (record.checkpoint().cause() == v1::Checkpoint::START) return Kind::start;
    return record.checkpoint().cause() == v1::Checkpoint::REWIND ? Kind::rewind : Kind::routine;
}

bool is_checkpoint(int kind) { return kind >= code(Kind::start) && kind <= code(Kind::rewind); }

std::string damage_text(const std::string& cause) {
    return "it is damaged (" + cause + "), and was left as it is; restore a backup, or move it away to start afresh";
}

std::uintmax_t size_or_zero(const std::filesystem::path& path) {
    std::error_code missing;
    const std::uintmax_t size = std::filesystem::file_size(path, missing);
    return missing ? 0 : size;
}

}  // namespace

class Folder::Inside {
public:
    Inside(const std::filesystem::path& folder, std::optional<std::uint64_t> retention)
        : path_(folder / file_name), retention_(static_cast<std::int64_t>(retention.value_or(0))) {
        if (retention) lock_.emplace(folder);
        guarded([&] { retention ? open_to_write() : open_to_read(); });
    }

    [[nodiscard]] StoreError error(const std::string& cause) const {
        return StoreError(printable(path_.string() + ": " + cause));
    }

    /// Runs `work`, and words any failure for the user.
    template <class Work>
    std::invoke_result_t<Work> guarded(const Work& work) const {
        try {
            return work();
        } catch (const SQLite::Exception& failure) {
            throw error(explain(failure));
        } catch (const std::runtime_error& failure) {
            throw error(failure.what());
        }
    }

    /// The statement is prepared once, and is good until it is next asked for.
    template <class... Values>
    SQLite::Statement& query(const char* sql, const Values&... values) {
        SQLite::Statement& statement = statements_.try_emplace(sql, *database_, sql).first->second;
        statement.tryReset();
        SQLite::bind(statement, values...);
        return statement;
    }

    /// 0 if there is no such row.
    template <class... Values>
    std::int64_t number(const char* sql, const Values&... values) {
        SQLite::Statement& statement = query(sql, values...);
        const std::int64_t found = statement.executeStep() ? statement.getColumn(0).getInt64() : 0;
        statement.reset();
        return found;
    }

    static void read(SQLite::Statement& rows, const std::function<bool(v1::Record&)>& visit) {
        while (rows.executeStep()) {
            std::optional<v1::Record> record = unpack(rows.getColumn(0).getString());
            if (!record) throw StoreError(damage_text("a record fails its checksum"));
            if (!visit(*record)) break;
        }
        rows.reset();
    }

    void write(std::span<const Change> changes) try {
        SQLite::Transaction transaction(*database_);
        for (const Change& change : changes) {
            if (change.erases) {
                query("DELETE FROM records WHERE room = ?", change.room).exec();
                logs_.erase(change.room);
            }
            for (const v1::Record& record : change.records) add(change.room, record);
        }
        transaction.commit();
        keep_files_on_close(false);
    } catch (...) {
        logs_.clear();
        throw;
    }

private:
    struct Log {
        std::int64_t bytes = 0;
        std::int64_t progress = 0;  ///< The position of its last record if that only tells of progress, else 0.
        std::int64_t progress_bytes = 0;
    };

    void open_to_read() {
        if (size_or_zero(path_) == 0) throw StoreError("no rooms are stored there; `serve --data DIR` stores them");
        database_.emplace(path_.string(), SQLite::OPEN_READONLY, busy_timeout_ms);
        if (version_of(*database_, static_cast<int>(migrations().size())) < oldest_readable_version) {
            throw StoreError("it is in an older format; `serve --data DIR` brings it up to date");
        }
    }

    void open_to_write() {
        // SQLite would take this for a new database, and delete the journal.
        if (size_or_zero(path_) == 0 && size_or_zero(path_.string() + "-wal") > 0) {
            throw StoreError(damage_text("it is empty or missing, but its journal is not"));
        }
        database_.emplace(path_.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE, busy_timeout_ms);
        keep_files_on_close(true);
        if (version_of(*database_, static_cast<int>(migrations().size())) == 0) {
            database_->exec("PRAGMA auto_vacuum = FULL");
        }
        // Unlike the quick check, this compares the indexes with the rows, and so guards what no checksum covers.
        if (database_->execAndGet("PRAGMA integrity_check(1)").getString() != "ok") {
            throw StoreError(damage_text("SQLite's check fails"));
        }
        database_->exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 16777216");
        migrate(*database_, migrations());
    }

    /// Closing would otherwise fold the journal into a file that has been refused.
    void keep_files_on_close(bool keep) {
        sqlite3_db_config(database_->getHandle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, keep ? 1 : 0, nullptr);
    }

    [[nodiscard]] static std::string explain(const SQLite::Exception& failure) {
        switch (failure.getErrorCode()) {
            case SQLITE_CORRUPT:
            case SQLITE_NOTADB:
                return damage_text(failure.what());
            case SQLITE_FULL:
                return "the disk is full; free some space";
            case SQLITE_IOERR:
                return "the disk cannot be read or written; it may be full or failing";
            case SQLITE_BUSY:
                return "another program has it locked; close that one";
            case SQLITE_CANTOPEN:
            case SQLITE_READONLY:
                return "it cannot be opened; check that this user may write to it and its folder";
            default:
                return failure.what();
        }
    }

    void add(const std::string& room, const v1::Record& record) {
        const Kind kind = kind_of(record);
        const std::string& name = record.state().name();
        const std::string bytes = pack(record);
        Log& log = log_of(room);
        if (kind < Kind::start) {
            query("DELETE FROM records WHERE room = ? AND kind = ? AND name = ?", room, code(kind), name).exec();
        } else if (log.progress != 0 && kind != Kind::start && kind != Kind::rewind) {
            query("DELETE FROM records WHERE position = ?", log.progress).exec();  // This record says as much.
            log.bytes -= log.progress_bytes;
        }
        SQLite::Statement& insert = query("INSERT INTO records VALUES (NULL, ?, ?, ?, ?)", room, code(kind), name);
        insert.bind(4, bytes.data(), static_cast<int>(bytes.size()));
        insert.exec();
        insert.clearBindings();
        if (kind < Kind::start) return;

        log.progress = kind == Kind::progress ? database_->getLastInsertRowid() : 0;
        log.progress_bytes = std::ssize(bytes) + row_overhead;
        log.bytes += log.progress_bytes;
        if (is_checkpoint(code(kind)) && log.bytes > retention_) prune(room, log);
    }

    Log& log_of(const std::string& room) {
        const auto [found, is_new] = logs_.try_emplace(room);
        if (is_new) {
            found->second.bytes = number("SELECT sum(length(bytes) + ?) FROM records WHERE room = ? AND kind >= ?",
                                         row_overhead, room, code(Kind::start));
        }
        return found->second;
    }

    /// Drops what comes before the first checkpoint from which the log fits, or else before the last.
    void prune(const std::string& room, Log& log) {
        SQLite::Statement& rows = query(
            "SELECT position, kind, length(bytes) FROM records INDEXED BY by_room WHERE room = ? AND kind >= ? "
            "ORDER BY position",
            room, code(Kind::start));
        std::int64_t first_kept = 0;
        for (std::int64_t left = log.bytes; log.bytes > retention_ && rows.executeStep();) {
            if (is_checkpoint(rows.getColumn(1).getInt())) {
                first_kept = rows.getColumn(0).getInt64();
                log.bytes = left;
            }
            left -= rows.getColumn(2).getInt64() + row_overhead;
        }
        rows.reset();
        query("DELETE FROM records INDEXED BY by_room WHERE room = ? AND kind >= ? AND position < ?", room,
              code(Kind::start), first_kept)
            .exec();
    }

    std::filesystem::path path_;
    std::int64_t retention_;
    std::optional<FolderLock> lock_;
    std::optional<SQLite::Database> database_;
    std::map<std::string_view, SQLite::Statement> statements_;
    std::map<std::string, Log> logs_;
};

Folder::Folder(const std::filesystem::path& path) : inside_(std::make_unique<Inside>(path, std::nullopt)) {}

Folder::Folder(const std::filesystem::path& path, std::uint64_t retention)
    : inside_(std::make_unique<Inside>(path, retention)) {}

Folder::Folder(Folder&&) noexcept = default;
Folder::~Folder() = default;

std::vector<std::string> Folder::rooms() const {
    return inside_->guarded([this] {
        std::vector<std::string> names;
        SQLite::Statement& rows = inside_->query("SELECT DISTINCT room FROM records ORDER BY room");
        while (rows.executeStep()) names.push_back(rows.getColumn(0).getString());
        return names;
    });
}

std::vector<v1::Record> Folder::load(const std::string& room, int checkpoints) const {
    return inside_->guarded([&] {
        const auto latest = [&](Kind kind, int skipped) {
            return inside_->number(
                "SELECT position FROM records WHERE room = ? AND kind = ? ORDER BY position DESC LIMIT 1 OFFSET ?",
                room, code(kind), skipped);
        };
        const std::int64_t first = std::max(latest(Kind::start, 0), latest(Kind::routine, checkpoints - 1));
        std::vector<v1::Record> records;
        Inside::read(inside_->query("SELECT bytes FROM records INDEXED BY by_room WHERE room = ? AND (kind < ? OR "
                                    "position >= ?) ORDER BY position",
                                    room, code(Kind::start), first),
                     [&records](v1::Record& record) {
                         records.push_back(std::move(record));
                         return true;
                     });
        return records;
    });
}

void Folder::read_log(const std::string& room, const std::function<bool(const v1::Record&)>& visit) const {
    // What `visit` throws is its own, and must not be worded as the folder's.
    std::exception_ptr failure;
    inside_->guarded([&] {
        Inside::read(inside_->query("SELECT bytes FROM records INDEXED BY by_room WHERE room = ? AND kind >= ? "
                                    "ORDER BY position",
                                    room, code(Kind::start)),
                     [&](const v1::Record& record) {
                         try {
                             return visit(record);
                         } catch (...) {
                             failure = std::current_exception();
                             return false;
                         }
                     });
    });
    if (failure) std::rethrow_exception(failure);
}

void Folder::write(std::span<const Change> changes) {
    inside_->guarded([&] { inside_->write(changes); });
}

StoreError Folder::damage(const std::string& cause) const { return inside_->error(damage_text(cause)); }

}  // namespace tautline::store
