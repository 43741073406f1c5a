#include "server/net/web/page_origins.hpp"

#include <arpa/inet.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include <spdlog/logger.h>
#include <tautline/printable.hpp>

#include "server/net/lower_case.hpp"

namespace tautline::net {
namespace {

constexpr std::size_t max_origin_bytes = 300;  // A name has at most 253.

/// A page cannot learn why its WebSocket was refused, so it asks again by a plain request. A browser puts no Origin in
/// that, and the page gives it in this header.
constexpr const char* asking_header = "tautline-origin";

/// An IPv6 address has many spellings, of which browsers use the shortest.
std::string normal_host(const std::string& host) {
    const bool has_brackets = host.starts_with('[') && host.ends_with(']');
    in6_addr address{};
    std::array<char, INET6_ADDRSTRLEN> text{};
    if (inet_pton(AF_INET6, (has_brackets ? host.substr(1, host.size() - 2) : host).c_str(), &address) != 1)
        return host;
    return '[' + std::string(inet_ntop(AF_INET6, &address, text.data(), text.size())) + ']';
}

/// As a browser writes it: in lower case, and without the scheme's own port. Empty unless it is "scheme://host[:port]".
std::string normal_origin(std::string origin) {
    origin = lower_case(origin);
    if (origin.ends_with('/')) origin.pop_back();
    const bool is_secure = origin.starts_with("https://");
    if (!is_secure && !origin.starts_with("http://")) return "";
    const std::string scheme = is_secure ? "https://" : "http://";
    const std::string authority = origin.substr(scheme.size());
    if (authority.empty() || authority.find('/') != std::string::npos) return "";

    const std::size_t colon = authority.ends_with(']') ? std::string::npos : authority.rfind(':');
    std::string port = colon == std::string::npos ? "" : authority.substr(colon + 1);
    while (port.size() > 1 && port.starts_with('0')) port.erase(0, 1);
    const bool is_usual = port.empty() || port == (is_secure ? "443" : "80");
    return scheme + normal_host(authority.substr(0, colon)) + (is_usual ? "" : ':' + port);
}

}  // namespace

std::string page_origin(const HttpRequest& request) {
    return request.header(request.headers.contains("origin") ? "origin" : asking_header).substr(0, max_origin_bytes);
}

bool names_loopback(const std::string& authority) {
    if (normal_host(authority).starts_with("[::1]")) return true;
    const std::string host = lower_case(authority.substr(0, authority.find(':')));
    return host == "localhost" || host.ends_with(".localhost") ||
           (host.starts_with("127.") && host.find_first_not_of("0123456789.") == std::string::npos);
}

PageOrigins::PageOrigins(const std::vector<std::string>& listed, bool loopback_only) : loopback_only_(loopback_only) {
    for (const std::string& origin : listed) {
        if (!listed_.insert(normal_origin(origin)).first->empty()) continue;
        throw std::invalid_argument("an origin must be like https://example.org, not \"" + printable(origin) + '"');
    }
}

bool PageOrigins::allow(const HttpRequest& request) const {
    // Only browsers say where they come from, and only they act for strangers.
    if (!request.headers.contains("origin") && !request.headers.contains(asking_header)) return true;
    const std::string given = page_origin(request);
    const std::string origin = normal_origin(given);
    if (origin.empty() || given.size() == max_origin_bytes) return false;
    if (listed_.contains(origin)) return true;

    const std::string scheme = origin.substr(0, origin.find("//") + 2);
    // Any site can point its own name at 127.0.0.1, and its page then has the same origin as this one.
    if (loopback_only_ && !names_loopback(origin.substr(scheme.size()))) return false;
    return std::ranges::any_of(std::array{"host", "x-forwarded-host"}, [&](const char* header) {
        const std::string hosts = request.header(header);  // Each proxy of a chain adds one, after the browser's.
        return origin == normal_origin(scheme + hosts.substr(0, hosts.find(',')));
    });
}

void RefusedPages::report(const std::string& origin, spdlog::logger& log, Time now) {
    if (now >= interval_end_) {
        logged_.clear();
        interval_end_ = now + interval;
    }
    if (logged_.size() == max_lines || !logged_.insert(origin).second) return;
    log.warn("refused a page from the origin {:?}; if that is this server's address, give it with --web-origin{}",
             origin, logged_.size() == max_lines ? " (no more of these are logged for up to a minute)" : "");
}

}  // namespace tautline::net
