#include "server/net/sockets/lane.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <asio/dispatch.hpp>
#include <asio/post.hpp>

#include "common/memory.hpp"

namespace tautline::net {
namespace {

constexpr std::size_t sessions_per_turn = 16;  // After which replies and other sockets get theirs.
constexpr std::size_t max_waiting_datagrams = 16'384;

void drop_repeats(std::vector<SessionId>& ids) {
    if (!std::ranges::is_sorted(ids)) std::ranges::sort(ids);
    ids.erase(std::ranges::unique(ids).begin(), ids.end());
}

}  // namespace

void Lane::start(const std::vector<int>& udp_sockets) {
    udp_.emplace(io_, udp_sockets, [this] {
        for (const auto& [id, connection] : connections_) {
            if (connection->session().has_datagram()) give_turn(id);
        }
    });
    thread_ = std::thread([this] {
        while (!has_memory_for([this] { io_.run(); })) continue;  // Only that handler's work is lost.
    });
}

void Lane::hand_over(Line line, Session session, TcpConnection::Hooks hooks) {
    const SessionId id = session.id();
    hooks.flush = [this, id] { serve({&id, 1}); };
    hooks.ended = [this, id, ended = std::move(hooks.ended)](TcpConnection& connection) {
        ended(connection);
        connections_.erase(id);
        --load_;
    };
    auto connection =
        std::make_shared<TcpConnection>(std::move(line), std::move(session), lobby_mutex_, std::move(hooks));
    asio::post(io_, [this, id, connection = std::move(connection)] {
        connections_[id] = connection;
        connection->start();
    });
    ++load_;
}

TcpConnection* Lane::find(SessionId id) const {
    const auto found = connections_.find(id);
    return found != connections_.end() ? found->second.get() : nullptr;
}

void Lane::flush(std::vector<SessionId> urgent, std::vector<SessionId> rest) {
    asio::dispatch(io_, [this, urgent = std::move(urgent), rest = std::move(rest)] {
        for (std::span left(urgent); !left.empty();) left = left.subspan(serve(left));
        give_turns(rest);
    });
}

void Lane::flush_soon(SessionId id) {
    asio::post(io_, [this, id] { give_turn(id); });
}

void Lane::give_turns(std::span<const SessionId> ids) {
    later_turns_.insert(later_turns_.end(), ids.begin(), ids.end());
    if (later_turns_.size() > 2 * connections_.size()) drop_repeats(later_turns_);
    schedule_turns();
}

void Lane::schedule_turns() {
    if (has_turns_scheduled_ || (next_turn_ == turns_.size() && later_turns_.empty())) return;
    asio::post(io_, [this] { take_turns(); });
    has_turns_scheduled_ = true;
}

void Lane::take_turns() {
    has_turns_scheduled_ = false;
    if (next_turn_ == turns_.size()) {
        drop_repeats(later_turns_);
        turns_ = std::exchange(later_turns_, {});
        next_turn_ = 0;
    }
    next_turn_ += serve(std::span(turns_).subspan(next_turn_));
    schedule_turns();
}

std::size_t Lane::serve(std::span<const SessionId> ids) {
    // Each session's memory has gone cold since its last turn, so all are fetched side by side, and before the lock.
    std::array<std::shared_ptr<TcpConnection>, sessions_per_turn> found;
    const std::size_t wanted = std::min(ids.size(), found.size());
    for (std::size_t i = 0; i < wanted; ++i) {
        const auto known = connections_.find(ids[i]);
        if (known == connections_.end()) continue;
        known->second->prefetch();
        found[i] = known->second;
    }

    std::size_t count = 0;
    {
        const std::scoped_lock lock(lobby_mutex_);
        // While UDP is blocked, TCP's turns go on.
        for (; count < wanted && (udp_->is_blocked() || !udp_->is_full()); ++count) {
            if (!found[count]) continue;
            found[count]->gather();
            if (!udp_->is_blocked()) udp_->take_from(found[count]->session());
        }
    }
    udp_->seal();
    const std::span served = std::span(found).first(count);
    for (const std::shared_ptr<TcpConnection>& connection : served) {
        if (connection) connection->send();
    }
    udp_->write();
    for (const std::shared_ptr<TcpConnection>& connection : served) {
        if (connection && !udp_->is_blocked() && connection->session().has_datagram())
            give_turn(connection->session().id());
    }
    return count;
}

void Lane::receive(std::vector<ArrivedDatagram> datagrams) {
    if (waiting_datagrams_ > max_waiting_datagrams) return;
    waiting_datagrams_ += datagrams.size();
    asio::dispatch(io_, [this, datagrams = std::move(datagrams)] {
        waiting_datagrams_ -= datagrams.size();
        for (const auto& [bytes, from] : datagrams) {
            const std::optional<Datagram> datagram = read_datagram(bytes);
            TcpConnection* connection = datagram ? find(datagram->session) : nullptr;
            if (connection == nullptr) continue;
            const std::scoped_lock lock(lobby_mutex_);
            if (const auto reply = connection->session().receive_datagram(bytes, from)) udp_->add(*reply, from);
        }
        udp_->write();
    });
}

void Lane::stop() {
    asio::post(io_, [this] {
        udp_->close();
        work_.reset();
        for (const auto& [id, connection] : connections_) {
            connection->close(v1::Close::SERVER_STOPPING, "the server stopped");
            give_turn(id);
        }
    });
}

void Lane::join() {
    if (thread_.joinable()) thread_.join();
}

}  // namespace tautline::net
