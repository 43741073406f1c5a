#pragma once

#include <array>
#include <string>
#include <string_view>

#include <openssl/evp.h>

namespace tautline::net {

[[nodiscard]] inline std::string base64_digest(std::string_view bytes, const EVP_MD* kind) {
    std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
    EVP_Digest(bytes.data(), bytes.size(), digest.data(), nullptr, kind, nullptr);
    std::array<unsigned char, 2 * digest.size()> text{};
    const int size = EVP_EncodeBlock(text.data(), digest.data(), EVP_MD_get_size(kind));
    return {text.begin(), text.begin() + size};
}

}  // namespace tautline::net
