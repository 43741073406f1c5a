#pragma once

#include <array>
#include <memory>
#include <string>

#include "server/group/loop.hpp"
#include "server/net/sockets/tcp_connection.hpp"

namespace tautline::group {

/// A connection's bytes, without any TLS. One task may read while another writes, once it is established. Each throws
/// std::runtime_error when the connection has ended.
class Channel : public std::enable_shared_from_this<Channel> {
public:
    /// The line's socket is one of the loop's.
    Channel(Loop& loop, net::Line given) : line(std::move(given)), timer_(loop) {}

    /// Leaves it to be read.
    [[nodiscard]] Task<char> peek();

    /// Waits for the end of any TLS handshake.
    Task<> establish();

    [[nodiscard]] Task<std::string> read();
    Task<> write(std::string bytes);

    /// For what has been read ahead.
    void put_back(std::string_view bytes) { line.unread.insert(0, bytes); }

    /// Closes it then, unless this is called again first.
    void end_at(Time deadline);
    void close();

    /// Ends what it sends, and gives the other end a moment to read that.
    void finish();

    net::Line line;

private:
    Task<> receive();

    asio::steady_timer timer_;
    std::array<char, 8192> incoming_{};
};

}  // namespace tautline::group
