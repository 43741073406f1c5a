#include "common/protocol/framing.hpp"

#include <tautline/ids.hpp>

#include "common/protocol/limits.hpp"
#include "common/protocol/protocol_error.hpp"

namespace tautline {
namespace {

constexpr std::size_t length_bytes = 4;
constexpr std::size_t session_id_bytes = 8;
constexpr char sealed_format = 1;  // DATAGRAM_FORMAT_SEALED
static_assert(datagram_header_bytes == 1 + session_id_bytes + datagram_counter_bytes + datagram_tag_bytes);

void append_big_endian(std::string& out, std::uint64_t value, std::size_t bytes) {
    while (bytes-- > 0) out += static_cast<char>(value >> (8 * bytes));
}

std::uint64_t read_big_endian(std::string_view bytes) {
    std::uint64_t value = 0;
    for (const char byte : bytes) value = value << 8 | static_cast<unsigned char>(byte);
    return value;
}

}  // namespace

void append_frame(std::string& stream, std::string_view message) {
    append_big_endian(stream, message.size(), length_bytes);
    stream += message;
}

void FrameReader::feed(std::string_view bytes) {
    buffer_.erase(0, consumed_);
    consumed_ = 0;
    buffer_ += bytes;
}

std::optional<std::string_view> FrameReader::next() {
    const std::string_view rest = this->rest();
    if (rest.size() < length_bytes) return std::nullopt;
    const std::size_t length = read_big_endian(rest.substr(0, length_bytes));
    if (length > max_message_bytes_) {
        throw ProtocolError("a message of " + std::to_string(length) + " bytes is over the limit of " +
                            std::to_string(max_message_bytes_));
    }
    if (rest.size() < length_bytes + length) return std::nullopt;
    consumed_ += length_bytes + length;
    return rest.substr(length_bytes, length);
}

void begin_datagram(std::string& out, SessionId session, std::uint64_t counter) {
    out += sealed_format;
    append_big_endian(out, number(session), session_id_bytes);
    append_big_endian(out, counter, datagram_counter_bytes);
}

std::optional<Datagram> read_datagram(std::string_view bytes) {
    if (bytes.size() < datagram_header_bytes || bytes.size() > limits::max_datagram_bytes) return std::nullopt;
    if (bytes.front() != sealed_format) return std::nullopt;
    return Datagram{
        .session = SessionId{read_big_endian(bytes.substr(1, session_id_bytes))},
        .message = bytes.substr(1 + session_id_bytes + datagram_counter_bytes, bytes.size() - datagram_header_bytes),
        .counter = read_big_endian(bytes.substr(1 + session_id_bytes, datagram_counter_bytes))};
}

}  // namespace tautline
