#include "server/cli/serve.hpp"

#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <thread>
#include <utility>

#include <fmt/format.h>
#include <spdlog/logger.h>

#include "common/security/secrets.hpp"
#include "common/security/token_file.hpp"
#include "server/cli/banner.hpp"
#include "server/cli/failure.hpp"
#include "server/cli/output.hpp"
#include "server/cli/page.hpp"
#include "server/scene/load.hpp"

namespace tautline::cli {
namespace {

constexpr std::chrono::milliseconds stop_limit{1500};

/// Call before any thread starts: threads inherit the mask, which leaves the signals to `sigwait`.
sigset_t hold_stop_signals() {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    return signals;
}

/// Whoever holds the other end of that pipe then cannot leave a server behind, even if it is killed.
void stop_when_input_ends() {
    std::thread([] {
        char ignored = 0;
        while (read(STDIN_FILENO, &ignored, 1) > 0) continue;
        kill(getpid(), SIGTERM);
    }).detach();
}

/// Each client takes a file descriptor, and the usual soft limit is 1,024. Returns the new limit.
rlim_t raise_file_limit() {
    rlimit limit{};
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return RLIM_INFINITY;
    const rlim_t before = std::exchange(limit.rlim_cur, limit.rlim_max);
    return setrlimit(RLIMIT_NOFILE, &limit) == 0 ? limit.rlim_cur : before;
}

/// Left alone, the allocator comes to keep 64 MiB of freed memory for each thread, which no trimming gives back.
void limit_kept_memory() {
    constexpr int mebibyte = 1024 * 1024;
    mallopt(M_TRIM_THRESHOLD, 4 * mebibyte);
    mallopt(M_MMAP_THRESHOLD, 32 * mebibyte);  // What it would rise to, so that snapshots need no system call.
}

void warn_of_risks(const ServerOptions& options, const app::Server& server, rlim_t file_limit) {
    if (file_limit < options.admission.max_clients) {
        options.log->warn("the system allows {} open files, so fewer clients than that can join; raise `ulimit -Hn`",
                          file_limit);
    }
    if (server.loopback_only() || !options.tls_certificate.empty()) return;
    options.log->warn(
        "open to the network without TLS: anyone on the path can read {}the host token, the world and every command, "
        "and act as any player; use --tls-cert and --tls-key",
        options.admission.password.empty() ? "" : "the password, ");
}

ServerOptions complete(const ServeOptions& options) {
    ServerOptions server = options.server;
    if (server.admission.host_token.empty() && !server.database) server.admission.host_token = unguessable_token();
    if (!options.no_web) {
        WebOptions& web = server.web.emplace(options.web);
        web.port = options.web_port.value_or(server.port == 0 ? 0 : web.port);
        web.any_port_will_do = !options.web_port;
        web.files = web.folder.empty() ? page_files() : package_files();
    }
    server.log = make_log(options.log);
    return server;
}

/// Returns whether changes were lost. Whatever holds the server up, the process ends soon after this is called. That is
/// no worse than a kill, which loses nothing that has been answered.
bool stop_in_time(app::Server& server) {
    const auto loses_changes = std::make_shared<std::atomic<bool>>(server.has_unstored_changes());
    std::thread([loses_changes] {
        std::this_thread::sleep_for(stop_limit);
        std::_Exit(*loses_changes ? EXIT_FAILURE : EXIT_SUCCESS);
    }).detach();
    server.stop();
    return *loses_changes = server.has_unstored_changes();
}

std::string ports_as_json(const app::Server& server) {
    return fmt::format("{{\"port\": {}, \"web_port\": {}}}\n", server.port(),
                       server.web_port() ? std::to_string(*server.web_port()) : "null");
}

}  // namespace

void serve(const ServeOptions& options) {
    scene::Scene scene = scene::load(options.scene);
    const sigset_t stop_signals = hold_stop_signals();
    std::signal(SIGPIPE, SIG_IGN);  // The world goes on if whoever read the log has gone.
    std::signal(SIGXFSZ, SIG_IGN);  // A limit on the size of files then reads as a full disk.
    if (options.stops_with_input) stop_when_input_ends();
    limit_kept_memory();
    const rlim_t file_limit = raise_file_limit();
    const ServerOptions settings = complete(options);
    const bool made_token = options.server.admission.host_token.empty();
    bool loses_changes = false;
    try {
        app::Server server(std::move(scene), settings);
        if (settings.web && settings.web->folder.empty()) {
            server.serve_file(site_file_name, site_file(address_for_others(settings, server)));
        }
        std::optional<TokenFile> token_file;
        try {
            if (made_token) token_file.emplace(server.port(), server.host_token());
        } catch (const std::runtime_error& error) {
            settings.log->warn("{}; hosts need TAUTLINE_HOST_TOKEN", error.what());
        }
        print_result(options.json ? ports_as_json(server) : banner(settings, server, options.scene, made_token));
        flush_results();
        warn_of_risks(settings, server, file_limit);
        int signal = 0;
        sigwait(&stop_signals, &signal);
        settings.log->info("stopping on {}", signal == SIGINT ? "SIGINT" : "SIGTERM");
        token_file.reset();
        loses_changes = stop_in_time(server);
    } catch (const net::ListenError& error) {
        throw Failure(ExitStatus::cannot_listen, error.what());
    } catch (const std::invalid_argument& error) {
        throw Failure(ExitStatus::bad_usage_or_file, error.what());
    }
    finish_log(loses_changes ? EXIT_FAILURE : EXIT_SUCCESS);
    if (loses_changes) throw Failure(ExitStatus::failed, "the latest changes could not be stored");
}

}  // namespace tautline::cli
