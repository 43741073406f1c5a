#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include <tautline/client.hpp>
#include <tautline/server_options.hpp>
#include <tautline/testing/scene.hpp>

namespace tautline::testing {

/// How long a test waits for something that should happen. Only a failing test waits it out.
constexpr std::chrono::seconds patience{60};

/// Waits for a condition that nothing signals. False if `patience` runs out.
[[nodiscard]] bool eventually(const std::function<bool()>& condition);

/// Steps a tick at a time until the condition holds, and returns that tick with all the events on the way. Throws
/// TimedOut if it does not within `max_ticks`.
Stepped step_until(Client& bot, const std::function<bool(const Stepped&)>& condition, std::uint64_t max_ticks);

/// A real server in this process, on a free port of loopback.
class TestServer {
public:
    /// `scene` is the text of a scene file if it has a brace, and else a path or a built-in name. The port in `options`
    /// is ignored, and a host token is made if it has none. Throws std::exception for a bad scene or option.
    explicit TestServer(const std::string& scene, ServerOptions options = {});
    explicit TestServer(const Scene& scene, ServerOptions options = {})
        : TestServer(scene.text(), std::move(options)) {}
    TestServer(const TestServer&) = delete;
    TestServer& operator=(const TestServer&) = delete;
    ~TestServer();

    [[nodiscard]] std::uint16_t port() const { return options_.port; }
    [[nodiscard]] std::uint16_t web_port() const;  ///< 0 unless the options ask for the web.
    [[nodiscard]] std::string address() const { return "localhost:" + std::to_string(port()); }
    [[nodiscard]] const std::string& host_token() const { return options_.admission.host_token; }

    /// A new bot, with the secrets that its role needs. It waits with `patience`, unless the options have another
    /// timeout than the default. A server's bots share one thread.
    [[nodiscard]] Client join(Role role, ClientOptions options = {}) const;
    [[nodiscard]] Client join(Transport transport = Transport::automatic) const {
        return join(Role::host, {.transport = transport});
    }

    [[nodiscard]] std::size_t client_count() const;

    void stop();

    /// Puts a new server on the same port.
    void restart(const std::string& scene);

private:
    struct Inside;

    ServerOptions options_;
    std::unique_ptr<Inside> inside_;
    NetworkThread thread_;
};

}  // namespace tautline::testing
