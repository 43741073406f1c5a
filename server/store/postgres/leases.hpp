#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "server/store/postgres/connection.hpp"

// Which servers there are, and which runs what. Only the database's clock counts. Every function throws StoreError.
namespace tautline::store::postgres {

/// A server that has not renewed its leases for this long loses them.
constexpr std::chrono::milliseconds lease_time{2500};

/// The right to write a family's rooms. No term is given twice.
struct Lease {
    std::string family;
    std::int64_t term = 0;
};

struct Member {
    std::int64_t id = 0;
    std::string address;
    std::int64_t secrets = 0;  ///< A fingerprint of its password and host token.
    std::int64_t leases = 0;
    std::int64_t load = 0;  ///< In millionths of its limits.
    bool takes_rooms = true;
    Duration time_left{};  ///< Below 0 once it has expired.
};

[[nodiscard]] std::vector<Member> read_members(Connection& connection);

/// What a server learns as it renews its leases.
struct Renewal {
    std::vector<Member> members;
    std::set<std::int64_t> terms;  ///< Its own.
    std::int64_t orphans = 0;      ///< Leases that want a server.
    std::int64_t last_ruling = 0;
    std::int64_t schema_version = 0;
};

/// Also enters a server that is not there.
[[nodiscard]] Renewal renew(Connection& connection, const Member& self);

/// Their leases become orphans.
void remove_expired(Connection& connection);
void remove_member(Connection& connection, std::int64_t server);
void orphan(Connection& connection, std::int64_t server, const std::set<std::int64_t>& terms);

/// Each returns those that it got. Only the families that are `to_make` need not exist.
[[nodiscard]] std::vector<Lease> claim(Connection& connection, std::int64_t server,
                                       const std::set<std::string>& families, const std::set<std::string>& to_make);
[[nodiscard]] std::vector<Lease> claim_orphans(Connection& connection, std::int64_t server, std::int64_t most);

/// The address of each one's server, which is empty if it has none. Those that do not exist are left out.
[[nodiscard]] std::map<std::string, std::string> find_servers(Connection& connection,
                                                              const std::set<std::string>& families);

[[nodiscard]] std::int64_t count_families(Connection& connection);

}  // namespace tautline::store::postgres
