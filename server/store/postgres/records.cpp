#include "server/store/postgres/records.hpp"

#include <algorithm>

#include "common/protocol/room_names.hpp"
#include "common/protocol/wire.hpp"
#include "server/store/packing.hpp"

namespace tautline::store::postgres {
namespace {

// The SQL spells these out, since a partial index needs that.
static_assert(code(Kind::settings) == 2 && code(Kind::start) == 10 && code(Kind::routine) == 11 &&
              code(Kind::rewind) == 12 && code(Kind::progress) == 14);

/// So that one transaction stays short after the retention has been lowered.
constexpr std::int64_t max_pruned_bytes = 64 * 1024 * 1024;

constexpr const char* append_to_logs = R"(
    WITH ends AS MATERIALIZED (
        SELECT given.nth, rooms.id, coalesce((
            SELECT position + CASE WHEN kind = 14 AND given.replaces_progress = 1 THEN 0 ELSE length(bytes) + $3::bigint END
            FROM tautline.log WHERE room = rooms.id ORDER BY position DESC LIMIT 1), 0) AS position
        FROM unnest($1::text[], $2::bigint[]) WITH ORDINALITY AS given (name, replaces_progress, nth)
        JOIN tautline.rooms USING (name))
    INSERT INTO tautline.log
    SELECT ends.id, ends.position + place, kind, bytes
    FROM unnest($4::bigint[], $5::bigint[], $6::bigint[], $7::bytea[]) AS added (nth, place, kind, bytes)
    JOIN ends USING (nth)
    ON CONFLICT (room, position) DO UPDATE SET kind = excluded.kind, bytes = excluded.bytes)";

// Drops what comes before the first checkpoint from which the log fits, or else before the last.
constexpr const char* prune_logs = R"(
    WITH cuts AS MATERIALIZED (
        SELECT id, coalesce(
            (SELECT min(position) FROM tautline.log WHERE room = id AND kind <= 12 AND position >= least(
                (SELECT position + length(bytes) FROM tautline.log WHERE room = id ORDER BY position DESC LIMIT 1) - $2::bigint,
                (SELECT min(position) FROM tautline.log WHERE room = id) + $3::bigint)),
            (SELECT max(position) FROM tautline.log WHERE room = id AND kind <= 12)) AS cut
        FROM tautline.rooms WHERE name = ANY ($1::text[]))
    DELETE FROM tautline.log WHERE ctid = ANY (ARRAY(
        SELECT unnest(ARRAY(SELECT ctid FROM tautline.log WHERE room = id AND position < cut)) FROM cuts)))";

constexpr const char* replace_latest = R"(
    INSERT INTO tautline.latest
    SELECT (SELECT id FROM tautline.rooms WHERE name = given.room), kind, name, bytes
    FROM unnest($1::text[], $2::bigint[], $3::text[], $4::bytea[]) AS given (room, kind, name, bytes)
    ON CONFLICT (room, kind, name) DO UPDATE SET bytes = excluded.bytes)";

constexpr const char* remove_latest = R"(
    DELETE FROM tautline.latest WHERE ctid = ANY (ARRAY(
        SELECT (SELECT ctid FROM tautline.latest
                WHERE room = (SELECT id FROM tautline.rooms WHERE name = given.room)
                AND kind = given.kind::smallint AND name = given.name)
        FROM unnest($1::text[], $2::bigint[], $3::text[]) AS given (room, kind, name))))";

constexpr const char* select_records = R"(
    WITH found AS (SELECT id FROM tautline.rooms WHERE name = $1::text),
    routine AS (
        SELECT position FROM tautline.log WHERE room = (SELECT id FROM found) AND kind = 11
        ORDER BY position DESC OFFSET greatest($2::bigint - 1, 0) LIMIT 1),
    beginning AS (
        SELECT CASE WHEN $2::bigint = 0 THEN 0 ELSE greatest(0, (SELECT position FROM routine), (
            SELECT max(position) FROM tautline.log WHERE room = (SELECT id FROM found) AND kind = 10
            AND position > coalesce((SELECT position FROM routine), 0))) END AS position)
    SELECT bytes, -1 AS position FROM tautline.latest WHERE room = (SELECT id FROM found)
    UNION ALL
    SELECT bytes, position FROM tautline.log
    WHERE room = (SELECT id FROM found) AND position >= (SELECT position FROM beginning)
    ORDER BY position)";

