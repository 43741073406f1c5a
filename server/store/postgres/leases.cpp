#include "server/store/postgres/leases.hpp"

#include <fmt/format.h>

namespace tautline::store::postgres {
namespace {

/// Soon enough to try once more before a lease ends.
constexpr std::chrono::milliseconds lease_patience{1500};

constexpr const char* select_members = R"(
    SELECT id, address, secrets, leases, load, takes_rooms, (extract(epoch FROM expires - clock_timestamp()) * 1000)::bigint
    FROM tautline.servers ORDER BY address)";

std::vector<Member> members_in(const Rows& rows) {
    std::vector<Member> members;
    members.reserve(static_cast<std::size_t>(rows.size()));
    for (int row = 0; row < rows.size(); ++row) {
        members.push_back({rows.number(row, 0), rows.bytes(row, 1), rows.number(row, 2), rows.number(row, 3),
                           rows.number(row, 4), rows.number(row, 5) != 0,
                           std::chrono::milliseconds(rows.number(row, 6))});
    }
    return members;
}

/// A lease that is locked is being written or claimed, so it is not waited for.
std::string claim_where(const char* condition, const char* limit) {
    return fmt::format(R"(
        UPDATE tautline.leases
        SET server = $1::bigint, term = nextval('tautline.terms'), commits = 0, is_wanted = true, closes_at = NULL
        WHERE family = ANY (ARRAY(
            SELECT family FROM tautline.leases WHERE server IS NULL AND {} LIMIT {} FOR UPDATE SKIP LOCKED))
        RETURNING family, term)",
                       condition, limit);
}

std::vector<Lease> leases_in(const Rows& rows) {
    std::vector<Lease> leases;
    leases.reserve(static_cast<std::size_t>(rows.size()));
    for (int row = 0; row < rows.size(); ++row) leases.push_back({rows.bytes(row, 0), rows.number(row, 1)});
    return leases;
}

}  // namespace

std::vector<Member> read_members(Connection& connection) {
    return members_in(connection.run(Statement(select_members)));
}

Renewal renew(Connection& connection, const Member& self) {
    const Statement extend(R"(
        INSERT INTO tautline.servers
        VALUES ($1::bigint, $2::text, $3::bigint, clock_timestamp() + $4::bigint * interval '1 ms', $5::bigint, $6::bigint,
                $7::bigint = 1)
        ON CONFLICT (id) DO UPDATE
        SET expires = excluded.expires, leases = excluded.leases, load = excluded.load, takes_rooms = excluded.takes_rooms)",
                           self.id, self.address, self.secrets, lease_time.count(), self.leases, self.load,
                           self.takes_rooms ? 1 : 0);
    const Statement own_terms("SELECT term FROM tautline.leases WHERE server = $1::bigint", self.id);
    const Statement news(
        "SELECT (SELECT count(*) FROM tautline.leases WHERE server IS NULL AND is_wanted), last_ruling, version "
        "FROM tautline.setup");
    const std::vector<Rows> results =
        connection.run({extend, Statement(select_members), own_terms, news}, lease_patience);
    Renewal renewal{
        members_in(results[1]), {}, results[3].number(0, 0), results[3].number(0, 1), results[3].number(0, 2)};
    for (int row = 0; row < results[2].size(); ++row) renewal.terms.insert(results[2].number(row, 0));
    return renewal;
}

void remove_expired(Connection& connection) {
    // One that stopped while it was sending a transaction would otherwise hold its locks for good.
    const Statement end_sessions(R"(
        SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = session_user AND application_name LIKE ANY (
            ARRAY(SELECT 'tautline ' || id || ' %' FROM tautline.servers WHERE expires < clock_timestamp())))");
    const Statement remove(R"(
        DELETE FROM tautline.servers WHERE id = ANY (ARRAY(
            SELECT id FROM tautline.servers WHERE expires < clock_timestamp() FOR UPDATE SKIP LOCKED)))");
    connection.run({end_sessions, remove}, lease_patience);
}

void remove_member(Connection& connection, std::int64_t server) {
    connection.run(Statement("DELETE FROM tautline.servers WHERE id = $1::bigint", server), lease_patience);
}

void orphan(Connection& connection, std::int64_t server, const std::set<std::int64_t>& terms) {
    connection.run(
        Statement("UPDATE tautline.leases SET server = NULL WHERE server = $1::bigint AND term = ANY ($2::bigint[])",
                  server, Array(Array::numbers, terms)),
        lease_patience);
}

std::vector<Lease> claim(Connection& connection, std::int64_t server, const std::set<std::string>& families,
                         const std::set<std::string>& to_make) {
    const Statement make("INSERT INTO tautline.leases (family) SELECT unnest($1::text[]) ON CONFLICT DO NOTHING",
                         Array(Array::texts, to_make));
    const Statement take(claim_where("family = ANY ($2::text[])", "ALL"), server, Array(Array::texts, families));
    return leases_in(connection.run({make, take}, lease_patience).back());
}

std::vector<Lease> claim_orphans(Connection& connection, std::int64_t server, std::int64_t most) {
    return leases_in(connection.run(Statement(claim_where("is_wanted", "$2::bigint"), server, most), lease_patience));
}

std::map<std::string, std::string> find_servers(Connection& connection, const std::set<std::string>& families) {
    const Statement select(
        "SELECT family, (SELECT address FROM tautline.servers WHERE id = server) FROM tautline.leases "
        "WHERE family = ANY ($1::text[])",
        Array(Array::texts, families));
    const Rows rows = connection.run(select, lease_patience);
    std::map<std::string, std::string> servers;
    for (int row = 0; row < rows.size(); ++row) servers[rows.bytes(row, 0)] = rows.bytes(row, 1);
    return servers;
}

std::int64_t count_families(Connection& connection) {
    return connection.run(Statement("SELECT count(*) FROM tautline.leases")).number(0, 0);
}

}  // namespace tautline::store::postgres
