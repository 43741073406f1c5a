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

    /// Drain `next` after each call, and memory stays within one message and one read.
    void feed(std::string_view bytes);

    /// The next whole message, valid until `feed`. Throws ProtocolError as soon as a length is over the limit.
    [[nodiscard]] std::optional<std::string_view> next();

private:
    std::size_t max_message_bytes_;
    std::string buffer_;
    std::size_t consumed_ = 0;
};

/// Random, so that only those who see a session's traffic can send datagrams in its name.
enum class SessionId : std::uint64_t {};

constexpr std::size_t datagram_header_bytes = 9;

struct Datagram {
    SessionId session{};
    std::string_view message;
};

[[nodiscard]] std::string write_datagram(const Datagram& datagram);

/// Empty if it is too short, too long or of another format.
[[nodiscard]] std::optional<Datagram> read_datagram(std::string_view bytes);

}  // namespace tautline
