#include "common/security/tls.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <new>
#include <system_error>

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <tautline/printable.hpp>

namespace tautline {
namespace {

/// Empties the thread's queue of OpenSSL errors, and returns the first, which is the cause of the rest.
std::string take_error() {
    const unsigned long error = ERR_get_error();
    ERR_clear_error();
    if (ERR_SYSTEM_ERROR(error)) return std::generic_category().message(ERR_GET_REASON(error));
    const char* reason = ERR_reason_error_string(error);
    return reason != nullptr ? reason : "no reason was given";
}

std::invalid_argument bad_file(const std::string& file, const std::string& role) {
    return std::invalid_argument(printable(file) + ": cannot use it as " + role + ": " + take_error());
}

std::string explain_failure(const SSL* ssl) {
    const std::string cause = take_error();
    const long verdict = SSL_get_verify_result(ssl);
    if (verdict == X509_V_OK) return "TLS failed: " + cause;
    const bool wrong_name = verdict == X509_V_ERR_HOSTNAME_MISMATCH || verdict == X509_V_ERR_IP_ADDRESS_MISMATCH;
    const bool wrong_time = verdict == X509_V_ERR_CERT_HAS_EXPIRED || verdict == X509_V_ERR_CERT_NOT_YET_VALID;
    return std::string("its certificate is not trusted: ") + X509_verify_cert_error_string(verdict) +
           (wrong_name   ? "; dial a name that the certificate has"
            : wrong_time ? "; renew it, or check this machine's clock"
                         : "; give the certificate that signed it with --tls-ca");
}

/// Where a context keeps the key that its peers share.
int key_index() {
    const auto free_key = [](void*, void* key, CRYPTO_EX_DATA*, int, long, void*) {
        delete static_cast<std::string*>(key);
    };
    static const int index = SSL_CTX_get_ex_new_index(0, nullptr, nullptr, nullptr, free_key);
    return index;
}

unsigned copy_key(SSL* ssl, unsigned char* out, unsigned room) {
    const auto& key = *static_cast<const std::string*>(SSL_CTX_get_ex_data(SSL_get_SSL_CTX(ssl), key_index()));
    if (key.size() > room) return 0;
    std::ranges::copy(key, out);
    return static_cast<unsigned>(key.size());
}

}  // namespace

bool starts_as_tls(std::string_view first_bytes) {
    return first_bytes.starts_with(char{SSL3_RT_HANDSHAKE}) || first_bytes.starts_with(char{SSL3_RT_ALERT});
}

TlsContext::TlsContext() : context_(SSL_CTX_new(TLS_method()), SSL_CTX_free) {
    if (!context_ || SSL_CTX_set_min_proto_version(context_.get(), TLS1_3_VERSION) != 1) {
        throw std::runtime_error("OpenSSL cannot set up TLS 1.3: " + take_error());
    }
    SSL_CTX_set_mode(context_.get(), SSL_MODE_RELEASE_BUFFERS);
}

TlsContext TlsContext::for_server(const std::string& certificate_file, const std::string& key_file) {
    TlsContext tls;
    SSL_CTX* context = tls.context_.get();
    SSL_CTX_set_num_tickets(context, 0);
    // OpenSSL would otherwise stop to ask at the terminal for a key's pass phrase.
    SSL_CTX_set_default_passwd_cb(context, [](char*, int, int, void*) { return -1; });
    if (SSL_CTX_use_certificate_chain_file(context, certificate_file.c_str()) != 1) {
        throw bad_file(certificate_file, "a PEM certificate");
    }
    if (SSL_CTX_use_PrivateKey_file(context, key_file.c_str(), SSL_FILETYPE_PEM) != 1 ||
        SSL_CTX_check_private_key(context) != 1) {
        throw bad_file(key_file, "the certificate's unencrypted PEM key");
    }
    return tls;
}

TlsContext TlsContext::for_client(const std::string& trusted_file) {
    TlsContext tls;
    SSL_CTX* context = tls.context_.get();
    SSL_CTX_set_verify(context, SSL_VERIFY_PEER, nullptr);
    if (trusted_file.empty()) {
        SSL_CTX_set_default_verify_paths(context);  // If there are none, no server is trusted.
    } else if (SSL_CTX_load_verify_file(context, trusted_file.c_str()) != 1) {
        throw bad_file(trusted_file, "PEM certificates to trust");
    } else {
        // OpenSSL would otherwise trust only those of them that signed themselves.
        X509_VERIFY_PARAM_set_flags(SSL_CTX_get0_param(context), X509_V_FLAG_PARTIAL_CHAIN);
    }
    return tls;
}

TlsContext TlsContext::for_peers(const std::string& key) {
    TlsContext tls;
    SSL_CTX* context = tls.context_.get();
    SSL_CTX_set_num_tickets(context, 0);
    SSL_CTX_set_ciphersuites(context, "TLS_AES_128_GCM_SHA256");  // Such a key goes with SHA-256.
    if (SSL_CTX_set_ex_data(context, key_index(), new std::string(key)) != 1) throw std::bad_alloc();
    SSL_CTX_set_psk_server_callback(
        context, [](SSL* ssl, const char*, unsigned char* out, unsigned room) { return copy_key(ssl, out, room); });
    SSL_CTX_set_psk_client_callback(
        context, [](SSL* ssl, const char*, char* identity, unsigned identity_room, unsigned char* out, unsigned room) {
            std::snprintf(identity, identity_room, "tautline");
            return copy_key(ssl, out, room);
        });
    return tls;
}

TlsChannel::TlsChannel(const TlsContext& context) : ssl_(SSL_new(context.context_.get()), SSL_free) {
    if (!ssl_) throw std::bad_alloc();
    SSL_set_bio(ssl_.get(), BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
    if (SSL_get_rbio(ssl_.get()) == nullptr || SSL_get_wbio(ssl_.get()) == nullptr) throw std::bad_alloc();
}

TlsChannel TlsChannel::accept(const TlsContext& context) {
    TlsChannel channel(context);
    SSL_set_accept_state(channel.ssl_.get());
    return channel;
}

TlsChannel TlsChannel::connect(const TlsContext& context, const std::string& host) {
    TlsChannel channel(context);
    SSL* ssl = channel.ssl_.get();
    SSL_set_hostflags(ssl, X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
    const bool is_address = X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl), host.c_str()) == 1;
    if (!is_address && (X509_VERIFY_PARAM_set1_host(SSL_get0_param(ssl), host.c_str(), host.size()) != 1 ||
                        SSL_set_tlsext_host_name(ssl, host.c_str()) != 1)) {
        throw std::invalid_argument("TLS cannot check the name \"" + printable(host) + "\": " + take_error());
    }
    SSL_set_connect_state(ssl);
    SSL_do_handshake(ssl);  // Writes the first message, and then wants the answer.
    return channel;
}

TlsChannel TlsChannel::connect(const TlsContext& context) {
    TlsChannel channel(context);
    // Nobody is trusted, so no certificate can stand in for the key.
    SSL_set_verify(channel.ssl_.get(), SSL_VERIFY_PEER, nullptr);
    SSL_set_connect_state(channel.ssl_.get());
    SSL_do_handshake(channel.ssl_.get());
    return channel;
}

std::string TlsChannel::decrypt(std::string_view bytes) {
    ERR_clear_error();
    BIO_write(SSL_get_rbio(ssl_.get()), bytes.data(), static_cast<int>(bytes.size()));
    std::string plain;
    std::array<char, 4096> piece{};
    std::size_t size = 0;
    while (SSL_read_ex(ssl_.get(), piece.data(), piece.size(), &size) == 1) plain.append(piece.data(), size);

    const int outcome = SSL_get_error(ssl_.get(), 0);
    if (outcome != SSL_ERROR_WANT_READ && outcome != SSL_ERROR_ZERO_RETURN) {
        established_ = false;
        throw TlsError(explain_failure(ssl_.get()));
    }
    // Nothing is read after the other end's farewell, so whatever follows it would only pile up.
    if (outcome == SSL_ERROR_ZERO_RETURN) (void)BIO_reset(SSL_get_rbio(ssl_.get()));
    established_ = established_ || SSL_is_init_finished(ssl_.get()) == 1;
    return plain;
}

std::string TlsChannel::encrypt(std::string_view plain) {
    // Writing to memory fails only on a channel that has failed already, which `decrypt` reports.
    if (!plain.empty()) SSL_write(ssl_.get(), plain.data(), static_cast<int>(plain.size()));
    BIO* written = SSL_get_wbio(ssl_.get());
    std::string bytes(BIO_ctrl_pending(written), '\0');
    if (!bytes.empty()) BIO_read(written, bytes.data(), static_cast<int>(bytes.size()));
    return bytes;
}

std::string TlsChannel::close() {
    if (established_ && (SSL_get_shutdown(ssl_.get()) & SSL_SENT_SHUTDOWN) == 0) SSL_shutdown(ssl_.get());
    return encrypt({});
}

bool TlsChannel::closed_by_peer() const { return (SSL_get_shutdown(ssl_.get()) & SSL_RECEIVED_SHUTDOWN) != 0; }

}  // namespace tautline
