#pragma once

#include <cstddef>

// Where a client that asks gets a snapshot of every tick. Elsewhere it gets the usual ones, on the beat.
namespace tautline::net::every_tick {

/// Hz. Ticks that come twice as fast or more are thinned out evenly, to between this and twice this.
constexpr double least_thinned_rate = 60;

/// With more clients than the first the server is crowded, until it is down to the second.
constexpr std::size_t most_clients = 128;
constexpr std::size_t clients_after_crowd = 112;

constexpr double most_bytes_a_second = 250'000;  ///< For one client.

/// By the most that such a world usually takes, so that the pace does not change with its motion.
[[nodiscard]] inline bool is_affordable(std::size_t bodies, double rate, bool compact) {
    constexpr double compact_bytes = 8;
    constexpr double exact_bytes = 37;
    return static_cast<double>(bodies) * (compact ? compact_bytes : exact_bytes) * rate <= most_bytes_a_second;
}

}  // namespace tautline::net::every_tick
