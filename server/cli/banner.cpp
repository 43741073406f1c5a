#include "server/cli/banner.hpp"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <unistd.h>

#include <array>
#include <string_view>

#include <fmt/format.h>
#include <qrcodegen/qrcodegen.hpp>
#include <tautline/printable.hpp>

#include "common/protocol/limits.hpp"

namespace tautline::cli {
namespace {

/// Phones seldom know a laptop's name, so this is the IPv4 address of its first real network, if it has one.
std::string own_address() {
    std::array<char, 256> text{};
    ifaddrs* all = nullptr;
    if (getifaddrs(&all) != 0) all = nullptr;
    for (const ifaddrs* one = all; one != nullptr && text[0] == '\0'; one = one->ifa_next) {
        const std::string_view name = one->ifa_name;
        const bool is_bridge = name.starts_with("docker") || name.starts_with("br-") || name.starts_with("virbr");
        const bool is_usable = (one->ifa_flags & (IFF_RUNNING | IFF_LOOPBACK)) == IFF_RUNNING;
        if (is_bridge || !is_usable || one->ifa_addr == nullptr || one->ifa_addr->sa_family != AF_INET) continue;
        inet_ntop(AF_INET, &reinterpret_cast<const sockaddr_in*>(one->ifa_addr)->sin_addr, text.data(), text.size());
    }
    freeifaddrs(all);
    return text[0] != '\0' || gethostname(text.data(), text.size() - 1) == 0 ? text.data() : "localhost";
}

/// What a client should dial.
std::string dial_name(const std::string& host) {
    if (host.empty()) return "localhost";
    if (host == "0.0.0.0" || host == "::") return printable(own_address());
    return printable(host.find(':') == std::string::npos ? host : '[' + host + ']');
}

std::string page_address(const ServerOptions& options, const app::Server& server) {
    const auto trimmed = [](const std::string& text) {
        return text.ends_with('/') ? text.substr(0, text.size() - 1) : text;
    };
    const WebOptions& web = *options.web;
    if (!web.origins.empty()) return printable(trimmed(web.origins.front()) + trimmed(web.prefix)) + '/';
    return fmt::format("{}://{}:{}/", options.tls_certificate.empty() ? "http" : "https", dial_name(options.host),
                       server.web_port().value());
}

/// Two rows of modules a line. On a terminal the colours are set, so that a dark theme does not invert it.
std::string qr_code(const std::string& text) {
    constexpr int margin = 2;
    constexpr std::array<const char*, 4> blocks{"█", "▄", "▀", " "};  // By the dark modules: 1 above, 2 below.
    const bool has_colours = isatty(STDOUT_FILENO) != 0;
    const auto code = qrcodegen::QrCode::encodeText(text.c_str(), qrcodegen::QrCode::Ecc::LOW);
    std::string picture;
    for (int y = -margin; y < code.getSize() + margin; y += 2) {
        picture += has_colours ? "  \033[97;40m" : "  ";
        for (int x = -margin; x < code.getSize() + margin; ++x) {
            picture += blocks.at((code.getModule(x, y) ? 1 : 0) + (code.getModule(x, y + 1) ? 2 : 0));
        }
        picture += has_colours ? "\033[0m\n" : "\n";
    }
    return picture;
}

std::string who_can_join(const ServerOptions& options, const app::Server& server) {
    const bool has_proxy = !address_for_others(options, server).empty();
    if (server.loopback_only() && !has_proxy)
        return "Only this machine can join; --host 0.0.0.0 opens it to the network.";
    if (!options.admission.password.empty()) return "It is open to the network, for those who have TAUTLINE_PASSWORD.";
    return "It is open to the network: anyone who can reach it can join, unless you set TAUTLINE_PASSWORD.";
}

std::string what_is_stored(const ServerOptions& options, const app::Server& server) {
    if (options.data.empty()) return "";
    const std::string folder = printable(options.data.string());
    if (server.stored_rooms() == 0) return "Rooms are stored in " + folder + ".\n";
    return fmt::format("Carrying on with the {} stored in {}; a reset starts a room over.\n",
                       server.stored_rooms() == 1 ? "room" : std::to_string(server.stored_rooms()) + " rooms", folder);
}

}  // namespace

std::string address_for_others(const ServerOptions& options, const app::Server& server) {
    if (!options.web || (server.loopback_only() && options.web->origins.empty())) return "";
    const std::string page = page_address(options, server);
    return page.find("://localhost:") == std::string::npos ? page : "";
}

std::string banner(const ServerOptions& options, const app::Server& server, const std::string& scene, bool made_token) {
    const std::string address = fmt::format("{}:{}", dial_name(options.host), server.port());
    std::string text =
        fmt::format("Hosting \"{}\" at {} (TCP and UDP), {:g} snapshots a second.\n{}\n{}\n",
                    printable(server.title().empty() ? scene : server.title()), address, server.snapshot_rate(),
                    who_can_join(options, server), what_is_stored(options, server));
    const std::string token = made_token ? options.admission.host_token : "$TAUTLINE_HOST_TOKEN";
    if (options.web) {
        const std::string page = page_address(options, server);
        text += fmt::format("  Play:       {}\n", page);
        if (options.web->folder.empty()) text += fmt::format("  Host link:  {}#host={}\n", page, token);
    }
    if (made_token) text += "  Host token: " + token + '\n';
    const bool is_default = options.host.empty() && server.port() == default_port;
    text += fmt::format("  Window:     tautline view{}{}\n\n", is_default ? "" : " --server " + address,
                        options.tls_certificate.empty() ? "" : " --tls");
    if (const std::string page = address_for_others(options, server); !page.empty()) text += qr_code(page) + '\n';
    return text + "Stop with Ctrl-C.\n";
}

}  // namespace tautline::cli
