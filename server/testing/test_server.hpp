#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>

#include <tautline/client.hpp>

#include "server/app/server.hpp"

namespace tautline::testing {

/// How long a test waits for something that should happen. Only a failing test waits it out.
constexpr std::chrono::seconds patience{60};

/// Waits for a condition that nothing signals. False if `patience` runs out.
[[nodiscard]] bool eventually(const std::function<bool()>& condition);

/// A real server in this process, on a free port of loopback.
class TestServer {
public:
    /// `scene` is the text of a scene file. The port in `options` is ignored.
    explicit TestServer(std::string scene, app::ServerOptions options = {});

    [[nodiscard]] std::uint16_t port() const { return options_.port; }
    [[nodiscard]] std::string address() const { return "localhost:" + std::to_string(port()); }

    /// A new bot. A server's bots share one thread.
    [[nodiscard]] Client join(Transport transport = Transport::automatic) const;

    [[nodiscard]] std::size_t client_count() const { return server_ ? server_->client_count() : 0; }

    void stop() { server_.reset(); }

    /// Puts a new server on the same port.
    void restart(std::string scene);

private:
    app::ServerOptions options_;
    std::optional<app::Server> server_;
    NetworkThread thread_;
};

}  // namespace tautline::testing
