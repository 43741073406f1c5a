#pragma once

#include <cstddef>
#include <functional>

#include <tautline/client.hpp>

#include "common/time.hpp"

namespace tautline::client_cli {

/// Each takes a local port for TCP, and Linux has about 28,000 to give.
constexpr std::size_t max_swarm_clients = 20'000;

struct SwarmOptions {
    std::size_t clients = 0;
    double seconds = 0;  ///< Counted from when all have joined.
};

/// Runs bots that watch and each push once a second, and prints how they were served. `join` is called from several
/// threads. If some cannot join or stay, it prints the others' figures and then throws the first Error.
/// `timeout` is for the last answers.
void swarm(const std::function<Client()>& join, const SwarmOptions& options, Duration timeout);

}  // namespace tautline::client_cli
