#include "client/cli/watch.hpp"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <thread>

#include "client/cli/output.hpp"
#include "client/cli/room_text.hpp"
#include "common/time.hpp"

namespace tautline::client_cli {
namespace {

constexpr std::chrono::milliseconds stop_check_interval{50};
constexpr std::chrono::milliseconds readings_check_interval{10};

std::atomic<bool> signalled = false;

/// Without SA_RESTART, so that a signal also ends a write to a reader that has stalled.
void catch_stop_signals() {
    struct sigaction action{};
    action.sa_handler = [](int) { signalled = true; };
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
}

bool running(Time end) { return !signalled && Clock::now() < end; }

/// Tells the user when the connection breaks and when it is back.
class ConnectionLog {
public:
    /// Throws ConnectionError once it has ended for good.
    void report(const ConnectionStatus& status) {
        if (status.ended) throw ConnectionError(*status.ended);
        if (status.reconnecting.has_value() == reconnecting_) return;
        reconnecting_ = !reconnecting_;
        if (reconnecting_) {
            std::fprintf(stderr, "tautline: %s; reconnecting\n", status.reconnecting->what());
        } else {
            std::fputs("tautline: reconnected\n", stderr);
        }
    }

private:
    bool reconnecting_ = false;
};

void print_snapshots(const Client& client, Time end, SnapshotPrinter& print_snapshot) {
    ConnectionLog log;
    std::optional<Snapshot> snapshot = client.latest();
    std::uint64_t printed = 0;
    do {
        if (snapshot) {
            if (!print_snapshot(*snapshot)) return;
            printed = snapshot->sequence;
        }
        const auto left = std::chrono::ceil<std::chrono::milliseconds>(end - Clock::now());
        snapshot = client.next_snapshot(printed, std::min(left, stop_check_interval));
        if (const ConnectionStatus status = client.status(); !status.ended) log.report(status);
    } while (running(end));
}

void print_frames(const Client& client, Time end, Duration interval, SnapshotPrinter& print_snapshot) {
    ConnectionLog log;
    Time next_frame = Clock::now();
    while (running(end)) {
        const ConnectionStatus status = client.status();
        log.report(status);
        if (const Time now = Clock::now(); now >= next_frame) {
            next_frame += interval * (1 + (now - next_frame) / interval);  // Skips frames that it is too late for.
            const double time = client.render_time();
            const Snapshot frame = client.sample(time);
            // Just after joining, the time to draw is still before the first snapshot.
            if (frame.time <= time && !status.reconnecting && !print_snapshot(frame)) return;
        }
        std::this_thread::sleep_until(std::min({next_frame, end, Clock::now() + stop_check_interval}));
    }
}

/// Calls `follow` with the time at which to stop.
void run_for(const Client& client, std::optional<double> seconds, const std::function<void(Time)>& follow) {
    catch_stop_signals();
    follow(seconds ? Clock::now() + from_seconds(*seconds) : Time::max());
    if (const auto broken = client.status().reconnecting; broken && !signalled) throw ConnectionError(*broken);
}

}  // namespace

void watch(const Client& client, const WatchOptions& options) {
    run_for(client, options.seconds, [&](Time end) {
        SnapshotPrinter printer(options.routes);
        options.fps ? print_frames(client, end, from_seconds(1 / *options.fps), printer)
                    : print_snapshots(client, end, printer);
    });
}

Subscription subscription_for(const EventsOptions& options) {
    const auto named = [&options](const char* kind) { return std::ranges::count(options.kinds, kind) > 0; };
    const auto wanted = [&](const char* kind) { return options.kinds.empty() || named(kind); };
    return {wanted("impacts"),  options.min_impulse, wanted("strings"),  wanted("zones"),
            wanted("removals"), wanted("rest"),      wanted("messages"), named("readings"),
            named("tensions"),  /*people=*/false,    wanted("wraps"),    named("presence")};
}

void print_events(Client client, std::optional<double> seconds) {
    run_for(client, seconds, [&client](Time end) {
        ConnectionLog log;
        std::pair<std::uint64_t, std::uint64_t> printed;  // The readings' epoch and tick.
        while (running(end)) {
            const std::optional<Event> event = client.next_event(readings_check_interval);
            if (event && !print(json_of(*event) + '\n')) return;
            if (const std::optional<Readings> now = client.readings();
                now && std::pair(now->epoch, now->tick) != printed) {
                printed = {now->epoch, now->tick};
                if (!print(json_of(*now) + '\n')) return;
            }
            if (!event) log.report(client.status());
        }
    });
}

}  // namespace tautline::client_cli
