#include "server/net/listener.hpp"

#include <atomic>
#include <mutex>
#include <thread>
#include <unordered_map>
#include <utility>
#include <vector>

#include <spdlog/logger.h>
#include <asio/post.hpp>

#include "common/secrets.hpp"
#include "server/net/bind.hpp"
#include "server/net/tcp_connection.hpp"
#include "server/net/udp_sockets.hpp"

namespace tautline::net {
namespace {

using asio::ip::tcp;

// Accepting fails at once, over and over, while the process is out of file descriptors.
constexpr std::chrono::milliseconds accept_retry{500};

// Connections beyond the limits that may be held while they are told so. Any more are just closed.
constexpr std::size_t max_turned_away = 64;

Origin origin_of(asio::ip::address address) {
    constexpr std::ptrdiff_t ipv6_network_bytes = 8;
    if (address.is_v6() && address.to_v6().is_v4_mapped()) {
        address = asio::ip::make_address_v4(asio::ip::v4_mapped, address.to_v6());
    }
    if (address.is_v4()) return {address.to_string(), address.is_loopback()};
    const asio::ip::address_v6::bytes_type bytes = address.to_v6().to_bytes();
    return {std::string(bytes.begin(), bytes.begin() + ipv6_network_bytes), address.is_loopback()};
}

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
        : tls_(options.tls),
          lobby_(std::make_shared<Lobby>(options.admission)),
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
        const Admission& admission = lobby_->admission();
        if (connections_.size() >= admission.max_clients + admission.max_handshakes + max_turned_away) return;
        std::error_code gone;
        const tcp::endpoint peer = socket.remote_endpoint(gone);
        if (gone) return;
        SessionId id{unguessable_number()};
        while (connections_.contains(id) || lobby_->roster.contains(id)) id = SessionId{unguessable_number()};

        Session session(id, feed_, submit_, Clock::now(), {.lobby = lobby_, .origin = origin_of(peer.address())});
        // Or one address could fill the server with connections that are only being refused.
        if (session.close_reason() && connections_.size() >= lobby_->admitted() + max_turned_away) return;
        TcpConnection::Hooks hooks{.joined = [this](const TcpConnection& connection) { joined(connection); },
                                   .has_datagram = [this](SessionId sender) { udp_.offer(sender); },
                                   .ended = [this](TcpConnection& connection) { ended(connection); }};
        const auto connection =
            std::make_shared<TcpConnection>(std::move(socket), std::move(session), tls_, std::move(hooks));
        connections_.emplace(id, connection);
        connection->start();
    }

    void joined(const TcpConnection& connection) {
        const Session& session = connection.session();
        client_count_ = lobby_->roster.present();
        log_->info("{} {} ({} connected)", connection.peer(), session.resumed() ? "resumed" : "joined",
                   client_count_.load());
        if (const std::optional<SessionId> replaced = session.replaced()) connections_.at(*replaced)->flush();
    }

    void ended(TcpConnection& connection) {
        Session& session = connection.session();
        const std::optional<v1::Close>& close = session.close_reason();
        session.leave(Clock::now());
        client_count_ = lobby_->roster.present();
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
        for (auto& [player, outcome] : mail.outcomes) {
            const std::optional<SessionId> session = lobby_->roster.deliver(player, std::move(outcome));
            if (session) answered.push_back(connections_.at(*session).get());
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

    std::optional<TlsContext> tls_;
    std::shared_ptr<Lobby> lobby_;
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

void Listener::deliver(SessionId player, room::Outcome outcome) {
    inside_->write_mail([&](Mail& mail) { mail.outcomes.emplace_back(player, std::move(outcome)); });
}

std::uint16_t Listener::port() const { return inside_->sockets().port; }
bool Listener::loopback_only() const { return inside_->sockets().loopback_only; }
std::size_t Listener::client_count() const { return inside_->client_count(); }

}  // namespace tautline::net
