// Prints how many round trips a second one bot makes in lock-step on loopback, beside bare echoes over the same.

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <thread>

#include <tautline/testing/test_server.hpp>

#include "common/time.hpp"

namespace tautline::testing {
namespace {

constexpr std::chrono::seconds span{3};

double rate_of(const std::function<void()>& trip) {
    const Time start = Clock::now();
    int trips = 0;
    for (; Clock::now() < start + span; ++trips) trip();
    return trips / to_seconds(Clock::now() - start);
}

double echo_rate() {
    const int listening = socket(AF_INET, SOCK_STREAM, 0);
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    auto* name = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    const int near = socket(AF_INET, SOCK_STREAM, 0);
    if (bind(listening, name, size) != 0 || listen(listening, 1) != 0 || getsockname(listening, name, &size) != 0 ||
        connect(near, name, size) != 0) {
        throw std::runtime_error("cannot connect on loopback");
    }
    const int far = accept(listening, nullptr, nullptr);
    std::thread echo([far] {
        for (char byte = 0; recv(far, &byte, 1, 0) == 1;) send(far, &byte, 1, 0);
    });
    const double rate = rate_of([near] {
        char byte = 0;
        send(near, &byte, 1, 0);
        recv(near, &byte, 1, 0);
    });
    close(near);
    echo.join();
    close(far);
    close(listening);
    return rate;
}

Scene ten_bodies() {
    Scene scene;
    for (int i = 0; i < 10; ++i) {
        scene.body("ball" + std::to_string(i),
                   {.position = {i + 0.5, 1 + 0.3 * i}, .velocity = {1, 0}, .radius = 0.2, .restitution = 1});
    }
    return scene.wall("", {0, 0}, {10, 0}).wall("", {0, 0}, {0, 99}).wall("", {10, 0}, {10, 99});
}

double step_rate(int pushes, const std::filesystem::path& data = {}) {
    const TestServer server(ten_bodies(), {.clock = ClockKind::manual, .data = data});
    Client bot = server.join();
    double sign = 1;
    return rate_of([&] {
        Batch edits;
        sign = -sign;
        for (int i = 0; i < pushes; ++i) edits.push(BodyId(i + 1), {0.01 * sign, 0});
        bot.step(1, edits);
    });
}

}  // namespace
}  // namespace tautline::testing

int main() try {
    using tautline::testing::step_rate;
    const double echoes = tautline::testing::echo_rate();
    const auto print = [echoes](const char* what, double rate) {
        std::printf("| %s | %.0f | %.1f |\n", what, rate, echoes / rate);
    };
    std::puts("| Round trip | A second | Times an echo's time |\n|---|---|---|");
    print("One byte, echoed", echoes);
    print("A step", step_rate(0));
    print("A push and a step", step_rate(1));
    print("Ten pushes and a step", step_rate(10));
    const std::filesystem::path data =
        std::filesystem::temp_directory_path() / ("tautline-bench-" + std::to_string(getpid()));
    print("A push and a step, stored", step_rate(1, data));
    std::filesystem::remove_all(data);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
