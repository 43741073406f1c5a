#include "client/cli/dial.hpp"

#include "common/password.hpp"
#include "common/time.hpp"

namespace tautline::client_cli {
namespace {

constexpr double min_timeout = 0.001;  // s

}  // namespace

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
    dial->options.password = password_from_environment();
    verb.add_flag("--tls", dial->options.tls, "Use TLS, and check the server's certificate");
    const auto set_trusted = [dial](const std::string& file) {
        dial->options.tls = true;
        dial->options.tls_ca = file;
    };
    verb.add_option_function<std::string>("--tls-ca", set_trusted,
                                          "Use TLS, and trust this PEM file's certificates alone")
        ->type_name("FILE");
    const auto set_reconnect = [dial](double seconds) {
        dial->options.reconnect_limit = std::chrono::ceil<std::chrono::milliseconds>(from_seconds(seconds));
    };
    verb.add_option_function<double>("--reconnect", set_reconnect,
                                     "Seconds to try to get a broken connection back (default: 120); 0 for never")
        ->type_name("S")
        ->check(number_between(0, max_seconds));
    const auto set_link = [dial](const std::string& text) {
        dial->options.simulated_link = parse_link_conditions(text);
    };
    verb.add_option_function<std::string>("--simulate-link", set_link,
                                          "Spoil the connection, as in loss=5%,delay=50ms,jitter=30ms; also burst=3, "
                                          "duplicate=1%, reorder=1% and seed=7")
        ->type_name("LIST");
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

    dial->options.snapshots = SnapshotForm::compact;
    verb.add_flag_callback(
        "--exact", [dial] { dial->options.snapshots = SnapshotForm::exact; },
        "Take the server's own numbers, rather than ones rounded to a millimetre or finer");
}

}  // namespace tautline::client_cli
