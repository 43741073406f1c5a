#include "server/net/sockets/listener.hpp"

#include <algorithm>
#include <atomic>
#include <iterator>
#include <mutex>
#include <thread>
#include <unordered_set>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <spdlog/logger.h>
#include <asio/post.hpp>
#include <tautline/printable.hpp>

#include "common/memory.hpp"
#include "common/security/secrets.hpp"
#include "server/net/lobby/admission_range.hpp"
#include "server/net/sockets/bind.hpp"
#include "server/net/sockets/lane.hpp"
#include "server/net/sockets/udp_reader.hpp"
#include "server/net/web/web_port.hpp"

namespace tautline::net {
namespace {

using asio::ip::tcp;

// Connections beyond the limits that may be held while they are told so. Any more are just closed.
constexpr std::size_t max_turned_away = 64;

constexpr std::chrono::seconds tending_interval{2};

// One thread serves this many at a few percent of a core, and handing work to another costs a waking.
constexpr std::size_t usual_connections_per_lane = 256;

std::vector<std::unique_ptr<Lane>> first_of_lanes(std::size_t threads, Lobby& lobby) {
    if (threads > admission_range::most_network_threads) {
        throw std::invalid_argument(fmt::format("the network can have at most {} threads, not {}",
                                                admission_range::most_network_threads, threads));
    }
    constexpr std::size_t most_by_default = 8;  // More would mostly wait for the lobby's lock.
    std::vector<std::unique_ptr<Lane>> lanes(
        threads > 0 ? threads : std::clamp<std::size_t>(std::thread::hardware_concurrency(), 1, most_by_default));
    lanes.front() = std::make_unique<Lane>(lobby.mutex);
    return lanes;
}

std::optional<TlsContext> tls_of(const ServerOptions& options) {
    if (options.tls_certificate.empty() && options.tls_key.empty()) return std::nullopt;
    return TlsContext::for_server(options.tls_certificate, options.tls_key);
}

/// For the log.
std::string who(const TcpConnection& connection) {
    const Player* player = connection.session().player();
    if (player == nullptr) return connection.peer();
    const v1::Role role = player->person.role();
    return fmt::format("{} ({} {} in {})", connection.peer(),
                       role == v1::ROLE_HOST     ? "host"
                       : role == v1::ROLE_PLAYER ? "player"
                                                 : "spectator",
                       room::quoted_name(player->person.name()), room::quoted_name(player->room->name()));
}

spdlog::level::level_enum level_for(const v1::Close& close, const Session& session) {
    if (close.reason() == v1::Close::MOVED) return spdlog::level::info;
    if (close.reason() == v1::Close::ELSEWHERE) return spdlog::level::debug;
    // A page that is kept out asks again every few seconds.
    const bool is_kept_out = close.reason() == v1::Close::LOCKED || close.reason() == v1::Close::KICKED;
    return is_kept_out && !session.welcomed() ? spdlog::level::debug : spdlog::level::warn;
}

}  // namespace

class Listener::Inside {
public:
    explicit Inside(const ServerOptions& options)
        : tls_(tls_of(options)),
          lobby_(std::make_shared<Lobby>(options.admission)),
          log_(options.log),
          connections_per_lane_(options.network_threads > 0 ? 1 : usual_connections_per_lane),
          lanes_(first_of_lanes(options.network_threads, *lobby_)),
          sockets_(bind_sockets(io_, options.host, options.port)),
          udp_(io_, std::move(sockets_.udp), [this](auto datagrams) { share_out(std::move(datagrams)); }) {
        if (options.web) web_.emplace(io_, options, tls_, *lobby_, [this](Line line) { usher_(std::move(line)); });
        if (!options.data.empty() || options.database) lobby_->storage_trouble.emplace();
    }

    Inside(const Inside&) = delete;
    Inside& operator=(const Inside&) = delete;

    ~Inside() {
        asio::post(io_, [this] { stop(); });
        for (const std::unique_ptr<Lane>& lane : lanes_) {
            if (lane) lane->join();
        }
    }

