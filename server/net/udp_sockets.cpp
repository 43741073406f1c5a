#include "server/net/udp_sockets.hpp"

#include <utility>

#include <asio/post.hpp>

#include "server/net/datagram_io.hpp"

namespace tautline::net {
namespace {

using asio::ip::udp;

constexpr int datagrams_per_turn = 32;

// A thousand clients all acknowledge a snapshot while it is still being sent. The system may grant less.
constexpr int receive_buffer_bytes = 4 * 1024 * 1024;

}  // namespace

UdpSockets::UdpSockets(std::vector<udp::socket> sockets, FindSession find_session)
    : find_session_(std::move(find_session)) {
    for (udp::socket& socket : sockets) {
        const asio::ip::address address = socket.local_endpoint().address();
        if (address.is_unspecified()) ask_for_local_addresses(socket.native_handle(), address.is_v6());
        std::error_code ignored;
        socket.set_option(udp::socket::receive_buffer_size(receive_buffer_bytes), ignored);
        ports_.push_back({std::move(socket)});
    }
    for (std::size_t index = 0; index < ports_.size(); ++index) {
        asio::post(ports_[index].socket.get_executor(), [this, index] { receive(index); });
    }
}

void UdpSockets::close() {
    for (Port& port : ports_) port.socket.close();
}

void UdpSockets::receive(std::size_t index) {
    Port& port = ports_[index];
    if (!port.socket.is_open()) return;
    UdpAddress from{index};
    for (int count = 0; count < datagrams_per_turn; ++count) {
        const std::optional<std::string_view> bytes =
            read_datagram_from(port.socket.native_handle(), port.incoming, from);
        if (!bytes)
            return port.socket.async_wait(udp::socket::wait_read, [this, index](std::error_code) { receive(index); });
        answer(*bytes, from);
    }
    asio::post(port.socket.get_executor(), [this, index] { receive(index); });
}

void UdpSockets::answer(std::string_view bytes, const UdpAddress& from) {
    const std::optional<Datagram> datagram = read_datagram(bytes);
    Session* session = datagram ? find_session_(datagram->session) : nullptr;
    if (session == nullptr) return;
    if (const std::optional<std::string> reply = session->receive_datagram(bytes, from)) {
        write_datagram_to(ports_[from.socket].socket.native_handle(), *reply, from);  // If lost, the client asks again.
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
        const UdpAddress& to = *session->udp_address();
        std::string datagram = session->take_datagram();
        if (write_datagram_to(ports_[to.socket].socket.native_handle(), datagram, to)) continue;
        offer(id);
        return send_when_possible(std::move(datagram), to);
    }
    if (has_more()) offer(id);
    sending_ = false;
    schedule_turn();
}

void UdpSockets::send_when_possible(std::string datagram, const UdpAddress& to) {
    udp::socket& socket = ports_[to.socket].socket;
    socket.async_wait(udp::socket::wait_write, [this, &socket, held = std::move(datagram), to](std::error_code) {
        write_datagram_to(socket.native_handle(), held, to);
        take_turn();
    });
}

}  // namespace tautline::net
