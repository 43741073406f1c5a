#include "server/cli/serve.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <thread>
#include <utility>

#include <spdlog/async.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>
#include <tautline/printable.hpp>

#include "server/cli/failure.hpp"
#include "server/cli/output.hpp"
#include "server/scene/load.hpp"

namespace tautline::cli {
namespace {

// Beyond this the oldest lines are dropped, so that a blocked terminal cannot hold up a tick.
constexpr std::size_t max_waiting_log_lines = 8192;

constexpr std::chrono::seconds log_flush_limit{2};

/// Call before any thread starts: threads inherit the mask, which leaves the signals to `sigwait`.
sigset_t hold_stop_signals() {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    return signals;
}

/// Each client takes a file descriptor, and the usual soft limit is 1,024. Returns the new limit.
rlim_t raise_file_limit() {
    rlimit limit{};
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return RLIM_INFINITY;
    const rlim_t before = std::exchange(limit.rlim_cur, limit.rlim_max);
    return setrlimit(RLIMIT_NOFILE, &limit) == 0 ? limit.rlim_cur : before;
}

void warn_of_risks(const app::ServerOptions& options, const app::Server& server, rlim_t file_limit) {
    if (file_limit < options.admission.max_clients) {
        options.log->warn("the system allows {} open files, so fewer clients than that can join; raise `ulimit -Hn`",
                          file_limit);
    }
    if (server.loopback_only() || !options.tls_certificate.empty()) return;
    options.log->warn(
        "open to the network without TLS: anyone on the path can read {}the world and every command, and act as any "
        "player; use --tls-cert and --tls-key",
        options.admission.password.empty() ? "" : "the password, ");
}

std::string who_can_join(const app::ServerOptions& options, const app::Server& server) {
    if (server.loopback_only()) return "Only this machine can join; --host 0.0.0.0 opens it to the network.";
    if (!options.admission.password.empty()) return "It is open to the network, for those who have TAUTLINE_PASSWORD.";
    return "It is open to the network: anyone who can reach it can join, unless you set TAUTLINE_PASSWORD.";
}

std::shared_ptr<spdlog::logger> make_log() {
    spdlog::init_thread_pool(max_waiting_log_lines, 1);
    auto log = spdlog::create_async_nb<spdlog::sinks::stderr_color_sink_mt>("tautline");
    log->set_pattern("%Y-%m-%d %T.%e %^%l%$: %v");
    return log;
}

/// Writes out the log, but exits without it if standard error is a pipe that nobody empties.
void finish_log() {
    std::thread([] {
        std::this_thread::sleep_for(log_flush_limit);
        std::_Exit(EXIT_SUCCESS);
    }).detach();
    spdlog::shutdown();
}

/// What a client should dial.
std::string dial_name(const std::string& host) {
    if (host.empty()) return "localhost";
    if (host != "0.0.0.0" && host != "::") return host.find(':') == std::string::npos ? host : '[' + host + ']';
    std::array<char, 256> name{};
    return gethostname(name.data(), name.size() - 1) == 0 ? name.data() : "localhost";
}

std::string banner(const ServeOptions& options, const std::string& title, const app::Server& server) {
    const std::string address = fmt::format("{}:{}", printable(dial_name(options.server.host)), server.port());
    const bool is_default = options.server.host.empty() && server.port() == default_port;
    return fmt::format(
        "Hosting \"{}\" at {} (TCP and UDP), {:g} snapshots a second.\n{}\n"
        "Join with `tautline view{}{}`. Stop with Ctrl-C.\n",
        printable(title.empty() ? options.scene : title), address, server.snapshot_rate(),
        who_can_join(options.server, server), is_default ? "" : " --server " + address,
        options.server.tls_certificate.empty() ? "" : " --tls");
}

}  // namespace

void serve(const ServeOptions& options) {
    scene::Scene scene = scene::load(options.scene);
    const std::string title = scene.title;

    const sigset_t stop_signals = hold_stop_signals();
    std::signal(SIGPIPE, SIG_IGN);  // The world goes on if whoever read the log has gone.
    const rlim_t file_limit = raise_file_limit();
    scene.set_threads(options.threads);
    app::ServerOptions server_options = options.server;
    server_options.log = make_log();

    try {
        const app::Server server(std::move(scene), server_options);
        print_result(options.json ? fmt::format("{{\"port\": {}}}\n", server.port()) : banner(options, title, server));
        flush_results();
        warn_of_risks(server_options, server, file_limit);

        int signal = 0;
        sigwait(&stop_signals, &signal);
        server_options.log->info("stopping on {}", signal == SIGINT ? "SIGINT" : "SIGTERM");
    } catch (const net::ListenError& error) {
        throw Failure(ExitStatus::cannot_listen, error.what());
    } catch (const std::invalid_argument& error) {
        throw Failure(ExitStatus::bad_usage_or_file, error.what());
    }
    finish_log();
}

}  // namespace tautline::cli
