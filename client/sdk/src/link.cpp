#include "client/sdk/src/link.hpp"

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

#include "common/limits.hpp"
#include "common/protocol_error.hpp"

namespace tautline {
namespace {

using asio::ip::tcp;
using asio::ip::udp;

constexpr std::size_t read_bytes = 64 * 1024;
constexpr int datagrams_per_wake = 64;

// A snapshot's datagrams come in one burst. The system may grant less.
constexpr int udp_receive_buffer_bytes = 8 * 1024 * 1024;

}  // namespace

struct NetworkThread::Inside {
    asio::io_context io{1};
    std::jthread thread;
    asio::executor_work_guard<asio::io_context::executor_type> work{io.get_executor()};  // Ends before the join.
};

NetworkThread::NetworkThread() : inside_(std::make_shared<Inside>()) {
    inside_->thread = std::jthread([&io = inside_->io] { io.run(); });
}

/// Lives on the network's thread, for as long as a handler or the Link holds it.
class Link::Sockets : public std::enable_shared_from_this<Sockets> {
public:
    Sockets(asio::io_context& io, Address address, std::shared_ptr<SharedSession> shared)
        : io_(io), address_(std::move(address)), shared_(std::move(shared)) {}

    void connect(Time deadline) {
        auto found = [this, self = shared_from_this(), deadline](std::error_code error,
                                                                 const tcp::resolver::results_type& results) {
            if (error) return fail_to_connect("the host name was not found");
            endpoints_.assign(results.begin(), results.end());
            try_endpoint(0, deadline);
        };
        resolver_.async_resolve(address_.host, std::to_string(address_.port), tcp::resolver::numeric_service, found);
    }

    void wake() {
        if (waking_.exchange(true)) return;
        asio::post(io_, [this, self = shared_from_this()] {
            waking_ = false;
            drive([](ClientSession&, Time) {});
        });
    }

private:
    /// A name such as localhost has several addresses, and the server may be on any one.
    void try_endpoint(std::size_t index, Time deadline) {
        if (closed_) return;
        if (index + 1 < endpoints_.size()) {
            timer_.expires_after((deadline - Clock::now()) / static_cast<int>(endpoints_.size() - index));
            timer_.async_wait([this, self = shared_from_this()](std::error_code error) {
                if (!error && !connected_) close_tcp();
            });
        }
        tcp_.async_connect(
            endpoints_[index], [this, self = shared_from_this(), index, deadline](std::error_code error) {
                timer_.cancel();
                if (!error && tcp_.is_open()) return start(endpoints_[index]);
                close_tcp();
                refused_ = refused_ || error == asio::error::connection_refused;
                if (index + 1 < endpoints_.size()) return try_endpoint(index + 1, deadline);
                fail_to_connect(refused_ ? "nothing listens there; start one with `tautline-server serve`"
                                         : error.message());
            });
    }

    void fail_to_connect(const std::string& cause) {
        drive([&](ClientSession& session, Time) {
            session.end(ErrorCode::cannot_connect, "cannot connect to " + address_.text() + ": " + cause);
        });
    }

    void start(const tcp::endpoint& server) {
        connected_ = true;
        std::error_code ignored;  // A dead connection shows at the first read.
        tcp_.set_option(tcp::no_delay(true), ignored);
        udp_server_ = {server.address(), server.port()};
        read();
        drive([](ClientSession& session, Time now) { session.start(now); });
    }

    /// Gives the session an input, and then does whatever it asks for.
    template <class Input>
    void drive(const Input& input) {
        if (closed_) return;
        {
            const std::scoped_lock lock(shared_->mutex);
            ClientSession& session = shared_->session;
            input(session, Clock::now());
            if (session.status().ended) {
                close();
            } else if (connected_) {
                write(session);
                send_datagram(session);
                set_timer(session.deadline());
            }
        }
        shared_->changed.notify_all();
    }

