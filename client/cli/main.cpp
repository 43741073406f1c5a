#include <atomic>
#include <cmath>
#include <csignal>
#include <map>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include <tautline/client.hpp>

#include "client/cli/dial.hpp"
#include "client/cli/output.hpp"
#include "client/cli/swarm.hpp"
#include "client/cli/verb.hpp"
#include "client/cli/view.hpp"
#include "client/cli/watch.hpp"
#include "common/program/run_program.hpp"
#include "common/program/usage.hpp"
#include "common/time.hpp"

namespace tautline::client_cli {
namespace {

enum class ExitStatus : std::uint8_t { refused = 1, bad_usage_or_file = 2, cannot_connect = 3 };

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
    verb.add_flag("--routes", options->routes, routes_help);
    verb.callback([dial, options] { watch(dial->join(), *options); });
}

void add_events(CLI::App& program) {
    CLI::App& verb = *program.add_subcommand("events", "Print what happens in the room, a line of JSON each");
    const auto dial = add_dial_options(verb, Transport::tcp);
    dial->options.snapshots = SnapshotForm::compact;
    const auto options = std::make_shared<EventsOptions>();
    verb.add_option("KIND", options->kinds, "What to print (default: all but presence, readings and tensions)")
        ->check(CLI::IsMember({"impacts", "strings", "wraps", "zones", "removals", "rest", "messages", "presence",
                               "readings", "tensions"}));
    verb.add_option("--min-impulse", options->min_impulse, "Leave out gentler impacts")
        ->type_name("NS")
        ->check(number_between(0, HUGE_VAL));
    add_seconds_option(verb, options->seconds);
    verb.callback([dial, options] {
        dial->options.subscription = subscription_for(*options);
        print_events(dial->join(), options->seconds);
    });
}

CLI::Option* add_parameter(CLI::App& verb, const Parameter& parameter) {
    using Kind = Parameter::Kind;
    if (parameter.kind == Kind::flag) return verb.add_flag(parameter.name, parameter.help);
    CLI::Option* option = verb.add_option(parameter.name, parameter.help);
    option->check([parameter](const std::string& text) { return parameter.complaint(text); });
    if (parameter.kind == Kind::words) option->expected(1, -1)->allow_extra_args();
    if (!parameter.is_flag()) return option->required(!parameter.optional);
    return option->type_name(parameter.kind == Kind::text        ? "NAME"
                             : parameter.kind == Kind::yes_or_no ? "yes|no"
                                                                 : "N");
}

void add_verbs(CLI::App& program, const std::string& group, const std::vector<Verb>& verbs) {
    for (const Verb& described : verbs) {
        CLI::App& verb = *program.add_subcommand(described.name, described.help)->group(group);
        std::map<std::string, const CLI::Option*> options;
        for (const Parameter& parameter : described.parameters)
            options[parameter.name] = add_parameter(verb, parameter);
        const auto dial = add_dial_options(verb, Transport::tcp);
        dial->finds_token = true;
        dial->options.waits_for_world = false;  // It may be huge, or its room stuck.
        dial->options.asks_for_repeats = false;
        dial->options.subscription = described.subscription;
        verb.callback([options, dial, run = described.run] {
            Arguments arguments;
            for (const auto& [name, option] : options) {
                if (!option->empty()) arguments.given[name] = option->results();
            }
            run(arguments, [dial] { return dial->join(); });
        });
    }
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

void add_all_verbs(CLI::App& program) {
    add_view(program);
    add_watch(program);
    add_events(program);
    add_swarm(program);
    for (CLI::App* verb : program.get_subcommands({})) verb->group("Watching");
    add_verbs(program, "The world", edit_verbs());
    add_verbs(program, "The clock", clock_verbs());
    add_verbs(program, "Rooms and people", room_verbs());
}

ProgramFailure explain(const std::exception& error) {
    const ExitStatus status = is_a<Refused>(error) ? ExitStatus::refused
                              : is_a<Error>(error) ? ExitStatus::cannot_connect
                                                   : ExitStatus::bad_usage_or_file;
    return {static_cast<int>(status), error.what()};
}

}  // namespace
}  // namespace tautline::client_cli

int main(int argc, char** argv) {
    std::signal(SIGPIPE, SIG_IGN);  // A reader that has had enough is no failure.
    std::vector<std::string> arguments;
    for (int i = 1; i < argc; ++i) arguments.push_back(tautline::client_cli::respell_negative(argv[i]));
    return tautline::run_program({.name = "tautline",
                                  .summary = "Joins a Tautline server, to watch its world and change it.",
                                  .add_verbs = tautline::client_cli::add_all_verbs,
                                  .explain = tautline::client_cli::explain},
                                 arguments);
}
