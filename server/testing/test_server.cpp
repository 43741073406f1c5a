#include "server/testing/test_server.hpp"

#include <thread>
#include <utility>

#include "common/time.hpp"
#include "server/scene/load.hpp"

namespace tautline::testing {

bool eventually(const std::function<bool()>& condition) {
    constexpr std::chrono::milliseconds poll_interval{2};
    const Time deadline = Clock::now() + patience;
    while (!condition()) {
        if (Clock::now() >= deadline) return false;
        std::this_thread::sleep_for(poll_interval);
    }
    return true;
}

TestServer::TestServer(std::string scene, app::ServerOptions options) : options_(std::move(options)) {
    options_.port = 0;
    restart(std::move(scene));
}

void TestServer::restart(std::string scene) {
    options_.port = server_.emplace(scene::load_text(std::move(scene), "the test's scene"), options_).port();
}

Client TestServer::join(Transport transport) const {
    return Client(
        address(),
        {.transport = transport, .timeout = patience, .thread = thread_, .password = options_.admission.password});
}

}  // namespace tautline::testing