void write_names(std::span<const RoomWrites* const> writes, std::vector<Statement>& statements) {
    Array erased(Array::texts);
    Array added(Array::texts);
    Array families(Array::texts);
    for (const RoomWrites* rooms : writes) {
        for (const auto& [room, write] : *rooms) {
            if (write.erases) erased.add(room);
            if (write.is_new) added.add(room);
            if (write.is_new) families.add(family_of(room));
        }
    }
    if (!erased.empty())
        statements.emplace_back("UPDATE tautline.rooms SET name = NULL, family = NULL WHERE name = ANY ($1::text[])",
                                erased);
    if (!added.empty()) {
        statements.emplace_back(
            "INSERT INTO tautline.rooms (name, family) SELECT * FROM unnest($1::text[], $2::text[]) ON CONFLICT DO "
            "NOTHING",
            added, families);
    }
}

void write_logs(std::span<const RoomWrites* const> writes, std::int64_t retention, std::vector<Statement>& statements) {
    Array names(Array::texts);
    Array replacing(Array::numbers);
    Array nths(Array::numbers);
    Array places(Array::numbers);
    Array kinds(Array::numbers);
    Array records(Array::bytes);
    Array pruned(Array::texts);
    std::int64_t nth = 0;
    for (const RoomWrites* rooms : writes) {
        for (const auto& [room, write] : *rooms) {
            if (write.log.empty()) continue;
            ++nth;
            names.add(room);
            replacing.add(write.replaces_progress ? 1 : 0);
            std::int64_t place = 0;
            for (const auto& [kind, bytes] : write.log) {
                nths.add(nth);
                places.add(std::exchange(place, place + std::ssize(bytes) + row_overhead));
                kinds.add(code(kind));
                records.add(bytes);
            }
            if (std::ranges::any_of(write.log, is_checkpoint, &std::pair<Kind, std::string>::first)) pruned.add(room);
        }
    }
    if (nth > 0) statements.emplace_back(append_to_logs, names, replacing, row_overhead, nths, places, kinds, records);
    if (!pruned.empty()) statements.emplace_back(prune_logs, pruned, retention, max_pruned_bytes);
}

void write_latest(std::span<const RoomWrites* const> writes, std::vector<Statement>& statements) {
    struct Keys {
        Array rooms{Array::texts};
        Array kinds{Array::numbers};
        Array names{Array::texts};
    };
    Keys replaced;
    Keys removed;
    Array records(Array::bytes);
    for (const RoomWrites* rooms : writes) {
        for (const auto& [room, write] : *rooms) {
            for (const auto& [key, bytes] : write.latest) {
                Keys& keys = bytes ? replaced : removed;
                keys.rooms.add(room);
                keys.kinds.add(code(key.first));
                keys.names.add(key.second);
                if (bytes) records.add(*bytes);
            }
        }
    }
    if (!records.empty())
        statements.emplace_back(replace_latest, replaced.rooms, replaced.kinds, replaced.names, records);
    if (!removed.rooms.empty()) statements.emplace_back(remove_latest, removed.rooms, removed.kinds, removed.names);
}

std::vector<std::string> names_in(const Rows& rows) {
    std::vector<std::string> names;
    names.reserve(static_cast<std::size_t>(rows.size()));
    for (int row = 0; row < rows.size(); ++row) names.push_back(rows.bytes(row, 0));
    return names;
}

}  // namespace

void RoomWrite::add(const Change& change) {
    if (change.erases) *this = {.erases = true};
    for (const v1::Record& record : change.records) {
        const Kind kind = kind_of(record);
        is_new = is_new || kind == Kind::origin;
        if (kind < Kind::start) {
            latest[{kind, name_of(record)}] = is_removal(record) ? std::nullopt : std::optional(pack(record));
            continue;
        }
        if (log.empty()) replaces_progress = store::replaces_progress(kind);
        if (!log.empty() && log.back().first == Kind::progress && store::replaces_progress(kind)) log.pop_back();
        log.emplace_back(kind, pack(record));
    }
}

