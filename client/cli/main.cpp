#include <cmath>
#include <csignal>
#include <cstdio>
#include <memory>
#include <string>
#include <vector>

#include <tautline/client.hpp>

#include "client/cli/output.hpp"
#include "client/cli/push.hpp"
#include "client/cli/view.hpp"
#include "client/cli/watch.hpp"
#include "common/time.hpp"
#include "common/usage.hpp"

namespace tautline::client_cli {
namespace {

enum class ExitStatus : std::uint8_t { done = 0, refused = 1, bad_usage_or_file = 2, cannot_connect = 3 };

constexpr double max_seconds = 1e9;
constexpr double min_timeout = 0.001;  // s
constexpr double min_fps = 0.01;
constexpr double max_fps = 1000;

/// How a verb reaches its server.
struct Dial {
    std::string server = "localhost:7777";
    ClientOptions options;

    [[nodiscard]] Client join() const { return Client(server, options); }
};

/// Adds the flags that every verb has.
std::shared_ptr<Dial> add_dial_options(CLI::App& verb, Transport transport) {
    auto dial = std::make_shared<Dial>();
    dial->options.transport = transport;
    verb.add_option("--server", dial->server, "The server to join (default: localhost:7777)")->type_name("HOST:PORT");
    const auto set_timeout = [dial](double seconds) {
        dial->options.timeout = std::chrono::ceil<std::chrono::milliseconds>(from_seconds(seconds));
    };
    verb.add_option_function<double>("--timeout", set_timeout, "Seconds to wait for the server (default: 10)")
        ->type_name("S")
        ->check(number_between(min_timeout, max_seconds));
    return dial;
}

void add_transport_option(CLI::App& verb, const std::shared_ptr<Dial>& dial) {
    const auto set_transport = [dial](const std::string& name) {
        dial->options.transport = name == "tcp"   ? Transport::tcp
                                  : name == "udp" ? Transport::udp
                                                  : Transport::automatic;
    };
    verb.add_option_function<std::string>("--transport", set_transport,
                                          "How snapshots travel (default: auto, which is UDP while that gets through)")
        ->type_name("KIND")
        ->check(CLI::IsMember({"auto", "tcp", "udp"}));
}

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

void add_push(CLI::App& program) {
    CLI::App& verb = *program.add_subcommand("push", "Give a body an impulse, and print the tick at which it applied");
    const auto dial = add_dial_options(verb, Transport::tcp);
    const CLI::Validator number(
        [](const std::string& text) { return read_number(text) ? "" : "must be a number, not \"" + text + '"'; }, "");
    const CLI::Option* body = verb.add_option("BODY", "A name, or an id")->required();
    const CLI::Option* x = verb.add_option("X", "N s to the right")->required()->check(number);
    const CLI::Option* y = verb.add_option("Y", "N s upward")->required()->check(number);
    verb.callback([=] {
        Client client = dial->join();
        push(client, body->results().front(), {*read_number(x->results().front()), *read_number(y->results().front())});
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
    CLI::App program("Joins a Tautline server, to watch its world and push things.", "tautline");
    program.set_version_flag("--version", "tautline " TAUTLINE_VERSION);
    program.require_subcommand(1);
    add_view(program);
    add_watch(program);
    add_state(program);
    add_push(program);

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
