#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include <spdlog/fwd.h>

#include "common/limits.hpp"
#include "server/net/admission.hpp"
#include "server/net/listen_error.hpp"
#include "server/scene/scene.hpp"

namespace tautline::app {

struct ServerOptions {
    std::string host;                   ///< An address or a name to listen on; empty for loopback.
    std::uint16_t port = default_port;  ///< For TCP and UDP; 0 picks one that is free for both.
    double snapshot_rate = 20;          ///< Hz; held to the scene's tick rate.
    net::Admission admission;
    std::string tls_certificate;  ///< A PEM file. With it and its key, every client must use TLS.
    std::string tls_key;
    std::shared_ptr<spdlog::logger> log;  ///< Null for no log. The tick writes to it, so it should not block.
};

/// Hosts a scene, on threads of its own, for as long as it exists. It touches no signal and no global log.
class Server {
public:
    /// Returns once clients can join. Throws net::ListenError, or std::invalid_argument for a bad option or file.
    Server(scene::Scene scene, const ServerOptions& options);
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;

    /// Answers the commands that it has taken, and tells the clients that it is stopping.
    ~Server();

    [[nodiscard]] std::uint16_t port() const;
    [[nodiscard]] bool loopback_only() const;
    [[nodiscard]] double snapshot_rate() const;
    [[nodiscard]] std::size_t client_count() const;

private:
    struct Inside;
    std::unique_ptr<Inside> inside_;
};

}  // namespace tautline::app
