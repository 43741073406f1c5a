#include "server/store/postgres/schema.hpp"

#include <array>
#include <chrono>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "common/security/secrets.hpp"

namespace tautline::store::postgres {
namespace {

constexpr std::size_t peer_key_bytes = 32;
constexpr std::chrono::minutes migration_patience{10};

constexpr std::array schema_steps{R"(
    -- An administrator may have made it, for a user who may not.
    IF to_regnamespace('tautline') IS NULL THEN CREATE SCHEMA tautline; END IF;

    CREATE TABLE tautline.setup (  -- One row.
        version bigint NOT NULL,
        peer_key bytea,
        host_token text,
        last_ruling bigint NOT NULL DEFAULT 0
    );
    INSERT INTO tautline.setup (version) VALUES (0);

    CREATE TABLE tautline.servers (
        id bigint PRIMARY KEY,
        address text NOT NULL,
        secrets bigint NOT NULL,  -- A fingerprint of its password and host token.
        expires timestamptz NOT NULL,
        leases bigint NOT NULL,
        load bigint NOT NULL,  -- In millionths of its limits.
        takes_rooms boolean NOT NULL
    );

    -- One for each room and its matches. It holds for as long as its server's row is there.
    CREATE SEQUENCE tautline.terms;
    CREATE TABLE tautline.leases (
        family text COLLATE "C" PRIMARY KEY,
        server bigint REFERENCES tautline.servers ON DELETE SET NULL,
        term bigint NOT NULL DEFAULT 0,
        commits bigint NOT NULL DEFAULT 0,        -- In this term, so that none is made twice.
        is_wanted boolean NOT NULL DEFAULT true,  -- False while its rooms sleep.
        closes_at timestamptz                     -- Unless someone wakes them first.
    ) WITH (fillfactor = 50);
    CREATE INDEX ON tautline.leases (server, is_wanted);
    CREATE INDEX ON tautline.leases (closes_at) WHERE closes_at IS NOT NULL;
    INSERT INTO tautline.leases (family) VALUES ('main');

    CREATE TABLE tautline.rooms (
        id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
        name text COLLATE "C" UNIQUE,  -- Null once it is closed, while its records wait to be deleted.
        family text COLLATE "C",
        summary bytea                  -- A tautline.v1.RoomStatus, from when a server last let go of it.
    );
    CREATE INDEX ON tautline.rooms (family);

    -- In both, `bytes` is a tautline.v1.Record in a zstd frame, and `kind` is as in a data folder.
    CREATE TABLE tautline.log (
        room bigint,
        position bigint,  -- The size of all that the room has logged before it.
        kind smallint NOT NULL,
        bytes bytea NOT NULL,
        PRIMARY KEY (room, position)
    ) WITH (fillfactor = 90);
    CREATE INDEX ON tautline.log (room, position) WHERE kind <= 12;  -- Checkpoints.
    CREATE TABLE tautline.latest (
        room bigint,
        kind smallint,
        name text COLLATE "C",
        bytes bytea NOT NULL,
        PRIMARY KEY (room, kind, name)
    ) WITH (fillfactor = 50);
    ALTER TABLE tautline.log ALTER bytes SET STORAGE EXTERNAL;
    ALTER TABLE tautline.latest ALTER bytes SET STORAGE EXTERNAL;

    CREATE TABLE tautline.rulings (
        number bigint PRIMARY KEY,
        made timestamptz NOT NULL DEFAULT now(),
        bytes bytea NOT NULL  -- A tautline.v1.Ruling.
    );
)"};

/// 0 if there is no schema.
std::int64_t schema_version(Connection& connection, std::size_t newest) {
    const Statement exists("SELECT count(*) FROM pg_tables WHERE schemaname = 'tautline' AND tablename = 'setup'");
    if (connection.run(exists).number(0, 0) == 0) return 0;
    const std::int64_t version = connection.run(Statement("SELECT max(version) FROM tautline.setup")).number(0, 0);
    if (std::cmp_less_equal(version, newest)) return version;
    connection.close();
    throw StoreError(fmt::format(
        "a newer Tautline has the database at version {}, and this one reads up to version {}; update the server",
        version, newest));
}

}  // namespace

std::span<const char* const> migrations() { return schema_steps; }

Secrets set_up(Connection& connection, std::span<const char* const> steps) {
    const std::string encoding = connection.run(Statement("SELECT current_setting('server_encoding')")).bytes(0, 0);
    if (encoding != "UTF8" && encoding != "SQL_ASCII") {
        throw StoreError("the database's encoding is " + encoding + ", which lacks most names; make one with UTF8");
    }
    // Servers that start together take turns. The number spells "Taut".
    connection.run({Statement("BEGIN"), Statement("SET LOCAL lock_timeout = 0"),
                    Statement("SELECT pg_advisory_xact_lock(1415673204)")},
                   migration_patience);
    std::vector<Statement> statements;
    for (const char* step : steps.subspan(static_cast<std::size_t>(schema_version(connection, steps.size()))))
        statements.emplace_back(fmt::format("DO $step$ BEGIN {} END $step$", step));
    statements.emplace_back(
        "UPDATE tautline.setup SET version = $1::bigint, peer_key = coalesce(peer_key, $2::bytea), "
        "host_token = coalesce(host_token, $3::text) RETURNING peer_key, host_token",
        std::ssize(steps), unguessable_bytes(peer_key_bytes), unguessable_token());
    statements.emplace_back("COMMIT");
    const std::vector<Rows> results = connection.run(statements, migration_patience);
    const Rows& secrets = results.at(results.size() - 2);
    if (secrets.size() != 1) throw Damaged("the database's table tautline.setup must have one row; restore a backup");
    return {secrets.bytes(0, 0), secrets.bytes(0, 1)};
}

void require_readable(Connection& connection) {
    if (schema_version(connection, migrations().size()) > 0) return;
    throw StoreError("no rooms are stored in that database; `serve --database URL` stores them");
}

}  // namespace tautline::store::postgres
