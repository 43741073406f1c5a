#include "client/sdk/src/socket_driver.hpp"

#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <thread>
#include <utility>
#include <vector>

#include <asio/executor_work_guard.hpp>
#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/ip/udp.hpp>
#include <asio/post.hpp>
#include <asio/steady_timer.hpp>
#include <asio/write.hpp>

#include "client/sdk/src/bounded.hpp"
#include "client/sdk/src/burst_reader.hpp"
#include "client/sdk/src/channel_stack.hpp"

namespace tautline {
namespace {

using asio::ip::tcp;
using asio::ip::udp;

constexpr std::size_t read_bytes = 64 * 1024;
constexpr int bursts_per_wake = 64;

// The system waits ever longer between its own tries, so a fresh one finds a restored network sooner.
constexpr std::chrono::seconds redial_timeout{4};

// A group's servers may be behind a firewall, with only a balancer to be reached.
constexpr std::chrono::seconds detour_timeout{1};

// A snapshot's datagrams come in one burst. The system may grant less.
constexpr int udp_receive_buffer_bytes = 8 * 1024 * 1024;

std::optional<TlsContext> tls_of(const ClientOptions& options) {
    if (!options.tls && options.tls_ca.empty()) return std::nullopt;
    return TlsContext::for_client(options.tls_ca);
}

}  // namespace

struct NetworkThread::Inside {
    std::shared_ptr<DecodeCache> decoded = std::make_shared<DecodeCache>();
    asio::io_context io{1};
    std::jthread thread;
    asio::executor_work_guard<asio::io_context::executor_type> work{io.get_executor()};  // Ends before the join.
};

NetworkThread::NetworkThread() : inside_(std::make_shared<Inside>()) {
    inside_->thread = std::jthread([&io = inside_->io] { io.run(); });
}

/// What lasts from one connection to the next.
struct SocketDriver::Line {
    asio::io_context& io;
    Address address;
    std::optional<LinkConditions> simulated_link;
    std::optional<TlsContext> tls;
    std::shared_ptr<SharedSession> shared;
    std::weak_ptr<Sockets> current;  ///< Under the session's lock.
    bool is_loopback = false;        ///< `address` is.
    std::atomic<bool> waking = false;
};

/// One connection, or one try at it. It lives on the network's thread, for as long as a handler holds it. Once it is
/// connected it changes only under the session's lock.
class SocketDriver::Sockets : public std::enable_shared_from_this<Sockets> {
public:
    /// A certificate must be for the line's own address, wherever a detour leads.
    explicit Sockets(std::shared_ptr<Line> line, std::optional<Address> detour = {})
        : line_(std::move(line)),
          detour_(std::move(detour)),
          channels_(line_->simulated_link,
                    line_->tls ? std::optional(TlsChannel::connect(*line_->tls, line_->address.host)) : std::nullopt) {}

    void dial(Duration wait, Duration timeout) {
        line_->current = weak_from_this();
        timer_.expires_after(wait);
        timer_.async_wait([this, self = shared_from_this(), timeout](std::error_code) {
            if (!closed_) resolve(Clock::now() + timeout);
        });
    }

    void wake() {
        drive([](ClientSession&, Time) {});
    }

