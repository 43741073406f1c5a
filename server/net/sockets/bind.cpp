#include "server/net/sockets/bind.hpp"

#include <algorithm>

#include <spdlog/logger.h>
#include <asio/ip/v6_only.hpp>
#include <asio/steady_timer.hpp>
#include <tautline/printable.hpp>

#include "server/net/sockets/listen_error.hpp"

#include "common/memory.hpp"

namespace tautline::net {
namespace {

using asio::ip::tcp;
using asio::ip::udp;

// The system picks a port that is free for TCP on one address; it may be taken for UDP, or on another.
constexpr int max_port_attempts = 100;

// Accepting fails at once, over and over, while the process is out of file descriptors.
constexpr std::chrono::milliseconds accept_retry{500};

std::vector<asio::ip::address> addresses_of(asio::io_context& io, const std::string& host) {
    if (host.empty()) return {asio::ip::address_v4::loopback(), asio::ip::address_v6::loopback()};
    std::error_code error;
    std::vector<asio::ip::address> addresses;
    for (const auto& entry : tcp::resolver(io).resolve(host, "0", tcp::resolver::numeric_service, error)) {
        const asio::ip::address address = entry.endpoint().address();
        if (std::ranges::find(addresses, address) == addresses.end()) addresses.push_back(address);
    }
    if (addresses.empty()) {
        throw ListenError("cannot listen on \"" + printable(host) + "\": it is not an address or a known host name");
    }
    return addresses;
}

template <class Socket>
void open_socket(Socket& socket, const typename Socket::endpoint_type& endpoint) {
    socket.open(endpoint.protocol());
    if (endpoint.address().is_v6()) socket.set_option(asio::ip::v6_only(false));  // So that :: takes IPv4 too.
}

void bind_address(asio::io_context& io, const asio::ip::address& address, PortUse use, BoundSockets& bound) {
    tcp::acceptor acceptor(io);
    open_socket(acceptor, {address, bound.port});
    acceptor.set_option(tcp::acceptor::reuse_address(true));  // A restart need not wait for old connections to fade.
    acceptor.bind({address, bound.port});
    acceptor.listen();
    bound.port = acceptor.local_endpoint().port();

    if (use == PortUse::clients) {
        udp::socket socket(io);
        open_socket(socket, {address, bound.port});
        socket.bind({address, bound.port});
        socket.non_blocking(true);
        bound.udp.push_back(std::move(socket));
    }
    bound.acceptors.push_back(std::move(acceptor));
    bound.loopback_only = bound.loopback_only && address.is_loopback();
}

bool is_absent_address(const std::error_code& error) {
    return error.value() == EADDRNOTAVAIL || error.value() == EAFNOSUPPORT;
}

/// Skips addresses that this machine lacks, such as ::1 in many containers, unless it lacks them all.
BoundSockets bind_addresses(asio::io_context& io, const std::vector<asio::ip::address>& addresses, std::uint16_t port,
                            PortUse use) {
    BoundSockets bound{.port = port};
    for (const asio::ip::address& address : addresses) {
        try {
            bind_address(io, address, use, bound);
        } catch (const std::system_error& error) {
            const bool none_left = bound.acceptors.empty() && address == addresses.back();
            if (!is_absent_address(error.code()) || none_left) throw;
        }
    }
    return bound;
}

std::string explain(const std::error_code& error, PortUse use) {
    const std::string flag = use == PortUse::web ? "--web-port" : "--port";
    if (error.value() == EADDRINUSE) return "it is in use; stop what holds it, or choose another with " + flag;
    if (error.value() == EACCES) return "permission denied; choose a port from 1024 up with " + flag;
    if (is_absent_address(error)) return "this machine has no such address; --host 0.0.0.0 listens on all it has";
    return error.message();
}

}  // namespace

BoundSockets bind_sockets(asio::io_context& io, const std::string& host, std::uint16_t port, PortUse use) {
    const std::vector<asio::ip::address> addresses = addresses_of(io, host);
    for (int attempt = 1;; ++attempt) {
        try {
            return bind_addresses(io, addresses, port, use);
        } catch (const std::system_error& error) {
            if (port == 0 && error.code().value() == EADDRINUSE && attempt < max_port_attempts) continue;
            throw ListenError("cannot listen on port " + std::to_string(port) + " of " +
                              (host.empty() ? "localhost" : printable(host)) + ": " + explain(error.code(), use));
        }
    }
}

void keep_accepting(tcp::acceptor& acceptor, spdlog::logger& log, const std::function<void(tcp::socket)>& take) {
    if (!acceptor.is_open()) return;
    acceptor.async_accept([&acceptor, &log, take](std::error_code error, tcp::socket socket) {
        if (!acceptor.is_open()) return;
        if (!error) {
            has_memory_for([&] { take(std::move(socket)); });
            return keep_accepting(acceptor, log, take);
        }
        log.warn("cannot accept a connection: {}", error.message());
        auto pause = std::make_shared<asio::steady_timer>(acceptor.get_executor(), accept_retry);
        pause->async_wait([&acceptor, &log, take, pause](std::error_code) { keep_accepting(acceptor, log, take); });
    });
}

bool move_socket(tcp::socket& socket, asio::io_context& io) {
    std::error_code error;
    const tcp protocol = socket.local_endpoint(error).protocol();
    if (error) return false;
    const int handle = socket.release();
    socket = tcp::socket(io);
    socket.assign(protocol, handle, error);
    if (error) ::close(handle);
    return !error;
}

Origin origin_of(asio::ip::address address) {
    constexpr std::ptrdiff_t ipv6_network_bytes = 8;
    if (address.is_v6() && address.to_v6().is_v4_mapped()) {
        address = asio::ip::make_address_v4(asio::ip::v4_mapped, address.to_v6());
    }
    if (address.is_v4()) return {address.to_string(), address.is_loopback()};
    const asio::ip::address_v6::bytes_type bytes = address.to_v6().to_bytes();
    return {std::string(bytes.begin(), bytes.begin() + ipv6_network_bytes), address.is_loopback()};
}

}  // namespace tautline::net