    void start(SubmitRequest submit_to_manager, OpenMatch open_match) {
        lobby_->submit_to_manager = std::move(submit_to_manager);
        lobby_->open_match = std::move(open_match);
        lobby_->on_news = [this] { await_news(); };
        read_output();
        lobby_->started = Clock::now();
        for (tcp::acceptor& acceptor : sockets_.acceptors) {
            keep_accepting(acceptor, *log_, [this](tcp::socket socket) {
                usher_({std::move(socket), tls_ ? std::optional(TlsChannel::accept(*tls_)) : std::nullopt});
            });
        }
        if (web_) web_->start();
        tend(Clock::now());
        lanes_.front()->start(udp_.sockets());
    }

    void screen_with(std::function<void(Line)> usher) { usher_ = std::move(usher); }

    void admit_soon(Line line) {
        asio::post(io_, [this, held = std::make_shared<Line>(std::move(line))] { admit(std::move(*held)); });
    }

    void visit(std::function<void(Lobby&, Stirred&)> work) {
        asio::post(io_, [this, work = std::move(work)] {
            read_output();
            Stirred stirred;
            std::unique_lock lock(lobby_->mutex);
            work(*lobby_, stirred);
            stirred.answered = lobby_->take_answered();
            lock.unlock();
            flush(stirred);
        });
    }

    void report_storage(const std::string& trouble) {
        asio::post(io_, [this, trouble] {
            const std::scoped_lock lock(lobby_->mutex);
            lobby_->storage_trouble = printable(trouble);
        });
    }

    void serve_file(const std::string& name, WebFile file) {
        if (web_) asio::post(io_, [this, name, file = std::move(file)] { web_->site().add(name, file); });
    }

    template <class Write>
    void write_output(const Write& write) {
        std::unique_lock lock(output_mutex_);
        write(output_);
        if (std::exchange(has_reader_, true)) return;
        lock.unlock();
        while (!has_memory_for([this] { asio::post(io_, [this] { read_output(); }); })) std::this_thread::yield();
    }

    [[nodiscard]] const std::shared_ptr<Lobby>& lobby() const { return lobby_; }
    [[nodiscard]] std::optional<std::uint16_t> web_port() const {
        return web_ ? std::optional(web_->port()) : std::nullopt;
    }
    [[nodiscard]] const BoundSockets& sockets() const { return sockets_; }
    [[nodiscard]] std::size_t client_count() const { return client_count_; }

private:
    [[nodiscard]] std::size_t lane_of(SessionId id) const { return number(id) % lanes_.size(); }

    /// The one with the fewest connections, or a new one if all have enough.
    std::size_t choose_lane() {
        const auto unstarted = std::ranges::find(lanes_, nullptr, &std::unique_ptr<Lane>::get);
        auto chosen = std::ranges::min_element(lanes_.begin(), unstarted, {}, &Lane::load);
        if (unstarted != lanes_.end() && (*chosen)->load() >= connections_per_lane_) {
            try {
                auto lane = std::make_unique<Lane>(lobby_->mutex);
                lane->start(udp_.sockets());
                *(chosen = unstarted) = std::move(lane);
            } catch (const std::runtime_error& error) {
                log_->debug("cannot start another thread for the network: {}", error.what());
            }
        }
        return static_cast<std::size_t>(chosen - lanes_.begin());
    }

