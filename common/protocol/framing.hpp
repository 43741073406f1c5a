#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// How messages are marked off in a TCP stream and in a datagram.
namespace tautline {

/// Appends `message` behind its length.
void append_frame(std::string& stream, std::string_view message);

/// Splits a stream into messages, however its bytes were cut up.
class FrameReader {
public:
    explicit FrameReader(std::size_t max_message_bytes) : max_message_bytes_(max_message_bytes) {}

    void set_limit(std::size_t max_message_bytes) { max_message_bytes_ = max_message_bytes; }

    /// Drain `next` after each call, and memory stays within one message and one read.
    void feed(std::string_view bytes);

    /// The next whole message, valid until `feed`. Throws ProtocolError as soon as a length is over the limit.
    [[nodiscard]] std::optional<std::string_view> next();

    /// What has been fed, and is in no message that `next` gave.
    [[nodiscard]] std::string_view rest() const { return std::string_view(buffer_).substr(consumed_); }

private:
    std::size_t max_message_bytes_;
    std::string buffer_;
    std::size_t consumed_ = 0;
};

/// Random. It names the session in each datagram, whatever address that comes from.
enum class SessionId : std::uint64_t {};

/// All that a datagram adds to its message: format, session, counter and tag.
constexpr std::size_t datagram_header_bytes = 33;
constexpr std::size_t datagram_tag_bytes = 16;  ///< The part of that which follows the message.

struct Datagram {
    SessionId session{};
    std::string_view message;
    std::uint64_t counter = 0;
};

constexpr std::size_t datagram_counter_bytes = 8;  ///< The last before the message.

/// Appends all that comes before a datagram's message.
void begin_datagram(std::string& out, SessionId session, std::uint64_t counter);

/// The message is still encrypted, and nothing is vouched for. Empty if it is too short, too long or of another format.
[[nodiscard]] std::optional<Datagram> read_datagram(std::string_view bytes);

}  // namespace tautline
