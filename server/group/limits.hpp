#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

#include "common/protocol/limits.hpp"

namespace tautline::group {

constexpr double min_idle_time = 1;  ///< s. Less would not let a client that has found its room get in.
constexpr double max_idle_time = 86'400;

constexpr std::int64_t max_families = 50'000;  ///< Rooms in one database, not counting matches.

/// A server's load is its rooms, its clients and its parts added up, each as a share of this by its limit.
constexpr std::int64_t whole_load = 1'000'000;

constexpr std::chrono::milliseconds renewal_interval{250};

/// For another server to take a link, and then to answer anything but a knock or an errand.
constexpr std::chrono::seconds peer_patience{1};

/// For a room to be found and opened. It outlasts a failover, and ends before a client gives up on its hello.
constexpr std::chrono::milliseconds search_patience{4500};

constexpr std::chrono::seconds errand_patience{60};

/// For the rooms' last records, when the server stops.
constexpr std::chrono::milliseconds drain_patience{1000};

constexpr std::size_t max_peer_message_bytes = limits::max_host_message_bytes + 1024 * 1024;
constexpr std::size_t max_unwritten_rulings = 4096;

}  // namespace tautline::group
