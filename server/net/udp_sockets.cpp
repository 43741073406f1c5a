#include "server/net/udp_sockets.hpp"

#include <cstring>
#include <utility>

#include <asio/post.hpp>

namespace tautline::net {
namespace {

using asio::ip::udp;

constexpr int datagrams_per_turn = 32;

udp::endpoint endpoint_of(const UdpAddress& address) {
    udp::endpoint endpoint;
    std::memcpy(endpoint.data(), address.peer.data(), address.peer.size());
    return endpoint;
}

}  // namespace

UdpSockets::UdpSockets(std::vector<udp::socket> sockets, FindSession find_session)
    : find_session_(std::move(find_session)) {
    for (udp::socket& socket : sockets) ports_.push_back({std::move(socket)});
    for (std::size_t index = 0; index < ports_.size(); ++index) receive(index);
}

void UdpSockets::close() {
    for (Port& port : ports_) port.socket.close();
}

void UdpSockets::receive(std::size_t index) {
    Port& port = ports_[index];
    port.socket.async_receive_from(asio::buffer(port.incoming), port.sender,
                                   [this, index, &port](std::error_code error, std::size_t size) {
                                       if (!port.socket.is_open()) return;
                                       if (!error) answer(index, {port.incoming.data(), size});
                                       receive(index);
                                   });
}

void UdpSockets::answer(std::size_t index, std::string_view bytes) {
    const std::optional<Datagram> datagram = read_datagram(bytes);
    Session* session = datagram ? find_session_(datagram->session) : nullptr;
    if (session == nullptr) return;

    Port& port = ports_[index];
    const UdpAddress from{index, {reinterpret_cast<const char*>(port.sender.data()), port.sender.size()}};
    if (const std::optional<std::string> reply = session->receive_datagram(datagram->message, from)) {
        std::error_code lost;  // The client probes again.
        port.socket.send_to(asio::buffer(*reply), port.sender, 0, lost);
    }
}

void UdpSockets::offer(SessionId id) {
    if (waiting_.insert(id).second) turns_.push_back(id);
    schedule_turn();
}

void UdpSockets::schedule_turn() {
    if (sending_ || turns_.empty()) return;
    sending_ = true;
    asio::post(ports_.front().socket.get_executor(), [this] { take_turn(); });
}

void UdpSockets::take_turn() {
    const SessionId id = turns_.front();
    turns_.pop_front();
    waiting_.erase(id);

    Session* session = find_session_(id);
    const auto has_more = [session] { return session != nullptr && session->has_datagram(); };
    for (int sent = 0; sent < datagrams_per_turn && has_more(); ++sent) {
        udp::socket& socket = ports_[session->udp_address()->socket].socket;
        const udp::endpoint to = endpoint_of(*session->udp_address());
        outgoing_ = session->take_datagram();
        std::error_code error;
        socket.send_to(asio::buffer(outgoing_), to, 0, error);
        if (error != asio::error::would_block) continue;  // Any other failure is a loss, which clients expect.

        offer(id);
        socket.async_send_to(asio::buffer(outgoing_), to, [this](std::error_code, std::size_t) { take_turn(); });
        return;
    }
    if (has_more()) offer(id);
    sending_ = false;
    schedule_turn();
}

}  // namespace tautline::net
