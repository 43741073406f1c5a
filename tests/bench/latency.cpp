// Prints how soon `sample()` shows a state, a player's own flick or drag, and another player's. latency.mjs adds the
// page's rows to the same table.

#include <algorithm>
#include <cstdio>
#include <functional>
#include <map>
#include <string>
#include <thread>
#include <tuple>
#include <vector>

#include <tautline/testing/test_server.hpp>

#include "common/time.hpp"

namespace tautline::testing {
namespace {

using namespace std::chrono_literals;

constexpr Duration frame_period = from_seconds(1 / 59.5);  // So that frames fall at every phase of a tick.
constexpr Duration warm_up = 3s;
constexpr int trials = 20;
constexpr double visible = 0.005;  // m; about half a pixel in a view of the whole world.

const char* const scene = R"({"gravity": [0, 0],
    "walls": [{"a": [-5, -3], "b": [5, -3]}, {"a": [-5, 3], "b": [5, 3]}],
    "bodies": [{"name": "ball", "position": [0, 0], "radius": 0.3, "deceleration": 20},
               {"position": [4, 0], "velocity": [0, 3], "restitution": 1}]})";

/// Calls `draw` at each frame until it returns false.
void animate(const std::function<bool()>& draw) {
    do {
        std::this_thread::sleep_until(Time{} + (Clock::now().time_since_epoch() / frame_period + 1) * frame_period);
    } while (draw());
}

void animate_for(Duration span, const std::function<void()>& draw) {
    animate([&, end = Clock::now() + span] {
        draw();
        return Clock::now() < end;
    });
}

void print_row(const std::string& what, const char* unit, std::vector<double> figures) {
    std::ranges::sort(figures);
    std::printf("| `sample()` | %s | %.0f %s | %.0f %s |\n", what.c_str(), figures[figures.size() / 2], unit,
                figures[figures.size() * 95 / 100], unit);
}

double milliseconds_of(Duration span) { return 1000 * to_seconds(span); }

void measure_states(const TestServer& server) {
    const Client viewer = server.join(Role::player, {.snapshots = SnapshotForm::compact});
    animate_for(warm_up, [&] { std::ignore = viewer.sample(); });
    std::map<double, Time> arrivals;  // By world time, as is the next.
    std::map<double, Time> frames;
    {
        const std::jthread listener([&](const std::stop_token& stop) {
            for (std::uint64_t sequence = viewer.latest().sequence; !stop.stop_requested();) {
                const Snapshot next = viewer.next_snapshot(sequence, patience).value();
                arrivals.emplace(next.time, Clock::now());
                sequence = next.sequence;
            }
        });
        animate_for(6s, [&] {
            const double time = viewer.sample().time;
            frames.emplace(time, Clock::now());
        });
    }
    std::vector<double> waits;
    for (const auto& [time, arrival] : arrivals) {
        const auto frame = frames.lower_bound(time);
        if (frame != frames.end()) waits.push_back(milliseconds_of(frame->second - arrival));
    }
    print_row("a state's arrival to its being drawn", "ms", waits);
}

void measure_acts(const TestServer& server, const std::string& name, const std::function<void(Client&, Vec2)>& act) {
    const ClientOptions options{.snapshots = SnapshotForm::compact, .simulated_link = LinkConditions{.delay = 50ms}};
    Client player = server.join(Role::player, options);
    const Client other = server.join(Role::player, options);
    const auto ball_of = [](const Client& client) { return client.sample().body("ball").position; };
    const auto draw_both = [&] { std::ignore = ball_of(player) + ball_of(other); };
    animate_for(warm_up, draw_both);

    std::vector<double> own_frames;
    std::vector<double> others_waits;
    for (int trial = 0; trial < trials; ++trial) {
        const Vec2 rest = ball_of(player);
        std::this_thread::sleep_for(frame_period * trial / trials);
        const Time start = Clock::now();
        act(player, {trial % 2 == 0 ? 1.0 : -1.0, 0});
        int frames = 0;
        bool has_moved = false;
        animate([&] {
            frames += has_moved ? 0 : 1;
            has_moved = length(ball_of(player) - rest) > visible || has_moved;
            return length(ball_of(other) - rest) <= visible && Clock::now() < start + patience;
        });
        others_waits.push_back(milliseconds_of(Clock::now() - start));
        own_frames.push_back(frames);
        std::ignore = player.let_go_async();
        animate_for(1200ms, draw_both);
    }
    print_row("my " + name + " to my body's moving", "frames", own_frames);
    print_row("my " + name + " to another player's seeing it", "ms", others_waits);
}

}  // namespace
}  // namespace tautline::testing

int main() try {
    namespace testing = tautline::testing;
    using tautline::Client;
    using tautline::Vec2;
    const testing::TestServer server{std::string(testing::scene)};
    std::puts("| In | From, and to | Median | 95th percentile |\n|---|---|---|---|");
    testing::measure_states(server);
    testing::measure_acts(server, "flick", [](Client& player, Vec2 way) { player.push_async("ball", way * 4); });
    testing::measure_acts(server, "drag", [](Client& player, Vec2 way) {
        player.grab_async("ball", player.latest().body("ball").position + way / 2);
    });
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
