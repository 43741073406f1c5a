#include "client/cli/dial.hpp"

#include "common/protocol/address.hpp"
#include "common/security/password.hpp"
#include "common/security/token_file.hpp"
#include "common/time.hpp"

namespace tautline::client_cli {
namespace {

constexpr double min_timeout = 0.001;  // s

void add_person_options(CLI::App& verb, const std::shared_ptr<Dial>& dial) {
    verb.add_option("--room", dial->options.room, "The room to join (default: main)")->type_name("NAME");
    verb.add_option("--with-code", dial->options.code, "The room's code, if it needs one")->type_name("CODE");
    verb.add_option("--name", dial->options.name, "What the others see you as")->type_name("NAME");
    const auto set_color = [dial](const std::string& text) {
        const std::string digits = text.substr(text.starts_with('#') ? 1 : 0);
        if (digits.size() != 6 || digits.find_first_not_of("0123456789abcdefABCDEF") != std::string::npos) {
            throw CLI::ValidationError("--color", "must be like #ff8000, not \"" + text + '"');
        }
        dial->options.color = std::stoul(digits, nullptr, 16);
    };
    verb.add_option_function<std::string>("--color", set_color, "And in which colour")->type_name("#RRGGBB");
    verb.add_option("--role", dial->role, "Default: a host if there is a token, and else a player")
        ->type_name("ROLE")
        ->check(CLI::IsMember({"host", "player", "spectator"}));
    dial->options.key = secret_from_environment("TAUTLINE_KEY");
}

}  // namespace

Client Dial::join() const {
    ClientOptions own = options;
    own.spectator = role == "spectator";
    if (role.empty() || role == "host") own.host_token = host_token_from_environment();
    if (own.host_token.empty() && (role == "host" || (role.empty() && finds_token))) {
        const Address address = parse_address(server);
        own.host_token = find_host_token(address.host, address.port);
    }
    if (own.host_token.empty() && role == "host")
        throw Refused(ErrorCode::wrong_token, "a host needs TAUTLINE_HOST_TOKEN");
    return Client(server, own);
}

std::shared_ptr<Dial> add_dial_options(CLI::App& verb, Transport transport) {
    auto dial = std::make_shared<Dial>();
    dial->options.transport = transport;
    verb.add_option("--server", dial->server, "The server to join (default: localhost:7777)")->type_name("HOST:PORT");
    add_person_options(verb, dial);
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
