#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include <asio/ip/tcp.hpp>
#include <asio/steady_timer.hpp>

#include "common/tls.hpp"
#include "server/net/session.hpp"

namespace tautline::net {

/// Carries one session over a TCP socket, under TLS if it is given a context, and runs its timer.
class TcpConnection : public std::enable_shared_from_this<TcpConnection> {
public:
    struct Hooks {
        std::function<void(const TcpConnection&)> joined;
        std::function<void(SessionId)> has_datagram;
        std::function<void(TcpConnection&)> ended;  ///< Called once.
    };

    TcpConnection(asio::ip::tcp::socket socket, Session session, const std::optional<TlsContext>& tls, Hooks hooks);

    void start();

    /// Sends what the session has to send, as the socket allows. Call after touching the session or its feed.
    void flush();

    [[nodiscard]] Session& session() { return session_; }
    [[nodiscard]] const Session& session() const { return session_; }
    [[nodiscard]] const std::string& peer() const { return peer_; }  ///< Its address, for the log.

private:
    static constexpr std::size_t read_bytes = 4096;

    void read();
    void decrypt(std::string_view bytes);
    void take_in(std::string_view bytes);
    void write();
    void watch_deadline();
    void linger();
    void end();

    asio::ip::tcp::socket socket_;
    asio::steady_timer timer_;
    Session session_;
    Hooks hooks_;
    std::string peer_;
    std::optional<TlsChannel> tls_;
    FrameReader frames_;
    std::array<char, read_bytes> incoming_{};
    std::string outgoing_;  ///< Being written, unless empty.
    bool heard_ = false;
    bool lingering_ = false;
};

}  // namespace tautline::net
