#include "server/net/sockets/own_name.hpp"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <unistd.h>

#include <array>
#include <string_view>

namespace tautline::net {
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

}  // namespace

std::string name_to_dial(const std::string& host) {
    if (host.empty()) return "localhost";
    return host == "0.0.0.0" || host == "::" ? own_address() : host;
}

}  // namespace tautline::net
