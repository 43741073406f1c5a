#include "server/net/sockets/udp_sockets.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cassert>
#include <utility>

#include <asio/post.hpp>

#include "server/net/sockets/listen_error.hpp"

namespace tautline::net {
namespace {

using asio::ip::udp;

constexpr int datagrams_per_turn = 32;
constexpr int sessions_per_turn = 32;  // After which replies and other sockets get theirs.

// A thousand clients all acknowledge a snapshot while it is still being sent. The system may grant less.
constexpr int receive_buffer_bytes = 4 * 1024 * 1024;

// Nothing that comes by UDP is urgent to within this, and waking costs more than reading does.
constexpr std::chrono::milliseconds rest_after_reading{16};

/// Lends Asio the socket until it is ready.
template <class Handler>
void wait_on(int socket, asio::posix::stream_descriptor& waiter, asio::posix::descriptor_base::wait_type kind,
             Handler handler) {
    waiter.assign(socket);
    waiter.async_wait(kind, [&waiter, handler](std::error_code) {
        if (!waiter.is_open()) return;
        waiter.release();
        handler();
    });
}

}  // namespace

UdpSockets::Port::Port(udp::socket socket)
    : reader(socket.get_executor()), writer(socket.get_executor()), rest(socket.get_executor()) {
    const asio::ip::address address = socket.local_endpoint().address();
    if (address.is_unspecified()) ask_for_local_addresses(socket.native_handle(), address.is_v6());
    std::error_code ignored;
    socket.set_option(udp::socket::receive_buffer_size(receive_buffer_bytes), ignored);
    takes_bursts = can_write_bursts(socket.native_handle());
    writing = fcntl(socket.native_handle(), F_DUPFD_CLOEXEC, 0);
    if (writing < 0) throw ListenError("cannot listen for UDP: " + std::generic_category().message(errno));
    reading = socket.release();
}

void UdpSockets::Port::close() {
    if (reading < 0) return;
    reader.release();
    writer.release();
    ::close(std::exchange(reading, -1));
    ::close(std::exchange(writing, -1));
}

UdpSockets::UdpSockets(std::vector<udp::socket> sockets, FindSession find_session)
    : find_session_(std::move(find_session)) {
    for (udp::socket& socket : sockets) {
        const std::size_t index = ports_.size();
        asio::post(ports_.emplace_back(std::move(socket)).rest.get_executor(), [this, index] { receive(index); });
    }
}

void UdpSockets::close() {
    for (Port& port : ports_) port.close();
}

void UdpSockets::receive(std::size_t index) {
    Port& port = ports_[index];
    if (port.reading < 0) return;
    const auto again = [this, index](auto&&...) { receive(index); };
    UdpAddress from{index};
    int count = 0;
    for (; count < datagrams_per_turn; ++count) {
        const std::optional<std::string_view> bytes = read_datagram_from(port.reading, incoming_, from);
        if (!bytes) break;
        answer(*bytes, from);
    }
    if (count == 0) return wait_on(port.reading, port.reader, asio::posix::descriptor_base::wait_read, again);
    if (count == datagrams_per_turn) return asio::post(port.rest.get_executor(), [again] { again(); });
    port.rest.expires_after(rest_after_reading);
    port.rest.async_wait(again);
}

void UdpSockets::answer(std::string_view bytes, const UdpAddress& from) {
    const std::optional<Datagram> datagram = read_datagram(bytes);
    Session* session = datagram ? find_session_(datagram->session) : nullptr;
    if (session == nullptr) return;
    if (const std::optional<std::string> reply = session->receive_datagram(bytes, from)) {
        write_datagram_to(ports_[from.socket].writing, *reply, from);  // If lost, the client asks again.
    }
}

void UdpSockets::offer(SessionId id) {
    if (waiting_.insert(id).second) turns_.push_back(id);
    schedule_turn();
}

void UdpSockets::schedule_turn() {
    if (sending_ || turns_.empty()) return;
    sending_ = true;
    asio::post(ports_.front().rest.get_executor(), [this] { take_turn(); });
}

void UdpSockets::take_turn() {
    assert(sending_ && turns_.size() == waiting_.size());
    for (int served = 0;; ++served) {
        Port& port = ports_[destination_.socket];
        if (!write_burst_to(port.writing, burst_, destination_, port.takes_bursts)) {
            return wait_on(port.writing, port.writer, asio::posix::descriptor_base::wait_write,
                           [this] { take_turn(); });
        }
        if (served == sessions_per_turn || turns_.empty()) {
            sending_ = false;
            return schedule_turn();
        }
        const SessionId id = turns_.front();
        turns_.pop_front();
        waiting_.erase(id);
        take_from(id);
    }
}

void UdpSockets::take_from(SessionId id) try {
    assert(burst_.sizes.empty());  // A burst has one destination.
    Session* session = find_session_(id);
    if (session == nullptr || !session->has_datagram()) return;
    destination_ = *session->udp_address();
    for (int taken = 0; taken < datagrams_per_turn && session->has_datagram(); ++taken) {
        const std::size_t start = burst_.bytes.size();
        session->take_datagram_onto(burst_.bytes);
        burst_.sizes.push_back(burst_.bytes.size() - start);
    }
    if (session->has_datagram()) offer(id);
} catch (const std::bad_alloc&) {
    burst_ = {};  // As if it were lost on the way.
}

}  // namespace tautline::net
