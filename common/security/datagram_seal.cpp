#include "common/security/datagram_seal.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include <openssl/evp.h>

#include "common/protocol/protocol_error.hpp"

namespace tautline {
namespace {

constexpr std::size_t clear_bytes = datagram_header_bytes - datagram_tag_bytes;
constexpr std::size_t nonce_bytes = 12;

const unsigned char* unsigned_bytes(std::string_view bytes) {
    return reinterpret_cast<const unsigned char*>(bytes.data());
}

/// Encrypts or decrypts `input` into `output`, and authenticates it with the clear start of `datagram`.
bool transform(EVP_CIPHER_CTX* cipher, std::string_view datagram, std::string_view input, char* output) {
    constexpr int same_direction = -1;
    std::array<unsigned char, nonce_bytes> nonce{};
    std::ranges::copy(datagram.substr(clear_bytes - datagram_counter_bytes, datagram_counter_bytes),
                      nonce.end() - datagram_counter_bytes);
    int size = 0;
    return EVP_CipherInit_ex(cipher, nullptr, nullptr, nullptr, nonce.data(), same_direction) == 1 &&
           EVP_CipherUpdate(cipher, nullptr, &size, unsigned_bytes(datagram), clear_bytes) == 1 &&
           EVP_CipherUpdate(cipher, reinterpret_cast<unsigned char*>(output), &size, unsigned_bytes(input),
                            static_cast<int>(input.size())) == 1;
}

/// Makes the tag, or checks it.
bool finish(EVP_CIPHER_CTX* cipher) {
    std::array<unsigned char, EVP_MAX_BLOCK_LENGTH> unused{};
    int size = 0;
    return EVP_CipherFinal_ex(cipher, unused.data(), &size) == 1;
}

}  // namespace

DatagramSeal::DatagramSeal(SessionId session, std::string_view sending_key, std::string_view receiving_key,
                           std::uint64_t first_counter)
    : session_(session),
      sending_(make_cipher(sending_key, true)),
      receiving_(make_cipher(receiving_key, false)),
      next_counter_(first_counter) {}

DatagramSeal::Cipher DatagramSeal::make_cipher(std::string_view key, bool encrypts) {
    if (key.size() != datagram_key_bytes) throw ProtocolError("a key for datagrams has the wrong length");
    Cipher cipher(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free);
    if (!cipher ||
        EVP_CipherInit_ex(cipher.get(), EVP_aes_128_gcm(), nullptr, unsigned_bytes(key), nullptr, encrypts) != 1) {
        throw std::runtime_error("OpenSSL cannot set up AES-128-GCM");
    }
    return cipher;
}

std::string DatagramSeal::seal(std::string_view message) {
    std::string datagram;
    seal_onto(datagram, message);
    return datagram;
}

void DatagramSeal::seal_onto(std::string& out, std::string_view message) {
    const std::size_t start = out.size();
    begin_datagram(out, session_, next_counter_++);
    out.resize(start + datagram_header_bytes + message.size());
    char* body = out.data() + start + clear_bytes;
    if (!transform(sending_.get(), std::string_view(out).substr(start), message, body) || !finish(sending_.get()) ||
        EVP_CIPHER_CTX_ctrl(sending_.get(), EVP_CTRL_AEAD_GET_TAG, datagram_tag_bytes, body + message.size()) != 1) {
        throw std::runtime_error("OpenSSL cannot seal a datagram");
    }
}

std::optional<std::string> DatagramSeal::open(std::string_view datagram) {
    const std::optional<Datagram> sealed = read_datagram(datagram);
    if (!sealed || sealed->session != session_ || !received_.is_fresh(sealed->counter)) return std::nullopt;

    std::string message(sealed->message.size(), '\0');
    std::array<char, datagram_tag_bytes> tag{};
    datagram.copy(tag.data(), datagram_tag_bytes, clear_bytes + message.size());
    if (!transform(receiving_.get(), datagram, sealed->message, message.data()) ||
        EVP_CIPHER_CTX_ctrl(receiving_.get(), EVP_CTRL_AEAD_SET_TAG, datagram_tag_bytes, tag.data()) != 1 ||
        !finish(receiving_.get())) {
        return std::nullopt;
    }
    received_.record(sealed->counter);
    return message;
}

}  // namespace tautline
