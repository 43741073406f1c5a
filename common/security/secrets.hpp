#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace tautline {

/// From OpenSSL's secure generator.
[[nodiscard]] std::string unguessable_bytes(std::size_t count);
[[nodiscard]] std::uint64_t unguessable_number();  ///< Never 0.

[[nodiscard]] std::string unguessable_token();  ///< 128 bits, in hexadecimal.

[[nodiscard]] std::string digest_of(std::string_view secret);  ///< SHA-256.

/// 64 bits of the SHA-256 digest.
[[nodiscard]] std::uint64_t fingerprint(std::string_view secret);

/// Takes a time that tells nothing of how near the guess is.
[[nodiscard]] bool same_secret(std::string_view guess, std::string_view secret);

}  // namespace tautline
