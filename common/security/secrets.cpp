#include "common/security/secrets.hpp"

#include <array>
#include <cstring>
#include <stdexcept>

#include <openssl/crypto.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

namespace tautline {
namespace {

std::array<unsigned char, SHA256_DIGEST_LENGTH> digest(std::string_view bytes) {
    std::array<unsigned char, SHA256_DIGEST_LENGTH> result{};
    if (SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), result.data()) == nullptr) {
        throw std::runtime_error("OpenSSL cannot compute SHA-256");
    }
    return result;
}

}  // namespace

std::string unguessable_bytes(std::size_t count) {
    std::string bytes(count, '\0');
    if (RAND_bytes(reinterpret_cast<unsigned char*>(bytes.data()), static_cast<int>(count)) != 1) {
        throw std::runtime_error("OpenSSL cannot get random numbers from the system");
    }
    return bytes;
}

std::uint64_t unguessable_number() {
    std::uint64_t value = 0;
    while (value == 0) std::memcpy(&value, unguessable_bytes(sizeof value).data(), sizeof value);
    return value;
}

std::string unguessable_token() {
    constexpr std::size_t token_bytes = 16;
    constexpr std::string_view digits = "0123456789abcdef";
    std::string token;
    for (const unsigned char byte : unguessable_bytes(token_bytes))
        token.append({digits[byte / 16], digits[byte % 16]});
    return token;
}

std::string digest_of(std::string_view secret) {
    const auto bytes = digest(secret);
    return {bytes.begin(), bytes.end()};
}

std::uint64_t fingerprint(std::string_view secret) {
    const auto bytes = digest(secret);
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < sizeof value; ++i) value = value << 8U | bytes[i];
    return value;
}

// Digests are compared, so that a guess of the wrong length fails no sooner than any other.
bool same_secret(std::string_view guess, std::string_view secret) {
    return CRYPTO_memcmp(digest(guess).data(), digest(secret).data(), SHA256_DIGEST_LENGTH) == 0;
}

}  // namespace tautline
