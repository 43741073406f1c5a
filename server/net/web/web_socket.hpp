#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <exception>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

struct wslay_event_context;

namespace tautline::net {

class WebSocketError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The server's end of a WebSocket, with no socket. Each message of the protocol is one binary message.
class WebSocket {
public:
    /// `response` is HTTP's last word, which goes out first.
    explicit WebSocket(std::string response);
    WebSocket(const WebSocket&) = delete;
    WebSocket& operator=(const WebSocket&) = delete;
    ~WebSocket();

    // As in FrameReader. `next` throws ProtocolError for a message over the limit, and else WebSocketError.
    void set_limit(std::size_t max_message_bytes) { max_message_bytes_ = max_message_bytes; }
    void feed(std::string_view bytes);
    [[nodiscard]] std::optional<std::string_view> next();

    /// Appends what it has to say of itself, such as a pong.
    void append_due(std::string& stream);
    void append(std::string& stream, std::string_view message);
    void append_close(std::string& stream);

    /// Whether it has said all that it ever will.
    [[nodiscard]] bool closed() const;

private:
    static constexpr std::size_t max_waiting_pongs = 64;

    void begin_frame(std::uint8_t opcode, std::uint64_t bytes);

    wslay_event_context* context_ = nullptr;
    std::size_t max_message_bytes_ = 0;
    std::string_view unread_;
    std::string written_;
    bool keeps_frame_ = false;
    std::string arriving_;
    std::deque<std::string> messages_;
    std::string current_;
    std::exception_ptr fault_;
};

}  // namespace tautline::net
