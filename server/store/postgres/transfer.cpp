#include "server/store/postgres/transfer.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <iterator>
#include <limits>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tautline/printable.hpp>

#include "common/protocol/room_names.hpp"
#include "server/store/folder.hpp"
#include "server/store/folder_lock.hpp"
#include "server/store/postgres/records.hpp"
#include "server/store/postgres/schema.hpp"

namespace tautline::store::postgres {
namespace {

constexpr std::int64_t keep_all = std::numeric_limits<std::int64_t>::max() / 2;
constexpr std::size_t piece_bytes = 4 * 1024 * 1024;
constexpr std::chrono::minutes transfer_patience{5};

/// Gathers one room's records, and writes them a piece at a time.
class Pieces {
public:
    Pieces(const std::string& room, std::function<void(const Change&)> write)
        : change_{room}, write_(std::move(write)) {}

    void add(v1::Record record) {
        bytes_ += sizeof record + record.ByteSizeLong();
        change_.records.push_back(std::move(record));
        if (bytes_ >= piece_bytes) flush();
    }

    void flush() {
        write_(change_);
        change_.records.clear();
        bytes_ = 0;
    }

private:
    Change change_;
    std::size_t bytes_ = 0;
    std::function<void(const Change&)> write_;
};

void write_change(Connection& connection, const Change& change) {
    RoomWrites rooms;
    rooms[change.room].add(change);
    std::vector<Statement> statements;
    write_rooms(std::array{&std::as_const(rooms)}, keep_all, statements);
    connection.run(statements, transfer_patience);
}

void import_room(const Folder& folder, const std::string& room, Connection& connection) {
    Change first{.room = room, .records = folder.load(room, 1), .erases = true};
    std::erase_if(first.records, [](const v1::Record& record) { return kind_of(record) >= Kind::start; });
    if (std::ranges::none_of(first.records, &v1::Record::has_origin))
        throw folder.damage("the room \"" + room + "\" lacks its scene");
    write_change(connection, first);
    Pieces pieces(room, [&connection](const Change& change) { write_change(connection, change); });
    folder.read_log(room, [&pieces](const v1::Record& record) {
        pieces.add(record);
        return true;
    });
    pieces.flush();
}

void refuse_clashes(const std::vector<std::string>& rooms, Connection& connection) {
    constexpr std::size_t most_named = 10;
    std::vector<std::string> both;
    std::ranges::set_intersection(rooms, room_names(connection), std::back_inserter(both));
    if (both.empty()) return;
    const std::string more = both.size() > most_named ? fmt::format(" and {} more", both.size() - most_named) : "";
    both.resize(std::min(both.size(), most_named));
    throw StoreError(
        printable(fmt::format("the database already has \"{}\"{}; --replace deletes those for the folder's",
                              fmt::join(both, "\", \""), more)));
}

}  // namespace

std::size_t import_folder(const std::filesystem::path& path, Connection& connection, bool replaces) try {
    const Folder folder(path);
    const FolderLock lock(path);
    const std::vector<std::string> rooms = folder.rooms();
    std::set<std::string> families;
    for (const std::string& room : rooms) families.insert(family_of(room));

    set_up(connection);
    // A server that runs one of these families can write to it no more, and opens it again.
    const Statement take_leases(
        "INSERT INTO tautline.leases (family) SELECT unnest($1::text[]) "
        "ON CONFLICT (family) DO UPDATE SET server = NULL, is_wanted = true, closes_at = NULL",
        Array(Array::texts, families));
    connection.run({Statement("BEGIN"), Statement("SET LOCAL idle_in_transaction_session_timeout = 0"),
                    Statement("SET LOCAL lock_timeout = 0")});
    if (!replaces) refuse_clashes(rooms, connection);  // Before any server is held up.
    connection.run(take_leases, transfer_patience);
    if (!replaces) refuse_clashes(rooms, connection);
    for (const std::string& room : rooms) import_room(folder, room, connection);
    connection.run(Statement("COMMIT"), transfer_patience);
    return rooms.size();
} catch (...) {
    connection.close();
    throw;
}

std::size_t export_folder(Connection& connection, const std::filesystem::path& path) try {
    require_readable(connection);
    const FolderLock lock(path);
    if (std::filesystem::exists(path / folder_file) ||
        std::filesystem::exists(path / (std::string(folder_file) + "-wal")))
        throw StoreError(printable(path.string()) + " is a data folder already; choose another");

    const std::filesystem::path draft = path / ".export";  // So that a failure leaves nothing that could be served.
    std::filesystem::remove_all(draft);
    std::size_t count = 0;
    {
        Folder folder(draft, keep_all);
        for (const std::string& room : room_names(connection)) {
            const Rows rows = read_room(connection, room, 0);
            Pieces pieces(room, [&folder](const Change& change) { folder.write({&change, 1}); });
            for (int row = 0; row < rows.size(); ++row) pieces.add(record_at(rows, row));
            pieces.flush();
            count += rows.size() > 0 ? 1 : 0;
        }
    }
    if (std::filesystem::exists(draft / (std::string(folder_file) + "-wal")))
        throw StoreError(printable(path.string()) + ": the disk is full; free some space");
    std::filesystem::rename(draft / folder_file, path / folder_file);
    std::filesystem::remove_all(draft);
    return count;
} catch (const std::filesystem::filesystem_error& error) {
    throw StoreError(printable(path.string() + ": " + error.code().message()));
}

}  // namespace tautline::store::postgres