    void admit(Line line) {
        std::error_code gone;
        const tcp::endpoint peer = line.socket.remote_endpoint(gone);
        if (gone) return;
        const std::scoped_lock lock(lobby_->mutex);
        const Admission& admission = lobby_->admission();
        if (stopped_ || connections_.size() >= admission.max_clients + admission.max_handshakes + max_turned_away)
            return;
        const std::size_t lane = choose_lane();
        if (!move_socket(line.socket, lanes_[lane]->io())) return;
        SessionId id{unguessable_number()};
        while (lane_of(id) != lane || connections_.contains(id) || lobby_->roster.contains(id))
            id = SessionId{unguessable_number()};

        Session session(id, lobby_, Clock::now(), origin_of(line.client.value_or(peer).address()), line.referral);
        // Or one address could fill the server with connections that are only being refused.
        if (session.close_reason() && connections_.size() >= lobby_->admitted() + max_turned_away) return;
        lanes_[lane]->hand_over(std::move(line), std::move(session),
                                {.joined = [this](const TcpConnection& connection) { joined(connection); },
                                 .ended = [this](TcpConnection& connection) { ended(connection); }});
        connections_.insert(id);
    }

    void joined(const TcpConnection& connection) {
        const Session& session = connection.session();
        client_count_ = lobby_->roster.present();
        log_->info("{} {} ({} connected)", who(connection), session.resumed() ? "resumed" : "joined",
                   client_count_.load());
        if (const std::optional<SessionId> replaced = session.replaced())
            lanes_[lane_of(*replaced)]->flush_soon(*replaced);
    }

    void ended(TcpConnection& connection) {
        const std::scoped_lock lock(lobby_->mutex);
        Session& session = connection.session();
        const std::optional<v1::Close>& close = session.close_reason();
        session.leave(Clock::now());
        client_count_ = lobby_->roster.present();
        if (close && close->reason() != v1::Close::SERVER_STOPPING) {
            log_->log(level_for(*close, session), "{} was disconnected: {}", who(connection), close->message());
        } else if (!close && session.welcomed()) {
            log_->info("{} left ({} connected)", who(connection), client_count_.load());
        }
        connections_.erase(session.id());
    }

    void share_out(std::vector<ArrivedDatagram> datagrams) {
        std::vector<std::vector<ArrivedDatagram>> shares(lanes_.size());
        for (ArrivedDatagram& arrived : datagrams) {
            if (const auto datagram = read_datagram(arrived.bytes))
                shares[lane_of(datagram->session)].push_back(std::move(arrived));
        }
        for (std::size_t i = 0; i < lanes_.size(); ++i) {
            if (lanes_[i] && !shares[i].empty()) lanes_[i]->receive(std::move(shares[i]));
        }
    }

    void read_output() {
        RoomOutput output;
        {
            const std::scoped_lock lock(output_mutex_);
            std::swap(output, output_);
            has_reader_ = false;
        }
        std::unique_lock lock(lobby_->mutex);
        const Stirred stirred = output.deliver(*lobby_);
        lock.unlock();
        flush(stirred);
    }

    void flush(const Stirred& stirred) {
        // The first lane is this thread, so it goes last.
        for (std::size_t i = lanes_.size(); i-- > 0;) {
            if (!lanes_[i]) continue;
            const auto is_there = [&](SessionId id) { return lane_of(id) == i; };
            Stirred own;
            std::ranges::copy_if(stirred.answered, std::back_inserter(own.answered), is_there);
            std::ranges::copy_if(stirred.others, std::back_inserter(own.others), is_there);
            if (!own.answered.empty() || !own.others.empty())
                lanes_[i]->flush(std::move(own.answered), std::move(own.others));
        }
    }

    /// The timer runs only while some room has news, so that idle ones cost nothing. Any lane calls this, locked.
    void await_news() {
        if (stopped_ || awaits_news_) return;
        news_timer_.expires_after(news_interval);
        news_timer_.async_wait([this](std::error_code) { tell_news(); });
        awaits_news_ = true;
    }

    void tell_news() {
        Stirred stirred;
        std::unique_lock lock(lobby_->mutex);
        awaits_news_ = false;
        const Time now = Clock::now();
        for (const auto& [name, room] : lobby_->rooms) {
            if (room->take_news(now)) stirred.add(room->sessions());
        }
        lock.unlock();
        flush(stirred);
    }

