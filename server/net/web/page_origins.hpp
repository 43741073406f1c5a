#pragma once

#include <chrono>
#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include <spdlog/fwd.h>

#include "common/time.hpp"
#include "server/net/web/http.hpp"

namespace tautline::net {

/// Which pages may open a WebSocket.
class PageOrigins {
public:
    /// With `loopback_only`, only this machine reaches the server. Throws std::invalid_argument for a bad origin.
    PageOrigins(const std::vector<std::string>& listed, bool loopback_only);

    [[nodiscard]] bool allow(const HttpRequest& request) const;

private:
    std::set<std::string> listed_;
    bool loopback_only_;
};

/// Of the page that made the request, cut to a length that no real one has.
[[nodiscard]] std::string page_origin(const HttpRequest& request);

/// Whether a host's name or address, with or without a port, can only mean this machine.
[[nodiscard]] bool names_loopback(const std::string& authority);

/// Logs the pages that are refused, but each only once in an interval, and only so many.
class RefusedPages {
public:
    static constexpr std::chrono::minutes interval{1};
    static constexpr std::size_t max_lines = 10;  ///< In an interval.

    void report(const std::string& origin, spdlog::logger& log, Time now);

private:
    std::set<std::string> logged_;
    Time interval_end_ = Time::min();
};

}  // namespace tautline::net
