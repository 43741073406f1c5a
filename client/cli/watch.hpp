#pragma once

#include <optional>
#include <string>
#include <vector>

#include <tautline/client.hpp>

namespace tautline::client_cli {

struct WatchOptions {
    std::optional<double> seconds;
    std::optional<double> fps;  ///< Interpolated frames a second, in place of snapshots.
    bool routes = false;
};

/// Prints the world until the time is up, SIGINT or SIGTERM comes, or the reader goes. Throws ConnectionError if
/// the connection ends, or is still broken when the time is up.
void watch(const Client& client, const WatchOptions& options);

struct EventsOptions {
    std::vector<std::string> kinds;
    double min_impulse = 0;
    std::optional<double> seconds;
};

[[nodiscard]] Subscription subscription_for(const EventsOptions& options);

/// Prints the events and readings that the client has subscribed to, and ends as `watch` does.
void print_events(Client client, std::optional<double> seconds);

}  // namespace tautline::client_cli
