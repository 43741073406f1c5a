#include <algorithm>
#include <charconv>
#include <memory>
#include <new>
#include <string>
#include <thread>

#include <CLI/CLI.hpp>

#include "common/password.hpp"
#include "common/usage.hpp"
#include "server/cli/failure.hpp"
#include "server/cli/output.hpp"
#include "server/cli/scenes.hpp"
#include "server/cli/serve.hpp"
#include "server/cli/simulate.hpp"
#include "server/physics/ranges.hpp"
#include "server/scene/scene_error.hpp"

namespace tautline::cli {
namespace {

constexpr std::uint64_t max_ticks = 1'000'000'000'000;

/// CLI11's own conversion wraps -1 round to a huge count and reads 010 as octal.
CLI::Validator whole_number(std::uint64_t least, std::uint64_t most) {
    const auto check = [least, most](std::string& text) -> std::string {
        std::uint64_t value = 0;
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
        if (error != std::errc() || end != text.data() + text.size() || value < least || value > most) {
            return "must be a whole number from " + std::to_string(least) + " to " + std::to_string(most) + ", not \"" +
                   text + '"';
        }
        text = std::to_string(value);
        return {};
    };
    return {check, ""};
}

void add_threads_option(CLI::App& verb, int& threads) {
    threads = std::clamp(static_cast<int>(std::thread::hardware_concurrency()), 1, physics::ranges::max_threads);
    verb.add_option("--threads", threads, "Threads for the physics (default: one a core); the result is the same")
        ->type_name("T")
        ->transform(whole_number(1, physics::ranges::max_threads));
}

void add_limit_options(CLI::App& verb, net::Admission& admission) {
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

void add_tls_options(CLI::App& verb, app::ServerOptions& options) {
    // An unset shell variable must not quietly turn TLS off.
    const auto named = [](const std::string& file) -> std::string { return file.empty() ? "must name a file" : ""; };
    CLI::Option* certificate =
        verb.add_option("--tls-cert", options.tls_certificate, "A PEM certificate chain; clients must then use TLS");
    CLI::Option* key = verb.add_option("--tls-key", options.tls_key, "Its PEM private key");
    certificate->type_name("FILE")->check(named)->needs(key);
    key->type_name("FILE")->check(named)->needs(certificate);
}

void add_serve(CLI::App& program) {
    CLI::App& verb = *program.add_subcommand("serve", "Host a scene for clients to join");
    const auto options = std::make_shared<ServeOptions>();
    verb.add_option("SCENE", options->scene, "A scene file, or the name of a built-in scene (default: playground)");
    verb.add_option("--host", options->server.host, "Where to listen (default: loopback); 0.0.0.0 or :: is everywhere")
        ->type_name("ADDR");
    verb.add_option("--port", options->server.port, "For TCP and UDP (default: 7777); 0 picks a free one")
        ->type_name("N")
        ->transform(whole_number(0, UINT16_MAX));
    verb.add_option("--snapshot-rate", options->server.snapshot_rate, "Default: 20, and never above the tick rate")
        ->type_name("HZ")
        ->check(number_between(limits::min_snapshot_rate, limits::max_snapshot_rate));
    add_threads_option(verb, options->threads);
    verb.add_flag("--json", options->json, "Once listening, print the port as JSON in place of the banner");
    add_tls_options(verb, options->server);
    add_limit_options(verb, options->server.admission);
    options->server.admission.password = password_from_environment();
    verb.footer("If TAUTLINE_PASSWORD is set, clients need it to join.");
    verb.callback([options] { serve(*options); });
}

void add_simulate(CLI::App& program) {
    CLI::App& verb = *program.add_subcommand("simulate", "Step a scene as fast as possible and print what happens");
    const auto options = std::make_shared<SimulateOptions>();
    verb.add_option("SCENE", options->scene, "A scene file, or the name of a built-in scene")->required();
    verb.add_option("--ticks", options->ticks, "How many ticks to run")
        ->type_name("N")
        ->required()
        ->transform(whole_number(0, max_ticks));
    verb.add_option("--every", options->every, "Print every K-th tick (default: 1), and always the first and last")
        ->type_name("K")
        ->transform(whole_number(1, max_ticks));
    add_threads_option(verb, options->threads);
    const auto set_format = [options](const std::string& name) {
        options->format = name == "csv" ? SimulateOptions::Format::csv : SimulateOptions::Format::jsonl;
    };
    verb.add_option_function<std::string>("--format", set_format, "A line of JSON a tick (the default), or a table")
        ->type_name("FORMAT")
        ->check(CLI::IsMember({"jsonl", "csv"}));
    verb.add_flag("--events", options->extras.events, "Also print impacts, taut and slack strings, zones and rest");
    verb.add_flag("--tensions", options->extras.tensions, "Also print each string's tension");
    verb.add_flag("--energy", options->extras.energy, "Also print the world's kinetic, potential and total energy");
    verb.add_flag("--momentum", options->extras.momentum, "Also print the world's momentum");
    verb.callback([options] { simulate(*options); });
}

void add_scenes(CLI::App& program) {
    CLI::App& verb = *program.add_subcommand("scenes", "List the built-in scenes, or print one");
    const CLI::Option* name = verb.add_option("NAME", "The scene whose file to print");
    verb.callback([name] { name->empty() ? list_scenes() : print_scene(name->as<std::string>()); });
}

void run(int argc, char** argv) {
    CLI::App program("Hosts and simulates 2D worlds of balls, strings and walls.", "tautline-server");
    program.set_version_flag("--version", "tautline-server " TAUTLINE_VERSION);
    program.require_subcommand(1);
    add_serve(program);
    add_simulate(program);
    add_scenes(program);
    try {
        program.parse(argc, argv);  // Runs the chosen verb's callback.
    } catch (const CLI::Success& help_or_version) {
        program.exit(help_or_version);
    } catch (const CLI::ParseError& error) {
        throw Failure(ExitStatus::bad_usage_or_file, explain_usage(error, program));
    }
}

int fail(ExitStatus status, const char* message) {
    print_message(message);
    return static_cast<int>(status);
}

}  // namespace
}  // namespace tautline::cli

int main(int argc, char** argv) {
    using tautline::cli::ExitStatus;
    using tautline::cli::fail;
    try {
        tautline::cli::run(argc, argv);
        return static_cast<int>(ExitStatus::done);
    } catch (const tautline::cli::Failure& failure) {
        return fail(failure.status(), failure.what());
    } catch (const tautline::scene::SceneError& error) {
        return fail(ExitStatus::bad_usage_or_file, error.what());
    } catch (const std::bad_alloc&) {
        return fail(ExitStatus::failed, "out of memory");
    } catch (const std::exception& error) {
        return fail(ExitStatus::failed, error.what());
    }
}
