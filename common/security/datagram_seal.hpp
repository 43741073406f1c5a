#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <openssl/types.h>

#include "common/protocol/framing.hpp"
#include "common/security/replay_window.hpp"

namespace tautline {

constexpr std::size_t datagram_key_bytes = 16;

/// One end of a session's datagrams, under AES-128-GCM. It cannot be copied, since that would repeat a nonce.
class DatagramSeal {
public:
    /// Each key must serve one direction of one session only. Throws ProtocolError if a key has the wrong length.
    DatagramSeal(SessionId session, std::string_view sending_key, std::string_view receiving_key,
                 std::uint64_t first_counter = 0);

    /// The result is `datagram_header_bytes` longer.
    [[nodiscard]] std::string seal(std::string_view message);
    void seal_onto(std::string& out, std::string_view message);  ///< The same, appended.

    /// Empty if the datagram is damaged, forged, replayed or of another session.
    [[nodiscard]] std::optional<std::string> open(std::string_view datagram);

private:
    using Cipher = std::unique_ptr<EVP_CIPHER_CTX, void (*)(EVP_CIPHER_CTX*)>;

    [[nodiscard]] static Cipher make_cipher(std::string_view key, bool encrypts);

    SessionId session_;
    Cipher sending_;
    Cipher receiving_;
    std::uint64_t next_counter_;
    ReplayWindow received_;
};

}  // namespace tautline
