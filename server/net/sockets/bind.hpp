#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <spdlog/fwd.h>
#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/ip/udp.hpp>

#include "server/net/lobby/origin.hpp"

namespace tautline::net {

/// A TCP and a UDP socket for each address, all on one port.
struct BoundSockets {
    std::vector<asio::ip::tcp::acceptor> acceptors;
    std::vector<asio::ip::udp::socket> udp;
    std::uint16_t port = 0;
    bool loopback_only = true;
};

/// The web's port has no UDP.
enum class PortUse : std::uint8_t { clients, web };

/// An empty `host` is the loopback of both IPv4 and IPv6, and port 0 picks a free one. Throws ListenError.
[[nodiscard]] BoundSockets bind_sockets(asio::io_context& io, const std::string& host, std::uint16_t port,
                                        PortUse use = PortUse::clients);

/// Hands over each new connection until the acceptor is closed.
void keep_accepting(asio::ip::tcp::acceptor& acceptor, spdlog::logger& log,
                    const std::function<void(asio::ip::tcp::socket)>& take);

/// Gives the socket to another thread's `io`. False if that failed, and it is of no more use.
[[nodiscard]] bool move_socket(asio::ip::tcp::socket& socket, asio::io_context& io);

[[nodiscard]] Origin origin_of(asio::ip::address address);

}  // namespace tautline::net
