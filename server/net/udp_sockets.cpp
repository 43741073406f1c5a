#include "server/net/udp_sockets.hpp"

#include <utility>

#include <asio/post.hpp>

namespace tautline::net {
namespace {

using asio::ip::udp;

constexpr int datagrams_per_turn = 32;
constexpr int sessions_per_turn = 32;  // After which replies and other sockets get theirs.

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
        const bool takes_bursts = can_write_bursts(socket.native_handle());
        ports_.push_back({std::move(socket), takes_bursts});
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
    for (int served = 0; send_bursts(); ++served) {
        if (served == sessions_per_turn || turns_.empty()) {
            sending_ = false;
            return schedule_turn();
        }
        const SessionId id = turns_.front();
        turns_.pop_front();
        waiting_.erase(id);
        take_from(id);
    }
    ports_[destination_.socket].socket.async_wait(udp::socket::wait_write, [this](std::error_code) { take_turn(); });
}

void UdpSockets::take_from(SessionId id) {
    Session* session = find_session_(id);
    if (session == nullptr || !session->has_datagram()) return;
    destination_ = *session->udp_address();
    for (int taken = 0; taken < datagrams_per_turn && session->has_datagram(); ++taken) {
        const std::string datagram = session->take_datagram();
        if (bursts_.empty() || !bursts_.back().add(datagram)) bursts_.emplace_back().add(datagram);
    }
    if (session->has_datagram()) offer(id);
}

/// False if the socket has no room for them all.
bool UdpSockets::send_bursts() {
    Port& port = ports_[destination_.socket];
    for (; !bursts_.empty(); bursts_.pop_front()) {
        if (!write_burst_to(port.socket.native_handle(), bursts_.front(), destination_, port.takes_bursts)) return false;
    }
    return true;
}

}  // namespace tautline::net
