#pragma once

#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#include <gtest/gtest.h>

#include <tautline/testing/test_server.hpp>

namespace tautline::testing {

/// A GoogleTest fixture with a real server on the manual clock. If the test fails, what happened is left in a data
/// folder, and the commands to look at it are printed.
class RoomTest : public ::testing::Test {
public:
    ~RoomTest() override {
        host_.reset();
        server_.reset();
        if (data_.empty()) return;
        std::error_code ignored;
        if (!HasFailure()) {
            std::filesystem::remove_all(data_, ignored);
            return;
        }
        std::cout << "The room is kept. To print it, or to host it for rewinding:\n"
                  << "  tautline-server replay " << data_.string() << "\n"
                  << "  tautline-server serve --data " << data_.string() << '\n'
                  << std::flush;
    }

protected:
    /// Starts the server, as TestServer does, and returns its host. Call it once.
    Client& start(const Scene& scene, ServerOptions options = {}) { return start(scene.text(), std::move(options)); }

    Client& start(const std::string& scene, ServerOptions options = {}) {
        if (server_) throw std::logic_error("the room has been started; `host().load` replaces its scene");
        if (!options.clock) options.clock = ClockKind::manual;
        if (options.data.empty()) options.data = data_ = make_folder();
        return host_.emplace(
            server_.emplace(scene, std::move(options)).join(Role::host, {.transport = Transport::tcp}));
    }

    [[nodiscard]] TestServer& server() { return started(server_); }
    [[nodiscard]] Client& host() { return started(host_); }

    [[nodiscard]] Client join(Role role, ClientOptions options = {}) { return server().join(role, std::move(options)); }

    [[nodiscard]] Client player(const std::string& name = "", std::optional<LinkConditions> bad_link = {}) {
        return join(Role::player, {.simulated_link = bad_link, .name = name});
    }

    [[nodiscard]] Client spectator() { return join(Role::spectator); }

    // As the host.
    Stepped step(std::uint64_t ticks = 1, const Batch& edits = {}) { return host().step(ticks, edits); }

    Stepped step_until(const std::function<bool(const Stepped&)>& condition, std::uint64_t max_ticks) {
        return testing::step_until(host(), condition, max_ticks);
    }

private:
    template <class Part>
    static Part& started(std::optional<Part>& part) {
        if (!part) throw std::logic_error("call `start` with a scene first");
        return *part;
    }

    static std::filesystem::path make_folder() {
        std::string path = (std::filesystem::path(::testing::TempDir()) / "tautline-test-XXXXXX").string();
        if (mkdtemp(path.data()) == nullptr) throw std::runtime_error("cannot make a folder like " + path);
        return path;
    }

    std::filesystem::path data_;
    std::optional<TestServer> server_;
    std::optional<Client> host_;
};

}  // namespace tautline::testing