    /// For any thread that holds the session's lock. Sending from there spares a bot in lock-step a wait for the
    /// network's thread to wake. False if that thread has something to do all the same.
    bool send_at_once(ClientSession& session) {
        if (!session.connected() || line_->simulated_link || !writing_.empty() || !unwritten_.empty()) return false;
        unwritten_ = channels_.take_stream(session);
        const ssize_t sent =
            send(tcp_.native_handle(), unwritten_.data(), unwritten_.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
        unwritten_.erase(0, static_cast<std::size_t>(std::max<ssize_t>(sent, 0)));
        return unwritten_.empty() && !session.has_copies_to_send();
    }

private:
    void resolve(Time deadline) {
        auto found = [this, self = shared_from_this(), deadline](std::error_code error,
                                                                 const tcp::resolver::results_type& results) {
            for (const auto& result : results) {
                // To a server on another machine, loopback is somewhere else.
                if (!detour_ || line_->is_loopback || !result.endpoint().address().is_loopback())
                    endpoints_.push_back(result.endpoint());
            }
            if (error || endpoints_.empty()) return fail_to_connect("the host name was not found");
            try_endpoint(0, deadline);
        };
        const Address address = detour_.value_or(line_->address);
        resolver_.async_resolve(address.host, std::to_string(address.port), tcp::resolver::numeric_service, found);
    }

    /// A name such as localhost has several addresses, and the server may be on any one.
    void try_endpoint(std::size_t index, Time deadline) {
        if (closed_) return;
        timer_.expires_after((deadline - Clock::now()) / static_cast<int>(endpoints_.size() - index));
        timer_.async_wait([this, self = shared_from_this()](std::error_code error) {
            if (!error && dialling_) close_tcp();
        });
        tcp_.async_connect(
            endpoints_[index], [this, self = shared_from_this(), index, deadline](std::error_code error) {
                timer_.cancel();
                if (!error && tcp_.is_open()) return start(endpoints_[index]);
                const bool timed_out = !tcp_.is_open() && (!error || error == asio::error::operation_aborted);
                close_tcp();
                refused_ = refused_ || error == asio::error::connection_refused;
                if (index + 1 < endpoints_.size()) return try_endpoint(index + 1, deadline);
                fail_to_connect(refused_    ? "nothing listens there; start one with `tautline-server serve`"
                                : timed_out ? "no answer in time; check the address, and that no firewall is in the way"
                                            : error.message());
            });
    }

    void fail_to_connect(const std::string& cause) {
        dialling_ = false;
        drive([&](ClientSession& session, Time now) { session.fail_to_connect(cause, now); });
    }

    void start(const tcp::endpoint& server) {
        dialling_ = false;
        std::error_code ignored;  // A dead connection shows at the first read.
        tcp_.set_option(tcp::no_delay(true), ignored);
        if (!detour_) line_->is_loopback = server.address().is_loopback();
        udp_server_ = {server.address(), server.port()};
        drive([](ClientSession& session, Time now) { session.start(now); });
    }

    /// Gives the session an input, and then does whatever it asks for.
    template <class Input>
    void drive(const Input& input) {
        if (closed_) return;
        {
            const std::scoped_lock lock(line_->shared->mutex);
            ClientSession& session = line_->shared->session;
            const Time now = Clock::now();
            input(session, now);
            if (session.connected()) carry(session, now);
            if (session.status().ended) {
                close();
            } else if (!dialling_ && !session.connected()) {
                close();
                const std::optional<Address>& detour = session.itinerary().detour();
                std::make_shared<Sockets>(line_, detour)
                    ->dial(session.redial_wait(), detour ? detour_timeout : redial_timeout);
            }
        }
        line_->shared->changed.notify_all();
    }

    void carry(ClientSession& session, Time now) {
        const ChannelStack::Load load = channels_.exchange(session, writing_.empty(), now);
        for (const std::string& datagram : load.datagrams) send_datagram(datagram);
        unwritten_ += load.stream;
        write();
        read();
        set_timer(std::min(session.deadline(), channels_.deadline()));
    }

    void read() {
        if (!may_read_ || !channels_.can_receive_stream()) return;
        may_read_ = false;
        tcp_.async_read_some(asio::buffer(incoming_),
                             [this, self = shared_from_this()](std::error_code error, std::size_t size) {
                                 drive([&](ClientSession& session, Time now) { take_in(session, error, size, now); });
                             });
    }

    void take_in(ClientSession& session, std::error_code error, std::size_t size, Time now) {
        may_read_ = !error;
        if (!error) return channels_.receive(session, Packet::Kind::stream, {incoming_.data(), size}, now);
        channels_.receive(session, Packet::Kind::stream_end, error == asio::error::eof ? "it hung up" : error.message(),
                          now);
    }

    void write() {
        if (!writing_.empty() || unwritten_.empty()) return;
        writing_.swap(unwritten_);
        // A failure is left for the reading side to report, since the server's reason may be waiting there.
        asio::async_write(tcp_, asio::buffer(writing_),
                          [this, self = shared_from_this()](std::error_code error, std::size_t) {
                              if (!error) drive([this](ClientSession&, Time) { writing_.clear(); });
                          });
    }

    /// Any failure here is a lost datagram to the session.
    void send_datagram(const std::string& datagram) {
        std::error_code error;
        if (!udp_.is_open()) {
            // Left unconnected: a server with several addresses may answer from another than the one dialled.
            udp_.open(udp_server_.protocol(), error);
            if (error) return;
            udp_.non_blocking(true, error);
            udp_.set_option(udp::socket::receive_buffer_size(udp_receive_buffer_bytes), error);
            ask_for_bursts(udp_.native_handle());
            receive_datagrams();
        }
        udp_.send_to(asio::buffer(datagram), udp_server_, 0, error);
    }

    void receive_datagrams() {
        udp_.async_wait(udp::socket::wait_read, [this, self = shared_from_this()](std::error_code) {
            drive([this](ClientSession& session, Time now) {
                const std::function<void(std::string_view)> take = [&](std::string_view datagram) {
                    channels_.receive(session, Packet::Kind::datagram, datagram, now);
                };
                // A burst of several is mostly all that has come, and the next wait ends at once if it is not.
                for (int count = 0; count < bursts_per_wake && read_burst(udp_.native_handle(), take) == 1;) ++count;
            });
            if (!closed_) receive_datagrams();
        });
    }

    /// A timer that fires early does no harm, so it is moved only to bring it forward.
    void set_timer(Time deadline) {
        if (timer_set_ && timer_.expiry() <= deadline) return;
        timer_set_ = true;
        timer_.expires_at(deadline);
        timer_.async_wait([this, self = shared_from_this()](std::error_code error) {
            if (error) return;
            timer_set_ = false;
            drive([](ClientSession& session, Time now) { session.advance(now); });
        });
    }

    void close_tcp() {
        std::error_code ignored;
        tcp_.close(ignored);
    }

    void close() {
        closed_ = true;
        if (writing_.empty() && unwritten_.empty()) {
            const std::string last = channels_.take_last_bytes();
            if (!last.empty()) send(tcp_.native_handle(), last.data(), last.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
        }
        close_tcp();
        std::error_code ignored;
        udp_.close(ignored);
        resolver_.cancel();
        timer_.cancel();
    }

    std::shared_ptr<Line> line_;
    std::optional<Address> detour_;
    ChannelStack channels_;
    tcp::resolver resolver_{line_->io};
    tcp::socket tcp_{line_->io};
    udp::socket udp_{line_->io};
    asio::steady_timer timer_{line_->io};
    std::vector<tcp::endpoint> endpoints_;
    udp::endpoint udp_server_;
    std::array<char, read_bytes> incoming_{};
    std::string writing_;
    std::string unwritten_;  ///< What `send_at_once` left, or a simulated link let out during a write.
    bool refused_ = false;
    bool dialling_ = true;
    bool may_read_ = true;
    bool timer_set_ = false;
    bool closed_ = false;
};

SocketDriver::SocketDriver(const Address& address, const ClientOptions& options, std::shared_ptr<SharedSession> shared)
    : thread_(options.thread ? *options.thread : NetworkThread()),
      line_(new Line{thread_.inside_->io, address, options.simulated_link, tls_of(options), std::move(shared)}) {
    if (options.thread) line_->shared->session.share_decoding(thread_.inside_->decoded);
    asio::post(line_->io,
               [line = line_, sockets = std::make_shared<Sockets>(line_), timeout = bounded(options.timeout)] {
                   const std::scoped_lock lock(line->shared->mutex);
                   sockets->dial({}, timeout);
               });
}

void SocketDriver::wake() {
    {
        const std::scoped_lock lock(line_->shared->mutex);
        const std::shared_ptr<Sockets> sockets = line_->current.lock();
        if (sockets && sockets->send_at_once(line_->shared->session)) return;
    }
    if (line_->waking.exchange(true)) return;
    asio::post(line_->io, [line = line_] {
        line->waking = false;
        if (const std::shared_ptr<Sockets> sockets = line->current.lock()) sockets->wake();
    });
}

}  // namespace tautline
