#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "server/net/session/session.hpp"
#include "server/net/sockets/datagram_io.hpp"
#include "server/net/sockets/idle_socket.hpp"

namespace tautline::net {

/// Seals and sends the datagrams of one thread's sessions, many to a system call.
class UdpWriter {
public:
    /// `unblocked` is called when it has stopped being blocked. Throws ListenError.
    UdpWriter(asio::io_context& io, const std::vector<int>& sockets, std::function<void()> unblocked);

    /// Takes some of the session's datagrams, under the lobby's lock. The session must last until `seal`.
    void take_from(Session& session);

    /// Whether it has enough for one write, or a socket has no room.
    [[nodiscard]] bool is_full() const;
    [[nodiscard]] bool is_blocked() const { return is_blocked_; }

    // Call these without the lock.
    void seal();
    void write();

    /// For one that is sealed already, and may be lost. It leaves with the next `write`.
    void add(const std::string& datagram, const UdpAddress& to);

    void close();

private:
    struct Port {
        Port(asio::io_context& io, int handle) : socket(io, handle), batch(handle) {}

        IdleSocket socket;
        DatagramBatch batch;
    };

    struct Taken {
        Session* session = nullptr;
        std::shared_ptr<const std::string> message;
    };

    std::deque<Port> ports_;
    std::function<void()> unblocked_;
    std::vector<Taken> taken_;
    bool is_blocked_ = false;
};

}  // namespace tautline::net
