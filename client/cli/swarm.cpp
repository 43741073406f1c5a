#include "client/cli/swarm.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <exception>
#include <mutex>
#include <numbers>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "client/cli/output.hpp"
#include "client/cli/reply_timer.hpp"
#include "common/program/state_line.hpp"

namespace tautline::client_cli {
namespace {

constexpr rlim_t files_per_bot = 2;  // A socket each for TCP and UDP.
constexpr rlim_t spare_files = 32;

/// Hides the round trips of joining, yet is far below what a server allows of unfinished handshakes.
constexpr std::size_t joins_at_once = 8;

constexpr double push_speed = 0.01;  // m/s

/// Steps of this angle (rad) never favour a direction, so the pushes do not add up.
constexpr double golden_angle = 2 * std::numbers::pi / std::numbers::phi;

void raise_file_limit(std::size_t bots) {
    const rlim_t needed = bots * files_per_bot + spare_files;
    rlimit limit{};
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
    limit.rlim_cur = std::max(limit.rlim_cur, std::min(limit.rlim_max, 2 * needed));  // A reconnection may overlap.
    if (limit.rlim_cur >= needed && setrlimit(RLIMIT_NOFILE, &limit) == 0) return;
    throw std::runtime_error(std::to_string(bots) + " clients need " + std::to_string(needed) +
                             " open files, and the hard limit is " + std::to_string(limit.rlim_max) +
                             "; use fewer, or raise it as root with `ulimit -Hn`");
}

struct Crowd {
    std::vector<Client> bots;
    std::exception_ptr first_failure;
};

/// Stops at the first failure, since the rest would each wait to fail alike.
Crowd gather(const std::function<Client()>& join, std::size_t count) {
    Crowd crowd;
    std::mutex mutex;
    std::size_t begun = 0;
    const auto keep_joining = [&] {
        std::unique_lock lock(mutex);
        while (begun < count && !crowd.first_failure) {
            ++begun;
            lock.unlock();
            try {
                Client bot = join();
                lock.lock();
                crowd.bots.push_back(std::move(bot));
            } catch (const std::exception&) {
                if (!lock) lock.lock();
                if (!crowd.first_failure) crowd.first_failure = std::current_exception();
            }
        }
    };
    std::vector<std::jthread> joiners(std::min(count, joins_at_once));
    for (std::jthread& joiner : joiners) joiner = std::jthread(keep_joining);
    joiners.clear();
    return crowd;
}

struct Target {
    BodyId id;
    double mass;
};

std::vector<Target> free_bodies(const Client& bot) {
    const Snapshot snapshot = bot.latest();
    std::vector<Target> targets;
    for (const BodyInfo& body : snapshot.structure->bodies) {
        if (!body.fixed) targets.push_back({body.id, body.mass});
    }
    return targets;
}

/// The bots take turns, so that each pushes once a second.
void push_for(double seconds, std::vector<Client>& bots, ReplyTimer& timer) {
    const Time start = Clock::now();
    const auto turns_a_second = static_cast<double>(bots.size());
    std::vector<Target> targets;
    Time previous;
    for (std::uint64_t turn = 0; static_cast<double>(turn) < seconds * turns_a_second; ++turn) {
        // Those of one millisecond go together, so that a large swarm does not wake for each.
        const Time due = start + std::chrono::floor<std::chrono::milliseconds>(
                                     from_seconds(static_cast<double>(turn) / turns_a_second));
        if (std::exchange(previous, due) != due) timer.collect_until(due);
        std::this_thread::sleep_until(due);

        Client& bot = bots[turn % bots.size()];
        if (turn % bots.size() == 0) targets = free_bodies(bot);
        if (targets.empty()) continue;
        const Target& target = targets[turn % targets.size()];
        const double angle = static_cast<double>(turn) * golden_angle;
        const Time sent = Clock::now();
        timer.add(sent, bot.push_async(target.id, Vec2{std::cos(angle), std::sin(angle)} * (push_speed * target.mass)));
    }
    const Time end = start + from_seconds(seconds);
    timer.collect_until(end);
    std::this_thread::sleep_until(end);
}

struct Reading {
    std::uint64_t snapshots;
    Time time;
};

std::vector<Reading> read_counts(const std::vector<Client>& bots) {
    std::vector<Reading> readings;
    readings.reserve(bots.size());
    for (const Client& bot : bots) readings.push_back({bot.snapshots_received(), Clock::now()});
    return readings;
}

double lowest_rate(const std::vector<Reading>& before, const std::vector<Reading>& after) {
    double lowest = HUGE_VAL;
    for (std::size_t i = 0; i < before.size(); ++i) {
        const auto snapshots = static_cast<double>(after[i].snapshots - before[i].snapshots);
        lowest = std::min(lowest, snapshots / to_seconds(after[i].time - before[i].time));
    }
    return lowest;
}

std::string to_hundredths(std::optional<double> value) {
    if (!value) return "null";
    std::string text;
    append_json_number(text, std::round(*value * 100) / 100);
    return text;
}

void print_figures(std::size_t connected, double snapshot_rate, const ReplyTimer& timer) {
    const Latencies& latencies = timer.latencies();
    std::string line = R"({"connected": )" + std::to_string(connected);
    line += R"(, "min_snapshots_per_second": )" + to_hundredths(snapshot_rate);
    line += R"(, "command_ms_p50": )" + to_hundredths(latencies.percentile(50));
    line += R"(, "command_ms_p99": )" + to_hundredths(latencies.percentile(99));
    line += R"(, "commands": )" + std::to_string(latencies.count());
    line += R"(, "failed_commands": )" + std::to_string(timer.failures());
    print(line + "}\n");
}

}  // namespace

void swarm(const std::function<Client()>& join, const SwarmOptions& options, Duration timeout) {
    raise_file_limit(options.clients);
    Crowd crowd = gather(join, options.clients);
    if (crowd.bots.empty()) std::rethrow_exception(crowd.first_failure);
    std::fprintf(stderr, "%zu of %zu clients joined; measuring for %g s\n", crowd.bots.size(), options.clients,
                 options.seconds);

    ReplyTimer timer;
    const std::vector<Reading> before = read_counts(crowd.bots);
    push_for(options.seconds, crowd.bots, timer);
    const double snapshot_rate = lowest_rate(before, read_counts(crowd.bots));
    timer.collect_until(Clock::now() + timeout);
    timer.give_up();

    std::size_t connected = 0;
    for (const Client& bot : crowd.bots) {
        const ConnectionStatus status = bot.status();
        if (!status.ended && !status.reconnecting) ++connected;
        if (status.ended && !crowd.first_failure) crowd.first_failure = std::make_exception_ptr(*status.ended);
    }
    print_figures(connected, snapshot_rate, timer);
    if (crowd.first_failure) std::rethrow_exception(crowd.first_failure);
}

}  // namespace tautline::client_cli
