#include "server/cli/banner.hpp"

#include <unistd.h>

#include <array>

#include <fmt/format.h>
#include <qrcodegen/qrcodegen.hpp>
#include <tautline/printable.hpp>

#include "common/protocol/address.hpp"
#include "server/net/sockets/own_name.hpp"

namespace tautline::cli {
namespace {

std::string page_address(const ServerOptions& options, const app::Server& server) {
    const auto trimmed = [](const std::string& text) {
        return text.ends_with('/') ? text.substr(0, text.size() - 1) : text;
    };
    const WebOptions& web = *options.web;
    if (!web.origins.empty()) return printable(trimmed(web.origins.front()) + trimmed(web.prefix)) + '/';
    return fmt::format("{}://{}/", options.tls_certificate.empty() ? "http" : "https",
                       Address{net::name_to_dial(options.host), server.web_port().value()}.text());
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
    if (options.database)
        return "It is one of a group, whose other servers reach it at " + server.address_in_group() + ".\n";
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
    const std::string address = Address{net::name_to_dial(options.host), server.port()}.text();
    const std::string title = '"' + printable(server.title().empty() ? scene : server.title()) + '"';
    std::string text = fmt::format("Hosting {} at {} (TCP and UDP), {:g} snapshots a second.\n{}\n{}\n",
                                   options.database ? "a database's rooms" : title, address, server.snapshot_rate(),
                                   who_can_join(options, server), what_is_stored(options, server));
    const std::string token = made_token ? server.host_token() : "$TAUTLINE_HOST_TOKEN";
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
