#include "tests/e2e/relay.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <thread>

#include <asio/post.hpp>
#include <asio/write.hpp>

#include "server/net/sockets/bind.hpp"

namespace tautline::testing {

using asio::ip::tcp;
using asio::ip::udp;
using Buffer = std::array<char, 65'536>;

struct RelayedConnection {
    explicit RelayedConnection(tcp::socket client)
        : to_client(std::move(client)), to_server(to_client.get_executor()) {}

    tcp::socket to_client;
    tcp::socket to_server;
    Buffer upward{};
    Buffer downward{};
};

namespace {

void pump(const std::shared_ptr<RelayedConnection>& connection, tcp::socket& from, tcp::socket& to, Buffer& buffer) {
    from.async_read_some(asio::buffer(buffer), [&, connection](std::error_code error, std::size_t size) {
        if (error) return to.close();
        asio::async_write(to, asio::buffer(buffer, size), [&, connection](std::error_code failure, std::size_t) {
            if (!failure) pump(connection, from, to, buffer);
        });
    });
}

}  // namespace

struct Relay::Inside {
    explicit Inside(udp::endpoint server_endpoint) : server(std::move(server_endpoint)) {
        accept();
        front.udp[0].set_option(udp::socket::receive_buffer_size(1 << 22));
        forward_datagrams();
        thread = std::jthread([this] { io.run(); });
    }

    void accept() {
        front.acceptors[0].async_accept([this](std::error_code error, tcp::socket socket) {
            if (error) return;
            latest = std::make_shared<RelayedConnection>(std::move(socket));
            latest->to_server.connect({server.address(), server.port()});
            pump(latest, latest->to_client, latest->to_server, latest->upward);
            pump(latest, latest->to_server, latest->to_client, latest->downward);
            accept();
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
    std::shared_ptr<RelayedConnection> latest;
    udp::endpoint server;
    udp::endpoint client;
    udp::endpoint sender;
    Buffer datagram{};
    int count = 0;
    std::atomic<int> lose_every = 0;
    std::atomic<std::size_t> longest = 0;
    std::jthread thread;
};

Relay::Relay(std::uint16_t server_port, const std::string& server_address)
    : inside_(std::make_unique<Inside>(udp::endpoint(asio::ip::make_address(server_address), server_port))) {}
Relay::~Relay() { inside_->io.stop(); }

std::string Relay::address() const { return "127.0.0.1:" + std::to_string(inside_->front.port); }
void Relay::lose_every(int nth_datagram) { inside_->lose_every = nth_datagram; }
void Relay::cut_tcp() {
    asio::post(inside_->io, [this] { inside_->latest->to_client.close(); });
}

std::size_t Relay::longest_datagram() const { return inside_->longest; }

}  // namespace tautline::testing
