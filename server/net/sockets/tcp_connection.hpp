#pragma once

#include <array>
#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include <asio/ip/tcp.hpp>
#include <asio/steady_timer.hpp>

#include "common/security/tls.hpp"
#include "server/net/session/session.hpp"
#include "server/net/web/web_socket.hpp"

namespace tautline::net {

/// Closing a socket with unread input discards its output, so the client gets this long to read it and hang up.
constexpr std::chrono::seconds linger_limit{1};

/// A connection as it is handed over: new, or just upgraded from HTTP.
struct Line {
    asio::ip::tcp::socket socket;
    std::optional<TlsChannel> tls;
    std::unique_ptr<WebSocket> web_socket;  ///< Null if messages go behind their lengths.

    // From a server of a group, which reads the hello first.
    std::string unread;                             ///< What has come so far, decrypted.
    std::optional<asio::ip::tcp::endpoint> client;  ///< If another server stands between.
    Referral referral;
};

/// So that what is written leaves at once, and little waits in the system for a slow reader.
void keep_latency_low(asio::ip::tcp::socket& socket);

/// Sends TLS's last word if the socket has room for it. Call just before closing one that has no write under way.
void close_tls_now(asio::ip::tcp::socket& socket, TlsChannel& tls);

/// Carries one session over a TCP socket, and runs its timer.
class TcpConnection : public std::enable_shared_from_this<TcpConnection> {
public:
    struct Hooks {
        std::function<void(const TcpConnection&)> joined;  ///< The only one that is called under the lobby's lock.
        std::function<void()> flush;                ///< Asks for `gather` and `send`, and for any datagrams to be sent.
        std::function<void(TcpConnection&)> ended;  ///< Called once.
    };

    TcpConnection(Line line, Session session, std::mutex& lobby_mutex, Hooks hooks);

    void start();

    /// Together these send what the session has for TCP, as the socket allows. Call them after touching the session or
    /// its feed, and the first under the lobby's lock.
    void gather();
    void send();

    /// Asks the processor for the memory that those two will touch.
    void prefetch() const {
        constexpr std::size_t cache_line = 64;
        const auto* end = reinterpret_cast<const char*>(&timer_);
        for (const auto* line = reinterpret_cast<const char*>(this); line < end; line += cache_line)
            __builtin_prefetch(line);
    }

    void close(v1::Close::Reason reason, const std::string& message);

    [[nodiscard]] Session& session() { return session_; }
    [[nodiscard]] const Session& session() const { return session_; }
    [[nodiscard]] const std::string& peer() const { return peer_; }  ///< Its address, for the log.

private:
    static constexpr std::size_t read_bytes = 4096;

    void flush() const { hooks_.flush(); }
    void read();
    void decrypt(std::string_view bytes);
    void take_in(std::string_view bytes);

    template <class Frames>
    void take_messages(Frames& frames, std::string_view bytes);
    [[nodiscard]] bool may_speak() const { return !tls_ || tls_->established(); }
    void write();
    void watch_deadline();
    void linger();
    void end();

    asio::ip::tcp::socket socket_;
    bool heard_;
    bool lingering_ = false;
    bool has_more_ = false;  ///< Perhaps, than was gathered.
    bool is_out_of_memory_ = false;
    std::vector<std::string> gathered_;
    std::string outgoing_;  ///< Being written, unless empty.
    std::unique_ptr<WebSocket> web_socket_;
    std::optional<TlsChannel> tls_;
    Session session_;
    std::mutex& lobby_mutex_;
    asio::steady_timer timer_;
    Hooks hooks_;
    std::string peer_;
    std::string unread_;
    FrameReader frames_;
    std::array<char, read_bytes> incoming_{};
};

}  // namespace tautline::net