    void read() {
        tcp_.async_read_some(asio::buffer(incoming_),
                             [this, self = shared_from_this()](std::error_code error, std::size_t size) {
                                 drive([&](ClientSession& session, Time now) { take_in(session, error, size, now); });
                                 if (!closed_) read();
                             });
    }

    void take_in(ClientSession& session, std::error_code error, std::size_t size, Time now) {
        if (error) return session.end_as_lost(error == asio::error::eof ? "it hung up" : error.message());
        frames_.feed({incoming_.data(), size});
        try {
            while (const std::optional<std::string_view> message = frames_.next()) session.receive(*message, now);
        } catch (const ProtocolError& fault) {
            session.end_as_garbled(fault.what());
        }
    }

    void write(ClientSession& session) {
        if (!outgoing_.empty()) return;
        while (const std::optional<std::string> message = session.take_outgoing()) append_frame(outgoing_, *message);
        if (outgoing_.empty()) return;
        // A failure is left for the reading side to report, since the server's reason may be waiting there.
        asio::async_write(tcp_, asio::buffer(outgoing_),
                          [this, self = shared_from_this()](std::error_code error, std::size_t) {
                              if (!error) drive([this](ClientSession&, Time) { outgoing_.clear(); });
                          });
    }

    /// Any failure here is a lost datagram to the session.
    void send_datagram(ClientSession& session) {
        const std::optional<std::string> datagram = session.take_datagram();
        if (!datagram) return;
        std::error_code error;
        if (!udp_.is_open()) {
            // Left unconnected: a server with several addresses may answer from another than the one dialled.
            udp_.open(udp_server_.protocol(), error);
            if (error) return;
            udp_.non_blocking(true, error);
            udp_.set_option(udp::socket::receive_buffer_size(udp_receive_buffer_bytes), error);
            receive_datagrams();
        }
        udp_.send_to(asio::buffer(*datagram), udp_server_, 0, error);
    }

    void receive_datagrams() {
        auto received = [this, self = shared_from_this()](std::error_code error, std::size_t size) {
            drive([&](ClientSession& session, Time now) {
                for (int count = 1; !error; ++count) {
                    session.receive_datagram({datagram_.data(), size}, now);
                    if (count == datagrams_per_wake) break;
                    size = udp_.receive(asio::buffer(datagram_), 0, error);
                }
            });
            if (!closed_) receive_datagrams();
        };
        udp_.async_receive(asio::buffer(datagram_), received);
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
        close_tcp();
        std::error_code ignored;
        udp_.close(ignored);
        resolver_.cancel();
        timer_.cancel();
    }

    asio::io_context& io_;
    Address address_;
    std::shared_ptr<SharedSession> shared_;
    tcp::resolver resolver_{io_};
    tcp::socket tcp_{io_};
    udp::socket udp_{io_};
    asio::steady_timer timer_{io_};
    std::vector<tcp::endpoint> endpoints_;
    udp::endpoint udp_server_;
    FrameReader frames_{limits::max_server_message_bytes};
    std::array<char, read_bytes> incoming_{};
    std::array<char, limits::max_datagram_bytes + 1> datagram_{};  ///< The spare byte shows up one too long.
    std::string outgoing_;                                         ///< Being written, unless empty.
    std::atomic<bool> waking_ = false;
    bool refused_ = false;
    bool connected_ = false;
    bool timer_set_ = false;
    bool closed_ = false;
};

Link::Link(NetworkThread thread, const Address& address, Duration timeout, std::shared_ptr<SharedSession> shared)
    : thread_(std::move(thread)), sockets_(std::make_shared<Sockets>(thread_.inside_->io, address, std::move(shared))) {
    asio::post(thread_.inside_->io,
               [sockets = sockets_, deadline = Clock::now() + timeout] { sockets->connect(deadline); });
}

void Link::wake() { sockets_->wake(); }

}  // namespace tautline
