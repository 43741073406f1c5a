#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include <spdlog/fwd.h>

#include "common/tls.hpp"
#include "server/net/listen_error.hpp"
#include "server/net/session.hpp"

namespace tautline::net {

struct ListenerOptions {
    std::string host;  ///< Empty for loopback.
    std::uint16_t port = 0;
    Admission admission;
    std::optional<TlsContext> tls;
};

/// The server's sockets and sessions, on a thread of their own. Any thread may call any method, and none waits for a
/// socket.
class Listener {
public:
    /// `submit` is called on the network's thread. Throws ListenError, or std::invalid_argument for a bad limit.
    Listener(const ListenerOptions& options, Feed feed, SubmitCommand submit, std::shared_ptr<spdlog::logger> log);
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;

    /// Tells the clients that the server is stopping, and gives them up to a second to hang up.
    ~Listener();

    /// Replaces any snapshot that the network has not picked up yet.
    void publish(std::shared_ptr<const Snapshot> snapshot);

    /// Kept for a player that is away, and dropped if it has gone for good.
    void deliver(SessionId player, room::Outcome outcome);

    [[nodiscard]] std::uint16_t port() const;
    [[nodiscard]] bool loopback_only() const;
    [[nodiscard]] std::size_t client_count() const;  ///< Those that were welcomed and have not gone.

private:
    class Inside;
    std::unique_ptr<Inside> inside_;
};

}  // namespace tautline::net
