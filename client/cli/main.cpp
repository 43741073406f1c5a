#include <atomic>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include <tautline/client.hpp>

#include "client/cli/commands.hpp"
#include "client/cli/dial.hpp"
#include "client/cli/output.hpp"
#include "client/cli/swarm.hpp"
#include "client/cli/view.hpp"
#include "client/cli/watch.hpp"
#include "common/time.hpp"
#include "common/usage.hpp"

namespace tautline::client_cli {
namespace {

enum class ExitStatus : std::uint8_t { done = 0, refused = 1, bad_usage_or_file = 2, cannot_connect = 3 };

constexpr double min_fps = 0.01;
constexpr double max_fps = 1000;
constexpr double min_swarm_seconds = 0.1;

void add_seconds_option(CLI::App& verb, std::optional<double>& seconds) {
    verb.add_option("--seconds", seconds, "Stop after this long")
        ->type_name("S")
        ->check(number_between(0, max_seconds));
}

void add_view(CLI::App& program) {
    CLI::App& verb = *program.add_subcommand("view", "Open a window on the world, in which you can flick bodies");
    const auto dial = add_dial_options(verb, Transport::automatic);
    add_transport_option(verb, dial);
    const auto options = std::make_shared<ViewOptions>();
    add_seconds_option(verb, options->seconds);
    verb.add_option("--screenshot", options->screenshot, "Save the last frame as a PNG; without --seconds, the first")
        ->type_name("FILE");
    verb.callback([dial, options] { view([dial] { return dial->join(); }, *options); });
}

void add_watch(CLI::App& program) {
    CLI::App& verb = *program.add_subcommand("watch", "Print the world as it moves, a line of JSON a snapshot");
    const auto dial = add_dial_options(verb, Transport::automatic);
    add_transport_option(verb, dial);
    const auto options = std::make_shared<WatchOptions>();
    add_seconds_option(verb, options->seconds);
    verb.add_option("--fps", options->fps, "Print this many interpolated frames a second, as a window would draw them")
        ->type_name("F")
        ->check(number_between(min_fps, max_fps));
    verb.callback([dial, options] { watch(dial->join(), *options); });
}

void add_state(CLI::App& program) {
    CLI::App& verb = *program.add_subcommand("state", "Print the world's exact state now, as a line of JSON");
    const auto dial = add_dial_options(verb, Transport::tcp);
    verb.callback([dial] { SnapshotPrinter()(dial->join().state()); });
}

/// NaN and infinity pass, so that the server gives its own reason for refusing them.
CLI::Option* add_number(CLI::App& verb, const std::string& name, const std::string& meaning) {
    const CLI::Validator number(
        [](const std::string& text) { return read_number(text) ? "" : "must be a number, not \"" + text + '"'; }, "");
    return verb.add_option(name, meaning)->check(number);
}

/// Zero if the two were left out.
Vec2 vector_of(const CLI::Option* x, const CLI::Option* y) {
    if (x->empty()) return {};
    return {*read_number(x->results().front()), *read_number(y->results().front())};
}

void add_push(CLI::App& program) {
    CLI::App& verb = *program.add_subcommand("push", "Give a body an impulse, and print the tick at which it applied");
    const auto dial = add_dial_options(verb, Transport::tcp);
    const CLI::Option* body = verb.add_option("BODY", "A name, or an id")->required();
    const CLI::Option* x = add_number(verb, "X", "N s to the right")->required();
    const CLI::Option* y = add_number(verb, "Y", "N s upward")->required();
    verb.callback([=] { push(dial->join(), body->results().front(), vector_of(x, y)); });
}

void add_place(CLI::App& program) {
    CLI::App& verb = *program.add_subcommand("place", "Put a body somewhere else, at rest or with a velocity");
    const auto dial = add_dial_options(verb, Transport::tcp);
    const CLI::Option* body = verb.add_option("BODY", "A name, or an id")->required();
    const CLI::Option* x = add_number(verb, "X", "m to the right")->required();
    const CLI::Option* y = add_number(verb, "Y", "m upward")->required();
    CLI::Option* vx = add_number(verb, "VX", "m/s to the right");
    CLI::Option* vy = add_number(verb, "VY", "m/s upward");
    vx->needs(vy);
    verb.callback([=] { place(dial->join(), body->results().front(), vector_of(x, y), vector_of(vx, vy)); });
}

void add_add(CLI::App& program) {
    CLI::App& verb = *program.add_subcommand("add", "Add a piece of a scene, and print the ids of its parts");
    const auto dial = add_dial_options(verb, Transport::tcp);
    const CLI::Option* piece = verb.add_option("JSON", R"(Such as '{"bodies": [{"position": [0, 2]}]}')")->required();
    verb.callback([=] { add(dial->join(), piece->results().front()); });
}

void add_remove(CLI::App& program) {
    CLI::App& verb = *program.add_subcommand("remove", "Remove a body, string, rope, wall or zone");
    const auto dial = add_dial_options(verb, Transport::tcp);
    const CLI::Option* part = verb.add_option("NAME", "Its name, or a body's id")->required();
    verb.callback([=] { remove(dial->join(), part->results().front()); });
}

void add_reset(CLI::App& program) {
    CLI::App& verb = *program.add_subcommand("reset", "Go back to the scene as it was loaded");
    const auto dial = add_dial_options(verb, Transport::tcp);
    verb.callback([dial] { reset(dial->join()); });
}

void add_swarm(CLI::App& program) {
    CLI::App& verb = *program.add_subcommand("swarm", "Load the server with bots, and print how they were served");
    const auto dial = add_dial_options(verb, Transport::automatic);
    add_transport_option(verb, dial);
    const auto options = std::make_shared<SwarmOptions>();
    verb.add_option("--clients", options->clients, "How many bots; each watches, and pushes gently once a second")
        ->type_name("N")
        ->required()
        ->check(number_between(1, max_swarm_clients));
    verb.add_option("--seconds", options->seconds, "How long to measure, once all have joined")
        ->type_name("S")
        ->required()
        ->check(number_between(min_swarm_seconds, max_seconds));
    verb.callback([dial, options] {
        const std::vector<NetworkThread> threads(std::max(std::thread::hardware_concurrency(), 1U));
        dial->options.history_bytes = 0;  // Just what drawing would need.
        std::atomic<std::size_t> joined = 0;
        const auto join = [&] {
            Dial own = *dial;
            own.options.thread = threads[joined++ % threads.size()];
            return own.join();
        };
        swarm(join, *options, dial->options.timeout);
    });
}

/// CLI11 takes a dash for the start of a flag unless a digit follows, so other negative numbers are respelt.
std::string respell_negative(const std::string& argument) {
    const std::optional<double> value = argument.starts_with('-') ? read_number(argument) : std::nullopt;
    if (!value) return argument;
    if (argument[1] == '.') return "-0" + argument.substr(1);
    if (std::isnan(*value)) return "nan";
    return std::isinf(*value) ? "-1e999" : argument;
}

void run(int argc, char** argv) {
    CLI::App program("Joins a Tautline server, to watch its world and change it.", "tautline");
    program.set_version_flag("--version", "tautline " TAUTLINE_VERSION);
    program.require_subcommand(1);
    add_view(program);
    add_watch(program);
    add_state(program);
    add_push(program);
    add_place(program);
    add_add(program);
    add_remove(program);
    add_reset(program);
    add_swarm(program);

    std::vector<std::string> reversed_arguments;
    for (int i = argc - 1; i > 0; --i) reversed_arguments.push_back(respell_negative(argv[i]));
    try {
        program.parse(reversed_arguments);  // Runs the chosen verb's callback.
    } catch (const CLI::Success& help_or_version) {
        program.exit(help_or_version);
    } catch (const CLI::ParseError& error) {
        throw std::invalid_argument(explain_usage(error, program));
    }
}

int fail(ExitStatus status, const std::exception& error) {
    std::fprintf(stderr, "tautline: %s\n", error.what());
    return static_cast<int>(status);
}

}  // namespace
}  // namespace tautline::client_cli

int main(int argc, char** argv) {
    using tautline::client_cli::ExitStatus;
    using tautline::client_cli::fail;
    std::signal(SIGPIPE, SIG_IGN);  // A reader that has had enough is no failure.
    try {
        tautline::client_cli::run(argc, argv);
        return static_cast<int>(ExitStatus::done);
    } catch (const tautline::Refused& error) {
        return fail(ExitStatus::refused, error);
    } catch (const tautline::Error& error) {
        return fail(ExitStatus::cannot_connect, error);
    } catch (const std::exception& error) {
        return fail(ExitStatus::bad_usage_or_file, error);
    }
}
