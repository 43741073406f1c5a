#include "server/net/bind.hpp"

#include <algorithm>

#include <asio/ip/v6_only.hpp>
#include <tautline/printable.hpp>

#include "server/net/listen_error.hpp"

namespace tautline::net {
namespace {

using asio::ip::tcp;
using asio::ip::udp;

// The system picks a port that is free for TCP on one address; it may be taken for UDP, or on another.
constexpr int max_port_attempts = 100;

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

void bind_address(asio::io_context& io, const asio::ip::address& address, BoundSockets& bound) {
    tcp::acceptor acceptor(io);
    open_socket(acceptor, {address, bound.port});
    acceptor.set_option(tcp::acceptor::reuse_address(true));  // A restart need not wait for old connections to fade.
    acceptor.bind({address, bound.port});
    acceptor.listen();
    bound.port = acceptor.local_endpoint().port();

    udp::socket socket(io);
    open_socket(socket, {address, bound.port});
    socket.bind({address, bound.port});
    socket.non_blocking(true);

    bound.acceptors.push_back(std::move(acceptor));
    bound.udp.push_back(std::move(socket));
    bound.loopback_only = bound.loopback_only && address.is_loopback();
}

bool is_absent_address(const std::error_code& error) {
    return error.value() == EADDRNOTAVAIL || error.value() == EAFNOSUPPORT;
}

/// Skips addresses that this machine lacks, such as ::1 in many containers, unless it lacks them all.
BoundSockets bind_addresses(asio::io_context& io, const std::vector<asio::ip::address>& addresses, std::uint16_t port) {
    BoundSockets bound{.port = port};
    for (const asio::ip::address& address : addresses) {
        try {
            bind_address(io, address, bound);
        } catch (const std::system_error& error) {
            const bool none_left = bound.acceptors.empty() && address == addresses.back();
            if (!is_absent_address(error.code()) || none_left) throw;
        }
    }
    return bound;
}

std::string explain(const std::error_code& error) {
    if (error.value() == EADDRINUSE) return "it is in use; stop what holds it, or choose another with --port";
    if (error.value() == EACCES) return "permission denied; choose a port from 1024 up with --port";
    if (is_absent_address(error)) return "this machine has no such address; --host 0.0.0.0 listens on all it has";
    return error.message();
}

}  // namespace

BoundSockets bind_sockets(asio::io_context& io, const std::string& host, std::uint16_t port) {
    const std::vector<asio::ip::address> addresses = addresses_of(io, host);
    for (int attempt = 1;; ++attempt) {
        try {
            return bind_addresses(io, addresses, port);
        } catch (const std::system_error& error) {
            if (port == 0 && error.code().value() == EADDRINUSE && attempt < max_port_attempts) continue;
            throw ListenError("cannot listen on port " + std::to_string(port) + " of " +
                              (host.empty() ? "localhost" : printable(host)) + ": " + explain(error.code()));
        }
    }
}

}  // namespace tautline::net
