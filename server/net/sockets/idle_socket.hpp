#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include <asio/io_context.hpp>
#include <asio/posix/stream_descriptor.hpp>

#include "server/net/sockets/listen_error.hpp"

namespace tautline::net {

/// A duplicate of a UDP socket. Asio wakes for every datagram that comes to a socket that it has, so it gets this one
/// only while something waits on it.
class IdleSocket {
public:
    IdleSocket(asio::io_context& io, int socket) : waiter_(io), socket_(fcntl(socket, F_DUPFD_CLOEXEC, 0)) {
        if (socket_ < 0) throw ListenError("cannot listen for UDP: " + std::generic_category().message(errno));
    }

    IdleSocket(const IdleSocket&) = delete;
    IdleSocket& operator=(const IdleSocket&) = delete;
    ~IdleSocket() { close(); }

    [[nodiscard]] int handle() const { return socket_; }  ///< Below 0 once it is closed.

    /// The handler is not called if the socket is closed first.
    template <class Handler>
    void wait(asio::posix::descriptor_base::wait_type kind, Handler handler) {
        waiter_.assign(socket_);
        waiter_.async_wait(kind, [this, handler](std::error_code) {
            if (!waiter_.is_open()) return;
            waiter_.release();
            handler();
        });
    }

    void close() {
        if (socket_ < 0) return;
        waiter_.release();
        ::close(std::exchange(socket_, -1));
    }

private:
    asio::posix::stream_descriptor waiter_;
    int socket_;
};

}  // namespace tautline::net
