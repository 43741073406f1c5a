#pragma once

#include <cstddef>

/// The range of each setting of an Admission, and of the threads that serve those admitted.
namespace tautline::net::admission_range {

constexpr std::size_t most_connections = 1'000'000;
constexpr std::size_t least_message_bytes = 1024;
constexpr std::size_t most_message_bytes = 1024 * 1024;
constexpr double least_command_rate = 0.1;
constexpr double most_command_rate = 1e7;
constexpr std::size_t most_network_threads = 64;

}  // namespace tautline::net::admission_range
