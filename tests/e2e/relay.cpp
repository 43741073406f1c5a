#include "tests/e2e/relay.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <thread>

#include <asio/write.hpp>

#include "server/net/bind.hpp"

namespace tautline::testing {

using asio::ip::tcp;
using asio::ip::udp;
using Buffer = std::array<char, 65'536>;

struct Relay::Inside {
    explicit Inside(std::uint16_t server_port) : server(asio::ip::address_v4::loopback(), server_port) {
        front.acceptors[0].async_accept(to_client, [this](std::error_code error) {
            if (error) return;
            to_server.connect({server.address(), server.port()});
            pump(to_client, to_server, upward);
            pump(to_server, to_client, downward);
        });
        front.udp[0].set_option(udp::socket::receive_buffer_size(1 << 22));
        forward_datagrams();
        thread = std::jthread([this] { io.run(); });
    }

    void pump(tcp::socket& from, tcp::socket& to, Buffer& buffer) {
        from.async_read_some(asio::buffer(buffer), [&, this](std::error_code error, std::size_t size) {
            if (error) return to.close();
            asio::async_write(to, asio::buffer(buffer, size), [&, this](std::error_code failure, std::size_t) {
                if (!failure) pump(from, to, buffer);
            });
        });
    }

    void forward_datagrams() {
        udp::socket& socket = front.udp[0];
        socket.async_receive_from(asio::buffer(datagram), sender, [&, this](std::error_code error, std::size_t size) {
            if (error) return;
            longest = std::max<std::size_t>(longest, size);
            if (sender != server) client = sender;
            const int nth = lose_every;
            if (nth == 0 || ++count % nth != 0) {
                socket.send_to(asio::buffer(datagram, size), sender == server ? client : server, 0, error);
            }
            forward_datagrams();
        });
    }

    asio::io_context io;
    net::BoundSockets front = net::bind_sockets(io, "127.0.0.1", 0);
    tcp::socket to_client{io};
    tcp::socket to_server{io};
    udp::endpoint server;
    udp::endpoint client;
    udp::endpoint sender;
    Buffer upward{};
    Buffer downward{};
    Buffer datagram{};
    int count = 0;
    std::atomic<int> lose_every = 0;
    std::atomic<std::size_t> longest = 0;
    std::jthread thread;
};

Relay::Relay(std::uint16_t server_port) : inside_(std::make_unique<Inside>(server_port)) {}
Relay::~Relay() { inside_->io.stop(); }

std::string Relay::address() const { return "127.0.0.1:" + std::to_string(inside_->front.port); }
void Relay::lose_every(int nth_datagram) { inside_->lose_every = nth_datagram; }
std::size_t Relay::longest_datagram() const { return inside_->longest; }

}  // namespace tautline::testing