void write_rooms(std::span<const RoomWrites* const> writes, std::int64_t retention,
                 std::vector<Statement>& statements) {
    write_names(writes, statements);
    write_logs(writes, retention, statements);
    write_latest(writes, statements);
}

Rows read_room(Connection& connection, const std::string& room, int checkpoints) {
    return connection.run(Statement(select_records, room, checkpoints));
}

v1::Record record_at(const Rows& rows, int row) {
    std::optional<v1::Record> record = unpack(rows.bytes(row, 0));
    if (!record) throw Damaged("a record in the database fails its checksum; restore a backup");
    return *std::move(record);
}

std::vector<std::string> room_names(Connection& connection) {
    return names_in(connection.run(Statement("SELECT name FROM tautline.rooms WHERE name IS NOT NULL ORDER BY name")));
}

std::vector<std::string> room_names(Connection& connection, const std::string& family) {
    return names_in(connection.run(Statement("SELECT name FROM tautline.rooms WHERE family = $1::text", family)));
}

std::vector<v1::RoomStatus> read_summaries(Connection& connection) {
    const Rows rows = connection.run(Statement(R"(
        SELECT name, summary, is_wanted,
               (SELECT bytes FROM tautline.latest WHERE is_wanted AND room = id AND kind = 2)
        FROM tautline.rooms JOIN tautline.leases USING (family))"));
    std::vector<v1::RoomStatus> summaries(static_cast<std::size_t>(rows.size()));
    for (int row = 0; v1::RoomStatus & summary : summaries) {
        if (!parse(rows.bytes(row, 1), summary)) summary.Clear();
        summary.set_name(rows.bytes(row, 0));
        if (rows.number(row, 2) != 0) {
            const v1::RoomSettings settings = unpack(rows.bytes(row, 3)).value_or(v1::Record()).settings();
            *summary.mutable_rules() = settings.rules();
            *summary.mutable_clock() = settings.clock();
            summary.set_needs_code(!settings.rules().code().empty());
            summary.set_health(v1::RoomStatus::RECOVERING);
            summary.set_trouble("it is on its way to another server, or its own does not answer");
        }
        ++row;
    }
    return summaries;
}

bool delete_closed_rooms(Connection& connection) {
    const Statement close_due(R"(
        WITH due AS (
            DELETE FROM tautline.leases WHERE family = ANY (ARRAY(
                SELECT family FROM tautline.leases WHERE closes_at < now() FOR UPDATE SKIP LOCKED))
            RETURNING family)
        UPDATE tautline.rooms SET name = NULL, family = NULL WHERE family = ANY (ARRAY(SELECT family FROM due)))");
    const Statement delete_some(R"(
        WITH closed AS (SELECT ARRAY(SELECT id FROM tautline.rooms WHERE name IS NULL LIMIT 64 FOR UPDATE SKIP LOCKED) AS ids),
        from_log AS (DELETE FROM tautline.log WHERE ctid = ANY (ARRAY(
            SELECT ctid FROM tautline.log WHERE room = ANY ((SELECT ids FROM closed)::bigint[]) LIMIT 500))),
        from_latest AS (DELETE FROM tautline.latest WHERE ctid = ANY (ARRAY(
            SELECT ctid FROM tautline.latest WHERE room = ANY ((SELECT ids FROM closed)::bigint[]) LIMIT 100))),
        from_rooms AS (DELETE FROM tautline.rooms WHERE id = ANY ((SELECT ids FROM closed)::bigint[])
            AND (SELECT min(position) FROM tautline.log WHERE room = id) IS NULL
            AND (SELECT min(kind) FROM tautline.latest WHERE room = id) IS NULL)
        SELECT cardinality(ids) > 0 FROM closed)");
    return connection.run({close_due, delete_some}, std::chrono::seconds(2)).back().number(0, 0) != 0;
}

}  // namespace tautline::store::postgres
