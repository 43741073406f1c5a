#include <tautline/testing/test_server.hpp>

#include <iterator>
#include <thread>
#include <utility>

#include "common/security/secrets.hpp"
#include "common/time.hpp"
#include "server/app/server.hpp"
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

Stepped step_until(Client& bot, const std::function<bool(const Stepped&)>& condition, std::uint64_t max_ticks) {
    std::vector<Event> events;
    for (std::uint64_t ticks = 1; ticks <= max_ticks; ++ticks) {
        Stepped stepped = bot.step();
        const bool holds = condition(stepped);
        std::ranges::move(stepped.events, std::back_inserter(events));
        if (!holds) continue;
        stepped.events = std::move(events);
        return stepped;
    }
    throw TimedOut("the condition did not hold within " + std::to_string(max_ticks) + " ticks");
}

struct TestServer::Inside : app::Server {
    using Server::Server;
};

TestServer::TestServer(const std::string& scene, ServerOptions options) : options_(std::move(options)) {
    options_.port = 0;
    if (options_.web) options_.web->port = 0;
    if (host_token().empty()) options_.admission.host_token = unguessable_token();
    restart(scene);
}

TestServer::~TestServer() = default;

void TestServer::stop() { inside_.reset(); }

void TestServer::restart(const std::string& scene) {
    stop();
    const bool is_text = scene.find('{') != std::string::npos;
    inside_ =
        std::make_unique<Inside>(is_text ? scene::load_text(scene, "the test's scene") : scene::load(scene), options_);
    options_.port = inside_->port();
    if (options_.web) options_.web->port = inside_->web_port().value();
}

std::uint16_t TestServer::web_port() const { return options_.web ? options_.web->port : 0; }
std::size_t TestServer::client_count() const { return inside_ ? inside_->client_count() : 0; }

Client TestServer::join(Role role, ClientOptions options) const {
    if (options.timeout == ClientOptions().timeout) options.timeout = patience;
    if (!options.thread) options.thread = thread_;
    options.password = options_.admission.password;
    options.host_token = role == Role::host ? host_token() : "";
    options.spectator = role == Role::spectator;
    return Client(address(), options);
}

}  // namespace tautline::testing
