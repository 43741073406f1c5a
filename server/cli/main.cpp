#include <algorithm>
#include <functional>
#include <memory>
#include <new>
#include <string>
#include <thread>

#include <CLI/CLI.hpp>

#include "common/program/run_program.hpp"
#include "common/program/usage.hpp"
#include "common/security/password.hpp"
#include "server/cli/failure.hpp"
#include "server/cli/replay.hpp"
#include "server/cli/scenes.hpp"
#include "server/cli/serve.hpp"
#include "server/cli/simulate.hpp"
#include "server/cli/transfer.hpp"
#include "server/group/limits.hpp"
#include "server/net/lobby/admission_range.hpp"
#include "server/physics/ranges.hpp"
#include "server/scene/scene_error.hpp"
#include "server/store/postgres/connection.hpp"

namespace tautline::cli {
namespace {

constexpr std::uint64_t max_ticks = 1'000'000'000'000;
constexpr std::uint64_t most_rooms = 16'384;
constexpr std::uint64_t most_total_parts = 1'000'000'000;
constexpr std::uint64_t most_retention = 1024 * 1024;  // MiB

/// CLI11's own conversion wraps -1 round to a huge count and reads 010 as octal.
CLI::Validator whole_number(std::uint64_t least, std::uint64_t most) {
    const auto check = [least, most](std::string& text) -> std::string {
        const std::optional<std::uint64_t> value = read_count(text);
        if (!value || *value < least || *value > most) {
            return "must be a whole number from " + std::to_string(least) + " to " + std::to_string(most) + ", not \"" +
                   text + '"';
        }
        text = std::to_string(*value);
        return {};
    };
    return {check, ""};
}

/// An unset shell variable must not quietly turn TLS or storing off.
std::string named(const std::string& path) { return path.empty() ? "must name a file or folder" : ""; }

/// A message about such a folder or file would quote any password.
std::string not_a_url(const std::string& path) {
    return store::postgres::Url::looks_like_one(path) ? "a database's URL goes after --database" : "";
}

CLI::Option* add_database_option(CLI::App& verb, const std::function<void(const std::string&)>& set,
                                 const std::string& what) {
    return verb.add_option_function<std::string>("--database", set, what)->type_name("URL");
}

void add_threads_option(CLI::App& verb, int& threads) {
    threads = std::clamp(static_cast<int>(std::thread::hardware_concurrency()), 1, physics::ranges::max_threads);
    verb.add_option("--threads", threads, "Threads for the physics (default: one a core); the result is the same")
        ->type_name("T")
        ->transform(whole_number(1, physics::ranges::max_threads));
}

void add_limit_options(CLI::App& verb, Admission& admission) {
    namespace range = net::admission_range;
    const auto add = [&verb](const char* flag, std::size_t& value, const std::string& what,
                             const CLI::Validator& check) {
        verb.add_option(flag, value, what + " (default: " + std::to_string(value) + ')')
            ->type_name("N")
            ->transform(check);
    };
    const CLI::Validator count = whole_number(1, range::most_connections);
    add("--max-clients", admission.max_clients, "Clients at a time", count);
    add("--max-handshakes", admission.max_handshakes, "Connections that are still joining", count);
    add("--max-handshakes-per-address", admission.max_handshakes_per_address, "Those from one remote address", count);
    add("--max-message-bytes", admission.max_message_bytes, "The longest message from a client",
        whole_number(range::least_message_bytes, range::most_message_bytes));
    verb.add_option("--max-command-rate", admission.max_command_rate, "One client's commands a second (default: 10000)")
        ->type_name("HZ")
        ->check(number_between(range::least_command_rate, range::most_command_rate));
}

void add_tls_options(CLI::App& verb, ServerOptions& options) {
    CLI::Option* certificate =
        verb.add_option("--tls-cert", options.tls_certificate, "A PEM certificate chain; clients must then use TLS");
    CLI::Option* key = verb.add_option("--tls-key", options.tls_key, "Its PEM private key");
    certificate->type_name("FILE")->check(named)->needs(key);
    key->type_name("FILE")->check(named)->needs(certificate);
}

void add_room_options(CLI::App& verb, ServerOptions& options) {
    const auto set_clock = [&options](const std::string& name) {
        options.clock = name == "manual" ? ClockKind::manual : ClockKind::realtime;
    };
    verb.add_option_function<std::string>("--clock", set_clock,
                                          "On manual, the world moves only when a client steps it")
        ->type_name("KIND")
        ->check(CLI::IsMember({"realtime", "manual"}));
    verb.add_flag("--keep-running", options.keep_running, "Step the main room even when nobody is in it");
    verb.add_option("--max-rooms", options.max_rooms, "Rooms at a time (default: 1024)")
        ->type_name("N")
        ->transform(whole_number(1, most_rooms));
    verb.add_option("--max-total-parts", options.max_total_parts,
                    "Parts of all kinds in all rooms together (default: 4000000)")
        ->type_name("N")
        ->transform(whole_number(1, most_total_parts));
    verb.add_option_function<std::string>(
            "--data", [&options](const std::string& path) { options.data = path; },
            "Keep the rooms in this folder; stored rooms take precedence over SCENE")
        ->type_name("DIR")
        ->check(named)
        ->check(not_a_url);
    verb.add_option_function<std::uint64_t>(
            "--retention", [&options](std::uint64_t size) { options.retention = size << 20U; },
            "How much of each room's past is kept there (default: 32)")
        ->type_name("MIB")
        ->transform(whole_number(1, most_retention));
}

void add_group_options(CLI::App& verb, ServerOptions& options) {
    CLI::Option* database = add_database_option(
        verb, [&options](const std::string& url) { options.database = url; },
        "Keep the rooms in this PostgreSQL database, and share them with every server that has it");
    database->excludes("--data");
    verb.add_option("--advertise", options.advertise,
                    "Where those servers, and clients, reach this one (default: where it listens)")
        ->type_name("HOST[:PORT]")
        ->needs(database);
    verb.add_option("--idle-time", options.idle_time, "How long an empty room of theirs stays in memory (default: 10)")
        ->type_name("S")
        ->check(number_between(group::min_idle_time, group::max_idle_time))
        ->needs(database);
}

void add_web_options(CLI::App& verb, ServeOptions& options) {
    CLI::Option* port =
        verb.add_option("--web-port", options.web_port,
                        "For browsers, /metrics and /healthz (default: 8080, or a free one); 0 picks a free one")
            ->type_name("N")
            ->transform(whole_number(0, UINT16_MAX));
    verb.add_option("--web-prefix", options.web.prefix, "A path that a reverse proxy leaves before the page's own")
        ->type_name("PATH");
    verb.add_option("--web-origin", options.web.origins,
                    "Where people open the page, if through a proxy, as in https://example.org")
        ->type_name("URL")
        ->allow_extra_args(false);
    verb.add_option("--web-published-on", options.web.published_on,
                    "In a container, the address that the port is published on, such as 127.0.0.1")
        ->type_name("ADDR");
    CLI::Option* folder =
        verb.add_option("--web-folder", options.web.folder, "Serve your own front end in place of the page")
            ->type_name("DIR")
            ->check(named);
    verb.add_flag("--no-web", options.no_web, "Open no port for the web")->excludes(port)->excludes(folder);
}

void add_log_options(CLI::App& verb, LogOptions& options) {
    verb.add_option("--log-level", options.level, "The least that is logged (default: info)")
        ->type_name("LEVEL")
        ->check(CLI::IsMember({"debug", "info", "warn", "error", "off"}));
    verb.add_flag("--log-json", options.json, "Log a JSON object a line");
}

void add_serve(CLI::App& program) {
    CLI::App& verb = *program.add_subcommand("serve", "Host a scene for clients to join");
    const auto options = std::make_shared<ServeOptions>();
    verb.add_option("SCENE", options->scene, "A scene file, or the name of a built-in scene (default: playground)")
        ->check(not_a_url);
    verb.add_option("--host", options->server.host, "Where to listen (default: loopback); 0.0.0.0 or :: is everywhere")
        ->type_name("ADDR");
    verb.add_option("--port", options->server.port, "For TCP and UDP (default: 7777); 0 picks a free one")
        ->type_name("N")
        ->transform(whole_number(0, UINT16_MAX));
    const auto set_rate = [options](double rate) {
        options->server.snapshot_rate = rate;
        options->server.every_tick = false;
    };
    verb.add_option_function<double>(
            "--snapshot-rate", set_rate,
            "Never above the tick rate (default: 20, and every tick for viewers of a small world)")
        ->type_name("HZ")
        ->check(number_between(limits::min_snapshot_rate, limits::max_snapshot_rate));
    add_threads_option(verb, options->server.threads);
    verb.add_option("--network-threads", options->server.network_threads,
                    "Spread the clients over this many (default: one for each 256, up to the cores or 8)")
        ->type_name("N")
        ->transform(whole_number(1, net::admission_range::most_network_threads));
    add_room_options(verb, options->server);
    add_group_options(verb, options->server);
    add_web_options(verb, *options);
    verb.add_flag("--stop-with-input", options->stops_with_input, "Stop when standard input ends, as on SIGTERM")
        ->envname("TAUTLINE_STOP_WITH_INPUT");
    add_log_options(verb, options->log);
    verb.add_flag("--json", options->json, "Once listening, print the ports as JSON in place of the banner");
    add_tls_options(verb, options->server);
    add_limit_options(verb, options->server.admission);
    options->server.admission.password = password_from_environment();
    options->server.admission.host_token = host_token_from_environment();
    verb.footer(
        "If TAUTLINE_PASSWORD is set, clients need it to join.\n"
        "Whoever shows TAUTLINE_HOST_TOKEN is a host; without it, the server makes a token.");
    verb.callback([options] { serve(*options); });
}

void add_printing_options(CLI::App& verb, PrintOptions& options) {
    verb.add_option("--every", options.every, "Print every K-th tick (default: 1), and always the first and last")
        ->type_name("K")
        ->transform(whole_number(1, max_ticks));
    add_threads_option(verb, options.threads);
    const auto set_format = [&options](const std::string& name) {
        options.format = name == "csv" ? PrintOptions::Format::csv : PrintOptions::Format::jsonl;
    };
    verb.add_option_function<std::string>("--format", set_format, "A line of JSON a tick (the default), or a table")
        ->type_name("FORMAT")
        ->check(CLI::IsMember({"jsonl", "csv"}));
    verb.add_flag("--events", options.extras.events, "Also print impacts, what strings do, zones and rest");
    verb.add_flag("--tensions", options.extras.tensions, "Also print the tensions of strings, rods and springs");
    verb.add_flag("--energy", options.extras.energy, "Also print the world's kinetic, potential and total energy");
    verb.add_flag("--momentum", options.extras.momentum, "Also print the world's momentum");
}

void add_simulate(CLI::App& program) {
    CLI::App& verb = *program.add_subcommand("simulate", "Step a scene as fast as possible and print what happens");
    const auto options = std::make_shared<SimulateOptions>();
    verb.add_option("SCENE", options->scene, "A scene file, or the name of a built-in scene")->required();
    verb.add_option("--ticks", options->ticks, "How many ticks to run")
        ->type_name("N")
        ->required()
        ->transform(whole_number(0, max_ticks));
    add_printing_options(verb, *options);
    verb.callback([options] { simulate(*options); });
}

void add_replay(CLI::App& program) {
    CLI::App& verb = *program.add_subcommand("replay", "Run a stored room again, and print it as `simulate` does");
    const auto options = std::make_shared<ReplayOptions>();
    CLI::Option* folder =
        verb.add_option("DIR", options->data, "The folder that `serve --data` was given")->check(named);
    add_database_option(
        verb, [options](const std::string& url) { options->database = url; }, "Read a group's database instead")
        ->excludes(folder);
    verb.add_option("--room", options->room, "Default: main")->type_name("NAME");
    verb.add_option("--ticks", options->ticks, "Stop after this many (default: all that are kept)")
        ->type_name("N")
        ->transform(whole_number(0, max_ticks));
    add_printing_options(verb, *options);
    verb.callback([options] { replay(*options); });
}

void add_transfers(CLI::App& program) {
    const auto options = std::make_shared<TransferOptions>();
    const auto add = [&](const char* name, const char* what) -> CLI::App& {
        CLI::App& verb = *program.add_subcommand(name, what);
        verb.add_option("DIR", options->data, "The data folder")->required()->check(named)->check(not_a_url);
        add_database_option(
            verb, [options](const std::string& url) { options->database = url; }, "As for `serve`")
            ->required();
        return verb;
    };
    CLI::App& in = add("import", "Copy a data folder's rooms into a group's database");
    in.add_flag("--replace", options->replaces, "Delete the database's rooms that have the same names");
    in.callback([options] { import_rooms(*options); });
    add("export", "Copy a group's rooms into a new data folder").callback([options] { export_rooms(*options); });
}

void add_scenes(CLI::App& program) {
    CLI::App& verb = *program.add_subcommand("scenes", "List the built-in scenes, or print one");
    const CLI::Option* name = verb.add_option("NAME", "The scene whose file to print");
    verb.callback([name] { name->empty() ? list_scenes() : print_scene(name->as<std::string>()); });
}

void add_all_verbs(CLI::App& program) {
    add_serve(program);
    add_simulate(program);
    add_replay(program);
    add_transfers(program);
    add_scenes(program);
}

ExitStatus status_for(const std::exception& error) {
    if (const auto* failure = dynamic_cast<const Failure*>(&error)) return failure->status();
    const bool is_about_a_file = is_a<scene::SceneError>(error) || is_a<store::StoreError>(error);
    return is_about_a_file ? ExitStatus::bad_usage_or_file : ExitStatus::failed;
}

ProgramFailure explain(const std::exception& error) {
    return {static_cast<int>(status_for(error)),
            is_a<std::bad_alloc>(error) ? "out of memory" : printable(error.what())};
}

}  // namespace
}  // namespace tautline::cli

int main(int argc, char** argv) {
    return tautline::run_program({.name = "tautline-server",
                                  .summary = "Hosts and simulates 2D worlds of balls, strings and walls.",
                                  .add_verbs = tautline::cli::add_all_verbs,
                                  .explain = tautline::cli::explain},
                                 {argv + 1, argv + argc});
}
