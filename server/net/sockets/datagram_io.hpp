#pragma once

#include <netinet/in.h>
#include <sys/socket.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "server/net/session/udp_path.hpp"

// Datagrams, many to a system call, that are answered from the address that they were sent to. A socket bound to all
// addresses would otherwise pick its own, and the client's NAT or firewall would drop the answer. Asio does neither.
namespace tautline::net {

/// Call once on each socket, which must not block.
void ask_for_local_addresses(int socket, bool is_ipv6);

struct ArrivedDatagram {
    std::string bytes;
    UdpAddress from;
};

constexpr std::size_t datagrams_per_read = 32;

/// `index` is the socket's among the server's. One that is too long is cut to a byte over the limit.
[[nodiscard]] std::vector<ArrivedDatagram> read_datagrams(int socket, std::size_t index);

/// Datagrams for any addresses, until a socket has taken them.
class DatagramBatch {
public:
    explicit DatagramBatch(int socket);

    /// `append` adds one datagram to the string that it is given. `follows` if the one before was for the same address.
    template <class Append>
    void add(const UdpAddress& to, bool follows, const Append& append) {
        const std::size_t start = bytes_.size();
        append(bytes_);
        note_added(start, to, follows);
    }

    /// False if the socket has no room for the rest just now. Any other failure is a loss, which clients expect.
    [[nodiscard]] bool write(int socket);

    void clear();

private:
    struct alignas(cmsghdr) Control {
        std::array<char, CMSG_SPACE(sizeof(in6_pktinfo)) + CMSG_SPACE(sizeof(std::uint16_t))> bytes{};
        std::size_t size = 0;

        template <class Info>
        void add(int level, int type, const Info& info);
    };

    /// Datagrams of one size for one address, which the system cuts apart itself. Only the last may be shorter.
    struct Run {
        std::size_t start = 0;
        std::size_t size = 0;
        std::size_t datagram_size = 0;
        sockaddr_in6 peer{};
        socklen_t peer_size = 0;
        Control source;
    };

    void note_added(std::size_t start, const UdpAddress& to, bool follows);
    [[nodiscard]] int write_some(int socket);
    void split_next_run();

    bool takes_runs_;
    std::string bytes_;
    std::vector<Run> runs_;
    std::size_t written_ = 0;  ///< Runs.
};

}  // namespace tautline::net
