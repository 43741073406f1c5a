#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "server/net/sockets/bind.hpp"
#include "server/net/sockets/tcp_connection.hpp"
#include "server/net/web/site.hpp"

namespace tautline::net {

/// For the whole of a request's headers, so that sending them slowly gains nothing.
constexpr std::chrono::seconds request_limit{10};
constexpr std::chrono::seconds response_limit{30};  ///< For a file on the disk, this is for each piece.

/// A browser opens up to this many connections for a page, so the limits on handshakes are multiplied by it.
constexpr std::size_t connections_per_page = 6;

/// Answers HTTP requests, and hands over the connections that become WebSockets.
class WebPort {
public:
    /// Takes the port. Throws ListenError or std::invalid_argument.
    WebPort(asio::io_context& io, const ServerOptions& options, std::optional<TlsContext> tls, Lobby& lobby,
            std::function<void(Line)> hand_over);

    void start();
    void close();

    [[nodiscard]] std::uint16_t port() const { return sockets_.port; }
    [[nodiscard]] Site& site() { return site_; }

private:
    class Exchange;

    void admit(asio::ip::tcp::socket socket);

    BoundSockets sockets_;
    Site site_;
    const Admission& admission_;
    std::shared_ptr<spdlog::logger> log_;
    RefusedPages refused_pages_;
    std::optional<TlsContext> tls_;
    std::function<void(Line)> hand_over_;
    std::set<std::shared_ptr<Exchange>> exchanges_;
    std::map<std::string, std::size_t> exchanges_by_network_;
};

}  // namespace tautline::net
