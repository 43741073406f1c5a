#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <vector>

#include <asio/ip/udp.hpp>
#include <asio/steady_timer.hpp>

#include "server/net/sockets/datagram_io.hpp"
#include "server/net/sockets/idle_socket.hpp"

namespace tautline::net {

/// Reads every session's datagrams, a batch at a time.
class UdpReader {
public:
    using Take = std::function<void(std::vector<ArrivedDatagram>)>;

    /// Throws ListenError.
    UdpReader(asio::io_context& io, std::vector<asio::ip::udp::socket> sockets, Take take);

    [[nodiscard]] std::vector<int> sockets() const;
    void close();

private:
    struct Port {
        Port(asio::io_context& io, int handle) : socket(io, handle), rest(io) {}

        IdleSocket socket;
        asio::steady_timer rest;
    };

    void read(std::size_t index);

    std::deque<Port> ports_;
    Take take_;
};

}  // namespace tautline::net