    void tend(Time since) {
        tending_timer_.expires_after(tending_interval);
        tending_timer_.async_wait([this, since](std::error_code) {
            const std::scoped_lock lock(lobby_->mutex);
            if (stopped_) return;
            const Time now = Clock::now();
            tend(now);
            lobby_->tend(now, now - since);
            std::ignore = lobby_->take_answered();  // Those that were answered at once have been flushed.
        });
    }

    void stop() {
        read_output();
        for (tcp::acceptor& acceptor : sockets_.acceptors) acceptor.close();
        udp_.close();
        if (web_) web_->close();
        const std::scoped_lock lock(lobby_->mutex);
        stopped_ = true;
        tending_timer_.cancel();
        news_timer_.cancel();
        for (const std::unique_ptr<Lane>& lane : lanes_) {
            if (lane) lane->stop();
        }
    }

    std::optional<TlsContext> tls_;
    std::shared_ptr<Lobby> lobby_;
    std::shared_ptr<spdlog::logger> log_;
    std::size_t connections_per_lane_;  ///< Before another is started.

    /// Null until they are needed. The first also accepts, reads datagrams and hears from the rooms.
    std::vector<std::unique_ptr<Lane>> lanes_;
    asio::io_context& io_ = lanes_.front()->io();
    BoundSockets sockets_;
    UdpReader udp_;
    std::optional<WebPort> web_;
    std::function<void(Line)> usher_ = [this](Line line) { admit(std::move(line)); };
    asio::steady_timer tending_timer_{io_};

    // Under the lobby's lock.
    asio::steady_timer news_timer_{io_};
    bool awaits_news_ = false;
    bool stopped_ = false;
    std::unordered_set<SessionId> connections_;

    std::atomic<std::size_t> client_count_ = 0;
    std::mutex output_mutex_;
    RoomOutput output_;
    bool has_reader_ = false;  ///< One is posted for `output_`.
};

Listener::Listener(const ServerOptions& options) : inside_(std::make_unique<Inside>(options)) {}

Listener::~Listener() = default;

void Listener::start(SubmitRequest submit_to_manager, OpenMatch open_match) {
    inside_->start(std::move(submit_to_manager), std::move(open_match));
}

void Listener::screen_with(std::function<void(Line)> usher) { inside_->screen_with(std::move(usher)); }
void Listener::admit(Line line) { inside_->admit_soon(std::move(line)); }
void Listener::visit(std::function<void(Lobby&, Stirred&)> work) { inside_->visit(std::move(work)); }
const std::shared_ptr<Lobby>& Listener::lobby() const { return inside_->lobby(); }

void Listener::open(std::shared_ptr<ServedRoom> room) {
    inside_->write_output([&](RoomOutput& output) { output.opened.push_back(std::move(room)); });
}

void Listener::close(std::shared_ptr<ServedRoom> room, room::Answer last_answer) {
    inside_->write_output([&](RoomOutput& output) {
        output.answers.push_back(std::move(last_answer));
        output.closed.push_back(std::move(room));
    });
}

void Listener::publish(const std::shared_ptr<ServedRoom>& room, std::vector<room::Answer> answers, RoomUpdate update) {
    inside_->write_output([&](RoomOutput& output) {
        std::ranges::move(answers, std::back_inserter(output.answers));
        if (!update.empty()) output.updates[room].merge(std::move(update));
    });
}

void Listener::deliver(room::Answer answer) {
    inside_->write_output([&](RoomOutput& output) { output.answers.push_back(std::move(answer)); });
}

void Listener::report_storage(const std::string& trouble) { inside_->report_storage(trouble); }
void Listener::serve_file(const std::string& name, WebFile file) { inside_->serve_file(name, std::move(file)); }
Metrics& Listener::metrics() { return lobby()->metrics; }
std::optional<std::uint16_t> Listener::web_port() const { return inside_->web_port(); }
std::uint16_t Listener::port() const { return inside_->sockets().port; }
bool Listener::loopback_only() const { return inside_->sockets().loopback_only; }
std::size_t Listener::client_count() const { return inside_->client_count(); }

}  // namespace tautline::net
