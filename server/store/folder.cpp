#include "server/store/folder.hpp"

#include <optional>
#include <tuple>

#include <sqlite3.h>

#include "server/store/disk_space.hpp"
#include "server/store/folder_lock.hpp"
#include "server/store/keeper.hpp"
#include "server/store/reading.hpp"
#include "server/store/schema.hpp"

namespace tautline::store {

struct Folder::Inside {
    explicit Inside(const std::filesystem::path& folder) : database(folder / folder_file) {}

    [[nodiscard]] int version() { return version_of(database.sqlite(), static_cast<int>(migrations().size())); }

    void open_to_read() {
        constexpr const char* no_rooms = "no rooms are stored there; `serve --data DIR` stores them";
        if (database.file_bytes() == 0) throw StoreError(no_rooms);
        database.open(SQLite::OPEN_READONLY);
        if (version() == 0) throw StoreError(no_rooms);
    }

    void open_to_write() {
        // SQLite would take this for a new database, and delete the journal.
        if (database.file_bytes() == 0 && database.wal_bytes() > 0) {
            throw database.damage("it is empty or missing, but its journal is not");
        }
        database.open(SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
        keep_files_on_close(true);
        SQLite::Database& sqlite = database.sqlite();
        if (version() == 0) {
            vacuum_on_request();  // It cannot be turned on once there are tables.
        } else {
            std::ignore = room_names(database);  // Before anything is written to a damaged file.
        }
        // To wipe the pages that are freed would take as much space as it frees.
        sqlite.exec("PRAGMA secure_delete = FAST; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL");
        sqlite.exec("PRAGMA journal_size_limit = " + std::to_string(max_reserve_bytes));
        migrate(sqlite, migrations());
        vacuum_on_request();
    }

    /// Earlier servers shrank the file at each commit, which also takes as much space as it frees.
    void vacuum_on_request() {
        constexpr int incremental = 2;
        if (database.number("PRAGMA auto_vacuum") != incremental)
            database.sqlite().exec("PRAGMA auto_vacuum = INCREMENTAL");
    }

    /// Closing would otherwise fold the journal into a file that has been refused.
    void keep_files_on_close(bool keep) {
        sqlite3_db_config(database.sqlite().getHandle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, keep ? 1 : 0, nullptr);
    }

    std::optional<FolderLock> lock;
    Database database;
    std::optional<Keeper> keeper;  ///< For a server.
};

Folder::Folder(const std::filesystem::path& path) : inside_(std::make_unique<Inside>(path)) {
    inside_->database.guarded([this] { inside_->open_to_read(); });
}

Folder::Folder(const std::filesystem::path& path, std::uint64_t retention) : inside_(std::make_unique<Inside>(path)) {
    inside_->lock.emplace(path);
    inside_->database.guarded([&] {
        inside_->open_to_write();
        inside_->keeper.emplace(inside_->database, static_cast<std::int64_t>(retention));
    });
    inside_->keep_files_on_close(false);
}

Folder::Folder(Folder&&) noexcept = default;
Folder::~Folder() = default;

std::vector<std::string> Folder::rooms() const {
    return inside_->database.guarded([this] { return read_rooms(inside_->database); });
}

std::vector<v1::Record> Folder::load(const std::string& room, int checkpoints) const {
    return inside_->database.guarded([&] { return read_room(inside_->database, room, checkpoints); });
}

void Folder::read_log(const std::string& room, const std::function<bool(const v1::Record&)>& visit) const {
    Database& database = inside_->database;
    SQLite::Statement& rows = *database.guarded([&] { return &copy_log(database, room); });
    // What `visit` throws is its own, and must not be worded as the folder's.
    while (const std::optional<v1::Record> record = database.guarded([&] { return next_record(database, rows); })) {
        if (!visit(*record)) break;
    }
    rows.tryReset();
}

void Folder::write(std::span<const Change> changes) { inside_->keeper.value().write(changes); }
Tidying Folder::tidy() { return inside_->keeper.value().tidy(); }
void Folder::set_deadline(std::chrono::steady_clock::time_point deadline) { inside_->database.set_deadline(deadline); }
StoreError Folder::damage(const std::string& cause) const { return StoreError(inside_->database.damage(cause).what()); }

}  // namespace tautline::store
