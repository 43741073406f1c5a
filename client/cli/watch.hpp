#pragma once

#include <optional>

#include <tautline/client.hpp>

namespace tautline::client_cli {

struct WatchOptions {
    std::optional<double> seconds;
    std::optional<double> fps;  ///< Interpolated frames a second, in place of snapshots.
};

/// Prints the world until the time is up, SIGINT or SIGTERM comes, or the reader goes. Throws ConnectionError if
/// the connection ends, or is still broken when the time is up.
void watch(const Client& client, const WatchOptions& options);

}  // namespace tautline::client_cli
