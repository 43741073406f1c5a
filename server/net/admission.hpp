#pragma once

#include <cstddef>
#include <string>

#include "common/limits.hpp"

namespace tautline::net {

/// Who may join a server, and how much each may ask of it.
struct Admission {
    std::string password;  ///< Empty for none.
    std::size_t max_clients = 4096;
    std::size_t max_handshakes = 2048;             ///< Connections that have not been welcomed yet.
    std::size_t max_handshakes_per_address = 128;  ///< Loopback is exempt.
    std::size_t max_message_bytes = limits::max_client_message_bytes;
    double max_command_rate = 10'000;  ///< A second, for each player.
};

/// The range of each setting.
namespace admission_range {

constexpr std::size_t most_connections = 1'000'000;
constexpr std::size_t least_message_bytes = 1024;  ///< Room for a hello with the longest password.
constexpr std::size_t most_message_bytes = 1024 * 1024;
constexpr double least_command_rate = 0.1;
constexpr double most_command_rate = 1e7;

}  // namespace admission_range
}  // namespace tautline::net
