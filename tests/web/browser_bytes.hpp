#pragma once

#include <string>
#include <string_view>

// What a browser sends to open and use a WebSocket.
namespace tautline::testing {

/// With the key of the example in RFC 6455.
inline std::string upgrade(const std::string& more_headers) {
    return "GET /ws HTTP/1.1\r\nUpgrade: WebSocket\r\nConnection: keep-alive, Upgrade\r\nSec-WebSocket-Version: 13\r\n"
           "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n" +
           more_headers + "\r\n";
}

/// Masked with zeros. The payload must be under 64 KiB.
inline std::string frame(unsigned first_byte, std::string_view payload) {
    constexpr std::size_t two_length_bytes_follow = 126;
    const std::size_t size = payload.size();
    const bool is_short = size < two_length_bytes_follow;
    std::string bytes{static_cast<char>(first_byte),
                      static_cast<char>(0x80U | (is_short ? size : two_length_bytes_follow))};
    if (!is_short) bytes += {static_cast<char>(size >> 8), static_cast<char>(size)};
    return bytes.append(4, '\0').append(payload);
}

}  // namespace tautline::testing
