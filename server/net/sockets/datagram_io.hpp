#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "server/net/session/udp_path.hpp"

// Datagrams that are answered from the address that they were sent to. A socket bound to all addresses would otherwise
// pick its own, and the client's NAT or firewall would drop the answer. Asio has no call for this.
namespace tautline::net {

/// Call once on each socket, which must not block.
void ask_for_local_addresses(int socket, bool is_ipv6);

/// Fills in `from`'s peer and local address. Empty if no datagram is waiting.
[[nodiscard]] std::optional<std::string_view> read_datagram_from(int socket, std::span<char> buffer, UdpAddress& from);

/// False if the socket has no room just now. Any other failure is a loss, which clients expect.
bool write_datagram_to(int socket, std::string_view datagram, const UdpAddress& to);

/// Datagrams for one address, back to back.
struct Burst {
    std::string bytes;
    std::vector<std::size_t> sizes;
};

/// Whether the system can take a run of datagrams of one size in one call, and cut it apart itself.
[[nodiscard]] bool can_write_bursts(int socket);

/// Takes what it has sent out of `burst`, and returns as above. `at_once` is for a socket that `can_write_bursts`.
bool write_burst_to(int socket, Burst& burst, const UdpAddress& to, bool at_once);

}  // namespace tautline::net
