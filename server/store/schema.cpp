#include "server/store/schema.hpp"

#include <array>
#include <filesystem>
#include <string>

#include <SQLiteCpp/SQLiteCpp.h>

#include "server/store/store_error.hpp"

namespace tautline::store {
namespace {

constexpr int application_id = 0x5461'7574;  // "Taut"

// A database holds the same records, so a step for new ones needs a step in postgres/schema.cpp too.
constexpr std::array all_steps{R"(
    CREATE TABLE records (
        position INTEGER PRIMARY KEY,
        room TEXT NOT NULL,
        kind INTEGER NOT NULL,
        name TEXT NOT NULL,  -- Of a saved state.
        bytes BLOB NOT NULL  -- A tautline.v1.Record in a zstd frame.
    );
    CREATE INDEX by_room ON records (room);
    CREATE INDEX by_kind ON records (room, kind);
)",
                               R"(
    -- Format 2 stores what an edit did (Record.edit), where format 1 stored the command (Record.command). The tables are
    -- the same, and old records stay as they are. The new number keeps out servers that would pass over the edits.
)",
                               R"(
    -- Format 3 adds parts that come back (Change.returns), titles and locks, which older servers would pass over too.
)",
                               R"(
    -- Format 4 adds rods, springs, routes, reels, arcs and drives.
)",
                               R"(
    -- Format 5 adds labels, groups, values, and the rules that say who finds and joins a room, such as its code.
)",
                               R"(
    -- Format 6 adds players, who are many and change often, and the members of a locked room.
    CREATE INDEX by_player ON records (name) WHERE kind = 5;
)"};

}  // namespace

std::span<const char* const> migrations() { return all_steps; }

int version_of(SQLite::Database& database, int newest) {
    const int version = database.execAndGet("PRAGMA user_version").getInt();
    if (version == 0 && database.execAndGet("SELECT count(*) FROM sqlite_master").getInt() == 0) return 0;
    if (version <= 0 || database.execAndGet("PRAGMA application_id").getInt() != application_id) {
        throw StoreError("it is another program's database; choose another folder with --data");
    }
    if (version > newest) {
        throw StoreError("a newer Tautline wrote it, in format " + std::to_string(version) +
                         ", and this one reads up to format " + std::to_string(newest) + "; update the server");
    }
    return version;
}

void migrate(SQLite::Database& database, std::span<const char* const> steps) {
    const int version = version_of(database, static_cast<int>(steps.size()));
    if (version == std::ssize(steps)) return;
    if (version > 0) {
        const std::string copy = database.getFilename() + ".v" + std::to_string(version);
        std::filesystem::remove(copy);  // Only a migration that failed leaves one, and the original is then intact.
        SQLite::Statement backup(database, "VACUUM INTO ?");
        backup.bind(1, copy);
        backup.exec();
    }
    SQLite::Transaction transaction(database);
    for (const char* step : steps.subspan(static_cast<std::size_t>(version))) database.exec(step);
    database.exec("PRAGMA application_id = " + std::to_string(application_id));
    database.exec("PRAGMA user_version = " + std::to_string(steps.size()));
    transaction.commit();
}

}  // namespace tautline::store
