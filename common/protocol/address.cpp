#include "common/protocol/address.hpp"

#include <algorithm>
#include <charconv>
#include <stdexcept>

#include <tautline/printable.hpp>

namespace tautline {

std::string Address::text() const {
    const bool is_ipv6 = host.find(':') != std::string::npos;
    return printable(is_ipv6 ? '[' + host + ']' : host) + ':' + std::to_string(port);
}

Address parse_address(std::string_view text, std::uint16_t usual_port) {
    const auto bad = [text](const std::string& cause) {
        return std::invalid_argument('"' + printable(text) + "\" is not a server's address: " + cause);
    };
    const std::string form = "write HOST:PORT, as in localhost:7777 or [::1]:7777";

    std::string_view host = text;
    std::string_view rest;
    if (const std::size_t close = text.find(']'); text.starts_with('[') && close != std::string_view::npos) {
        host = text.substr(1, close - 1);
        rest = text.substr(close + 1);
    } else if (std::ranges::count(text, ':') == 1) {
        host = text.substr(0, text.find(':'));
        rest = text.substr(host.size());
    }
    if (host.empty() || text.find('/') != std::string_view::npos ||
        host.find_first_of("[] ") != std::string_view::npos) {
        throw bad(form);
    }
    if (rest.empty()) return {std::string(host), usual_port};
    if (!rest.starts_with(':')) throw bad(form);

    std::uint16_t port = 0;
    const char* end = rest.data() + rest.size();
    const auto [stop, error] = std::from_chars(rest.data() + 1, end, port);
    if (error != std::errc{} || stop != end || port == 0) throw bad("the port must be a number from 1 to 65535");
    return {std::string(host), port};
}

}  // namespace tautline
