#include "server/net/sockets/tcp_connection.hpp"

#include <netinet/tcp.h>
#include <sys/socket.h>

#include <cassert>
#include <sstream>
#include <utility>

#include <asio/write.hpp>

#include "common/memory.hpp"
#include "common/protocol/protocol_error.hpp"

namespace tautline::net {
namespace {

constexpr std::size_t write_bytes = 64 * 1024;  // A write ends with the message that passes this.

// What the system may hold unsent. More would be a backlog of stale snapshots for a slow reader.
constexpr int max_unsent_bytes = 16 * 1024;

}  // namespace

void keep_latency_low(asio::ip::tcp::socket& socket) {
    std::error_code ignored;
    socket.set_option(asio::ip::tcp::no_delay(true), ignored);
    setsockopt(socket.native_handle(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &max_unsent_bytes, sizeof max_unsent_bytes);
}

void close_tls_now(asio::ip::tcp::socket& socket, TlsChannel& tls) {
    const std::string bytes = tls.close();
    if (!bytes.empty()) ::send(socket.native_handle(), bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
}

TcpConnection::TcpConnection(Line line, Session session, std::mutex& lobby_mutex, Hooks hooks)
    : socket_(std::move(line.socket)),
      heard_(line.web_socket != nullptr || line.client || !line.unread.empty()),
      web_socket_(std::move(line.web_socket)),
      tls_(std::move(line.tls)),
      session_(std::move(session)),
      lobby_mutex_(lobby_mutex),
      timer_(socket_.get_executor()),
      hooks_(std::move(hooks)),
      unread_(std::move(line.unread)),
      frames_(session_.max_message_bytes()) {
    std::error_code ignored;  // The client has gone already, which the first read reports.
    peer_ = (std::ostringstream() << line.client.value_or(socket_.remote_endpoint(ignored))).str();
    keep_latency_low(socket_);
}

void TcpConnection::start() {
    watch_deadline();
    if (!unread_.empty() && !has_memory_for([this] { take_in(std::exchange(unread_, {})); })) return end();
    read();
    flush();
}

void TcpConnection::read() {
    socket_.async_read_some(asio::buffer(incoming_),
                            [this, self = shared_from_this()](std::error_code error, std::size_t size) {
                                if (error || !socket_.is_open()) return end();
                                const std::string_view bytes(incoming_.data(), size);
                                if (!has_memory_for([&] { tls_ ? decrypt(bytes) : take_in(bytes); })) return end();
                                flush();
                                if (socket_.is_open()) read();
                            });
}

void TcpConnection::decrypt(std::string_view bytes) {
    if (!std::exchange(heard_, true) && !starts_as_tls(bytes)) {
        tls_.reset();  // So that the client can read why.
        return close(v1::Close::TLS_REQUIRED, "the server uses TLS; join with --tls");
    }
    // A handshake must go on so that a refusal can be sent. Anything after it could only pile up answers.
    if (session_.close_reason() && tls_->established()) return;
    try {
        take_in(tls_->decrypt(bytes));
        if (tls_->closed_by_peer()) end();
    } catch (const TlsError& error) {
        close(v1::Close::MALFORMED, error.what());
        end();
    }
}

template <class Frames>
void TcpConnection::take_messages(Frames& frames, std::string_view bytes) {
    const Time now = Clock::now();
    frames.set_limit(session_.max_message_bytes());
    frames.feed(bytes);
    while (const std::optional<std::string_view> message = frames.next()) {
        session_.receive(*message, now);
        frames.set_limit(session_.max_message_bytes());
    }
}

void TcpConnection::take_in(std::string_view bytes) {
    if (session_.close_reason()) return;
    const bool was_welcomed = session_.welcomed();
    const std::scoped_lock lock(lobby_mutex_);
    try {
        web_socket_ ? take_messages(*web_socket_, bytes) : take_messages(frames_, bytes);
    } catch (const WebSocketError& error) {
        session_.close(v1::Close::MALFORMED, error.what());
    } catch (const ProtocolError& error) {
        const bool is_host = session_.welcomed() && session_.player()->is_host();
        const std::string flag = is_host ? "" : " (--max-message-bytes)";
        session_.close(v1::Close::MESSAGE_TOO_LARGE, error.what() + flag);
    }
    if (session_.welcomed() && !was_welcomed) hooks_.joined(*this);
}

void TcpConnection::close(v1::Close::Reason reason, const std::string& message) {
    const std::scoped_lock lock(lobby_mutex_);
    session_.close(reason, message);
}

void TcpConnection::gather() {
    has_more_ = true;
    if (!socket_.is_open() || !outgoing_.empty() || !may_speak()) return;
    is_out_of_memory_ = !has_memory_for([this] {
        for (std::size_t bytes = 0; has_more_ && bytes < write_bytes;) {
            std::optional<std::string> message = session_.take_outgoing();
            has_more_ = message.has_value();
            if (message) bytes += gathered_.emplace_back(std::move(*message)).size() + 1;
        }
    });
}

void TcpConnection::send() {
    if (!socket_.is_open()) return;
    // A large world may not fit, which costs only this client its connection.
    if (is_out_of_memory_ || (outgoing_.empty() && !has_memory_for([this] { write(); }))) return end();
    if (session_.close_reason() && !lingering_) linger();
}

void TcpConnection::write() {
    assert(outgoing_.empty());  // Or Asio is still reading from it.
    if (web_socket_) web_socket_->append_due(outgoing_);
    for (const std::string& message : gathered_) {
        web_socket_ ? web_socket_->append(outgoing_, message) : append_frame(outgoing_, message);
    }
    gathered_.clear();
    if (web_socket_ && !has_more_ && session_.close_reason()) web_socket_->append_close(outgoing_);
    if (tls_) outgoing_ = tls_->encrypt(outgoing_);
    const bool is_over = may_speak() && (session_.close_reason() || (web_socket_ && web_socket_->closed()));
    if (tls_ && is_over && outgoing_.empty()) outgoing_ = tls_->close();
    if (outgoing_.empty()) {
        std::error_code ignored;
        if (is_over) socket_.shutdown(asio::socket_base::shutdown_send, ignored);
        return;
    }
    asio::async_write(socket_, asio::buffer(outgoing_),
                      [this, self = shared_from_this(), is_over](std::error_code error, std::size_t) {
                          if (error) return end();
                          outgoing_.clear();
                          if (has_more_ || is_over) flush();
                      });
}

void TcpConnection::watch_deadline() {
    timer_.expires_at(session_.deadline());
    timer_.async_wait([this, self = shared_from_this()](std::error_code error) {
        if (error || lingering_ || !socket_.is_open()) return;
        if (Clock::now() < session_.deadline()) return watch_deadline();
        {
            const std::scoped_lock lock(lobby_mutex_);
            session_.advance(Clock::now());
        }
        if (!session_.close_reason()) watch_deadline();
        flush();
    });
}

void TcpConnection::linger() {
    assert(session_.close_reason() && !lingering_);
    lingering_ = true;
    timer_.expires_after(linger_limit);
    timer_.async_wait([this, self = shared_from_this()](std::error_code) { end(); });
}

void TcpConnection::end() {
    if (!socket_.is_open()) return;
    if (tls_ && outgoing_.empty()) close_tls_now(socket_, *tls_);
    std::error_code ignored;
    socket_.close(ignored);
    timer_.cancel();
    hooks_.ended(*this);
}

}  // namespace tautline::net
