#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

#include <openssl/types.h>

namespace tautline {

/// The handshake failed, or the stream was tampered with.
class TlsError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Whether a stream that starts so is TLS. A plain one starts with the high byte of a length, which is 0.
[[nodiscard]] bool starts_as_tls(std::string_view first_bytes);

/// One end's certificates and settings. Files are PEM, and a bad one throws std::invalid_argument.
class TlsContext {
public:
    [[nodiscard]] static TlsContext for_server(const std::string& certificate_file, const std::string& key_file);

    /// Trusts the certificates in the file alone, roots or not, or, if its name is empty, the system's.
    [[nodiscard]] static TlsContext for_client(const std::string& trusted_file);

    /// For either end, if both have the key. It takes the place of certificates.
    [[nodiscard]] static TlsContext for_peers(const std::string& key);

private:
    friend class TlsChannel;
    TlsContext();

    std::shared_ptr<SSL_CTX> context_;
};

/// One end of a TLS 1.3 connection, with no socket. Call `encrypt` at the start and after each `decrypt`, even with
/// nothing to say, since it also gives the handshake's messages.
class TlsChannel {
public:
    [[nodiscard]] static TlsChannel accept(const TlsContext& context);

    /// The server's certificate must be for `host`, which is a name or an IP address.
    [[nodiscard]] static TlsChannel connect(const TlsContext& context, const std::string& host);

    /// For a context that is `for_peers`.
    [[nodiscard]] static TlsChannel connect(const TlsContext& context);

    /// Takes bytes from the socket, however they are cut up, and returns what they say. Throws TlsError.
    [[nodiscard]] std::string decrypt(std::string_view bytes);

    /// Returns bytes for the socket. `plain` must be empty until the channel is `established`.
    [[nodiscard]] std::string encrypt(std::string_view plain);

    /// Returns the last bytes for the socket: close_notify, or the alert of a channel that failed. Later calls give
    /// none.
    [[nodiscard]] std::string close();

    [[nodiscard]] bool established() const { return established_; }
    [[nodiscard]] bool closed_by_peer() const;

private:
    explicit TlsChannel(const TlsContext& context);

    std::unique_ptr<SSL, void (*)(SSL*)> ssl_;
    bool established_ = false;
};

}  // namespace tautline
