#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "server/store/postgres/connection.hpp"

namespace tautline::store::postgres {

/// The SQL that takes the schema from each version to the next, beginning with none. A step that has been released
/// never changes, and the number of steps is the version. Servers of the version before must still work after it.
[[nodiscard]] std::span<const char* const> migrations();

/// What all the servers of a group have in common. The first one makes them.
struct Secrets {
    std::string peer_key;
    std::string host_token;  ///< For servers that have none of their own.
};

/// Makes the schema or brings it up to date, wholly or not at all. Throws StoreError, also if it is newer.
Secrets set_up(Connection& connection, std::span<const char* const> steps = migrations());

/// Throws StoreError unless the database has rooms that this program can read. It changes nothing.
void require_readable(Connection& connection);

}  // namespace tautline::store::postgres
