#include "server/net/sockets/lane.hpp"

#include <array>
#include <span>
#include <utility>

#include <asio/dispatch.hpp>
#include <asio/post.hpp>

#include "common/memory.hpp"

namespace tautline::net {
namespace {

constexpr std::size_t sessions_per_turn = 32;  // After which replies and other sockets get theirs.
constexpr std::size_t max_waiting_datagrams = 16'384;

}  // namespace

void Lane::start(const std::vector<int>& udp_sockets) {
    udp_.emplace(io_, udp_sockets, [this] {
        for (auto& [id, carried] : connections_) {
            if (carried.connection->session().has_datagram()) give_turn(id);
        }
    });
    thread_ = std::thread([this] {
        while (!has_memory_for([this] { io_.run(); })) continue;  // Only that handler's work is lost.
    });
}

bool Lane::adopt(asio::ip::tcp::socket& socket, const asio::ip::tcp& protocol) {
    const int handle = socket.release();
    socket = asio::ip::tcp::socket(io_);
    std::error_code error;
    socket.assign(protocol, handle, error);
    if (error) ::close(handle);
    return !error;
}

void Lane::hand_over(Line line, Session session, TcpConnection::Hooks hooks) {
    const SessionId id = session.id();
    hooks.has_datagram = [this, id] { give_turn(id); };
    hooks.ended = [this, id, ended = std::move(hooks.ended)](TcpConnection& connection) {
        ended(connection);
        connections_.erase(id);
        --load_;
    };
    auto connection =
        std::make_shared<TcpConnection>(std::move(line), std::move(session), lobby_mutex_, std::move(hooks));
    asio::post(io_, [this, id, connection = std::move(connection)] {
        connections_[id].connection = connection;
        connection->start();
    });
    ++load_;
}

Lane::Carried* Lane::find(SessionId id) {
    const auto found = connections_.find(id);
    return found != connections_.end() ? &found->second : nullptr;
}

void Lane::flush(std::vector<SessionId> urgent, std::vector<SessionId> rest) {
    asio::dispatch(io_, [this, urgent = std::move(urgent), rest = std::move(rest)] {
        for (const SessionId id : urgent) {
            if (const Carried* carried = find(id)) std::shared_ptr(carried->connection)->flush();
        }
        for (const SessionId id : rest) give_turn(id);
    });
}

void Lane::flush_soon(SessionId id) {
    asio::post(io_, [this, id] { give_turn(id); });
}

void Lane::give_turn(SessionId id) {
    Carried* carried = find(id);
    if (carried != nullptr && !carried->awaits_turn) {
        turns_.push_back(id);
        carried->awaits_turn = true;
    }
    schedule_turns();
}

void Lane::schedule_turns() {
    if (has_turns_scheduled_ || turns_.empty()) return;
    asio::post(io_, [this] { take_turns(); });
    has_turns_scheduled_ = true;
}

void Lane::take_turns() {
    has_turns_scheduled_ = false;
    std::array<std::shared_ptr<TcpConnection>, sessions_per_turn> served;
    std::size_t count = 0;
    {
        const std::scoped_lock lock(lobby_mutex_);
        // While UDP is blocked, TCP's turns go on.
        for (; !turns_.empty() && count < served.size() && (udp_->is_blocked() || !udp_->is_full());
             turns_.pop_front()) {
            Carried* carried = find(turns_.front());
            if (carried == nullptr) continue;
            carried->awaits_turn = false;
            TcpConnection& connection = *(served[count++] = carried->connection);
            connection.gather();
            if (!udp_->is_blocked()) udp_->take_from(connection.session());
        }
    }
    for (const std::shared_ptr<TcpConnection>& connection : std::span(served).first(count)) connection->send();
    udp_->write();
    for (const std::shared_ptr<TcpConnection>& connection : std::span(served).first(count)) {
        if (!udp_->is_blocked() && connection->session().has_datagram()) give_turn(connection->session().id());
    }
    schedule_turns();
}

void Lane::receive(std::vector<ArrivedDatagram> datagrams) {
    if (waiting_datagrams_ > max_waiting_datagrams) return;
    waiting_datagrams_ += datagrams.size();
    asio::dispatch(io_, [this, datagrams = std::move(datagrams)] {
        waiting_datagrams_ -= datagrams.size();
        for (const auto& [bytes, from] : datagrams) {
            const std::optional<Datagram> datagram = read_datagram(bytes);
            const Carried* carried = datagram ? find(datagram->session) : nullptr;
            if (carried == nullptr) continue;
            const std::scoped_lock lock(lobby_mutex_);
            if (const auto reply = carried->connection->session().receive_datagram(bytes, from))
                udp_->add(*reply, from);
        }
        udp_->write();
    });
}

void Lane::stop() {
    asio::post(io_, [this] {
        udp_->close();
        work_.reset();
        for (const auto& [id, carried] : connections_) {
            carried.connection->close(v1::Close::SERVER_STOPPING, "the server stopped");
            give_turn(id);
        }
    });
}

void Lane::join() {
    if (thread_.joinable()) thread_.join();
}

}  // namespace tautline::net
