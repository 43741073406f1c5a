#include "server/net/listener.hpp"

#include <atomic>
#include <mutex>
#include <thread>
#include <unordered_map>
#include <utility>
#include <vector>

#include <spdlog/logger.h>
#include <asio/post.hpp>

#include "server/net/bind.hpp"
#include "server/net/tcp_connection.hpp"
#include "server/net/udp_sockets.hpp"

namespace tautline::net {
namespace {

using asio::ip::tcp;

// Accepting fails at once, over and over, while the process is out of file descriptors.
constexpr std::chrono::milliseconds accept_retry{500};

// Connections beyond the limit that may be held while they are told so. Any more are just closed.
constexpr std::size_t max_turned_away = 64;

/// What the room has produced since the network last looked.
struct Mail {
    std::vector<std::pair<SessionId, room::Outcome>> outcomes;  ///< Bounded by the sessions' command windows.
    std::shared_ptr<const Snapshot> snapshot;

    [[nodiscard]] bool empty() const { return outcomes.empty() && !snapshot; }
};

}  // namespace

class Listener::Inside {
public:
    Inside(const ListenerOptions& options, Feed feed, SubmitCommand submit, std::shared_ptr<spdlog::logger> log)
        : max_clients_(options.max_clients),
          feed_(std::move(feed)),
          submit_(std::move(submit)),
          log_(std::move(log)),
          sockets_(bind_sockets(io_, options.host, options.port)),
          udp_(std::move(sockets_.udp), [this](SessionId id) { return find_session(id); }) {
        for (tcp::acceptor& acceptor : sockets_.acceptors) accept(acceptor);
        thread_ = std::thread([this] { io_.run(); });
    }

    Inside(const Inside&) = delete;
    Inside& operator=(const Inside&) = delete;

    ~Inside() {
        asio::post(io_, [this] { stop(); });
        thread_.join();
    }

    template <class Write>
    void write_mail(const Write& write) {
        const std::scoped_lock lock(mail_mutex_);
        if (mail_.empty()) asio::post(io_, [this] { read_mail(); });
        write(mail_);
    }

    [[nodiscard]] const BoundSockets& sockets() const { return sockets_; }
    [[nodiscard]] std::size_t client_count() const { return client_count_; }

private:
    Session* find_session(SessionId id) {
        const auto found = connections_.find(id);
        return found != connections_.end() ? &found->second->session() : nullptr;
    }

    void accept(tcp::acceptor& acceptor) {
        if (!acceptor.is_open()) return;
        acceptor.async_accept([this, &acceptor](std::error_code error, tcp::socket socket) {
            if (!acceptor.is_open()) return;
            if (!error) {
                admit(std::move(socket));
                return accept(acceptor);
            }
            log_->warn("cannot accept a connection: {}", error.message());
            auto pause = std::make_shared<asio::steady_timer>(io_, accept_retry);
            pause->async_wait([this, &acceptor, pause](std::error_code) { accept(acceptor); });
        });
    }

    void admit(tcp::socket socket) {
        if (connections_.size() >= max_clients_ + max_turned_away) return;
        SessionId id{unguessable_number()};
        while (connections_.contains(id)) id = SessionId{unguessable_number()};

        Session session(id, feed_, submit_, Clock::now());
        if (connections_.size() >= max_clients_) {
            session.close(v1::Close::SERVER_FULL,
                          "the server is full, with " + std::to_string(max_clients_) + " clients; try again later");
        }
        TcpConnection::Hooks hooks{.joined = [this](const TcpConnection& connection) { joined(connection); },
                                   .has_datagram = [this](SessionId sender) { udp_.offer(sender); },
                                   .ended = [this](const TcpConnection& connection) { ended(connection); }};
        const auto connection =
            std::make_shared<TcpConnection>(std::move(socket), std::move(session), std::move(hooks));
        connections_.emplace(id, connection);
        connection->start();
    }

    void joined(const TcpConnection& connection) {
        log_->info("{} joined ({} connected)", connection.peer(), ++client_count_);
    }

    void ended(const TcpConnection& connection) {
        const Session& session = connection.session();
        const std::optional<v1::Close>& close = session.close_reason();
        if (session.welcomed()) --client_count_;
        if (close && close->reason() != v1::Close::SERVER_STOPPING) {
            log_->warn("{} was disconnected: {}", connection.peer(), close->message());
        } else if (!close && session.welcomed()) {
            log_->info("{} left ({} connected)", connection.peer(), client_count_.load());
        }
        connections_.erase(session.id());
    }

    void read_mail() {
        Mail mail;
        {
            const std::scoped_lock lock(mail_mutex_);
            std::swap(mail, mail_);
        }
        // Every outcome is queued before the feed moves on, so no session meets a structure older than one it sent.
        std::vector<TcpConnection*> answered;
        for (auto& [id, outcome] : mail.outcomes) {
            const auto found = connections_.find(id);
            if (found == connections_.end()) continue;
            found->second->session().deliver(std::move(outcome));
            answered.push_back(found->second.get());
        }
        for (TcpConnection* connection : answered) connection->flush();
        if (!mail.snapshot) return;
        feed_.publish(std::move(mail.snapshot));
        for (const auto& [id, connection] : connections_) connection->flush();
    }

    void stop() {
        for (tcp::acceptor& acceptor : sockets_.acceptors) acceptor.close();
        udp_.close();
        for (const auto& [id, connection] : connections_) {
            connection->session().close(v1::Close::SERVER_STOPPING, "the server stopped");
            connection->flush();
        }
    }

    std::size_t max_clients_;
    Feed feed_;
    SubmitCommand submit_;
    std::shared_ptr<spdlog::logger> log_;
    asio::io_context io_{1};
    BoundSockets sockets_;
    UdpSockets udp_;
    std::unordered_map<SessionId, std::shared_ptr<TcpConnection>> connections_;
    std::atomic<std::size_t> client_count_ = 0;
    std::mutex mail_mutex_;
    Mail mail_;
    std::thread thread_;
};

Listener::Listener(const ListenerOptions& options, Feed feed, SubmitCommand submit, std::shared_ptr<spdlog::logger> log)
    : inside_(std::make_unique<Inside>(options, std::move(feed), std::move(submit), std::move(log))) {}

Listener::~Listener() = default;

void Listener::publish(std::shared_ptr<const Snapshot> snapshot) {
    inside_->write_mail([&](Mail& mail) { mail.snapshot = std::move(snapshot); });
}

void Listener::deliver(SessionId session, room::Outcome outcome) {
    inside_->write_mail([&](Mail& mail) { mail.outcomes.emplace_back(session, std::move(outcome)); });
}

std::uint16_t Listener::port() const { return inside_->sockets().port; }
bool Listener::loopback_only() const { return inside_->sockets().loopback_only; }
std::size_t Listener::client_count() const { return inside_->client_count(); }

}  // namespace tautline::net
