#include "server/group/channel.hpp"

#include <stdexcept>
#include <utility>

#include <asio/write.hpp>

namespace tautline::group {

Task<char> Channel::peek() {
    char first = 0;
    co_await line.socket.async_receive(asio::buffer(&first, 1), asio::socket_base::message_peek, asio::use_awaitable);
    co_return first;
}

Task<> Channel::receive() {
    const std::size_t size = co_await line.socket.async_read_some(asio::buffer(incoming_), asio::use_awaitable);
    const std::string_view bytes(incoming_.data(), size);
    line.unread += line.tls ? line.tls->decrypt(bytes) : std::string(bytes);
}

Task<> Channel::establish() {
    while (line.tls) {
        co_await write("");
        if (line.tls->established()) break;
        co_await receive();
    }
}

Task<std::string> Channel::read() {
    while (line.unread.empty()) {
        if (line.tls && line.tls->closed_by_peer()) throw std::runtime_error("the other end has closed");
        co_await receive();
    }
    co_return std::exchange(line.unread, {});
}

Task<> Channel::write(std::string bytes) {
    if (line.tls) bytes = line.tls->encrypt(bytes);
    if (!bytes.empty()) co_await asio::async_write(line.socket, asio::buffer(bytes), asio::use_awaitable);
}

void Channel::end_at(Time deadline) {
    timer_.expires_at(deadline);
    timer_.async_wait([weak = weak_from_this()](std::error_code) {
        const std::shared_ptr<Channel> self = weak.lock();
        if (self && Clock::now() >= self->timer_.expiry()) self->close();
    });
}

void Channel::close() {
    std::error_code ignored;
    line.socket.close(ignored);
}

void Channel::finish() {
    if (line.tls && line.socket.is_open()) net::close_tls_now(line.socket, *line.tls);
    std::error_code ignored;
    line.socket.shutdown(asio::socket_base::shutdown_send, ignored);
    end_at(Clock::now() + net::linger_limit);
}

}  // namespace tautline::group
