#include "server/net/sockets/datagram_io.hpp"

#include <netinet/in.h>
#include <netinet/udp.h>
#include <sys/socket.h>

#include <array>
#include <cassert>
#include <cerrno>
#include <cstring>
#include <numeric>

namespace tautline::net {
namespace {

struct alignas(cmsghdr) Control {
    std::array<char, CMSG_SPACE(sizeof(in6_pktinfo)) + CMSG_SPACE(sizeof(std::uint16_t))> bytes{};
};

template <class Info>
Info info_in(const cmsghdr* control) {
    Info info{};
    std::memcpy(&info, CMSG_DATA(control), sizeof info);
    return info;
}

template <class Address>
std::string bytes_of(const Address& address) {
    return {reinterpret_cast<const char*>(&address), sizeof address};
}

std::string local_address(const msghdr& header) {
    const cmsghdr* control = CMSG_FIRSTHDR(&header);
    if (control == nullptr) return {};
    if (control->cmsg_level == IPPROTO_IP) return bytes_of(info_in<in_pktinfo>(control).ipi_spec_dst);
    return bytes_of(info_in<in6_pktinfo>(control).ipi6_addr);
}

template <class Info>
void attach(msghdr& header, Control& space, int level, int type, const Info& info) {
    assert(header.msg_controllen + CMSG_SPACE(sizeof info) <= space.bytes.size());
    header.msg_control = space.bytes.data();
    auto* control = reinterpret_cast<cmsghdr*>(space.bytes.data() + header.msg_controllen);
    header.msg_controllen += CMSG_SPACE(sizeof info);
    control->cmsg_len = CMSG_LEN(sizeof info);
    control->cmsg_level = level;
    control->cmsg_type = type;
    std::memcpy(CMSG_DATA(control), &info, sizeof info);
}

/// Returns 0 or the error. `segment_bytes` is 0 for one datagram.
int send_to(int socket, std::string_view datagram, const UdpAddress& to, std::uint16_t segment_bytes) {
    iovec data{const_cast<char*>(datagram.data()), datagram.size()};
    msghdr header{.msg_name = const_cast<char*>(to.peer.data()),
                  .msg_namelen = static_cast<socklen_t>(to.peer.size()),
                  .msg_iov = &data,
                  .msg_iovlen = 1};
    Control control;
    if (to.local.size() == sizeof(in_addr)) {
        in_pktinfo info{};
        std::memcpy(&info.ipi_spec_dst, to.local.data(), sizeof(in_addr));
        attach(header, control, IPPROTO_IP, IP_PKTINFO, info);
    } else if (to.local.size() == sizeof(in6_addr)) {
        in6_pktinfo info{};
        std::memcpy(&info.ipi6_addr, to.local.data(), sizeof(in6_addr));
        attach(header, control, IPPROTO_IPV6, IPV6_PKTINFO, info);
    }
    if (segment_bytes > 0) attach(header, control, IPPROTO_UDP, UDP_SEGMENT, segment_bytes);
    return sendmsg(socket, &header, 0) >= 0 ? 0 : errno;
}

}  // namespace

void ask_for_local_addresses(int socket, bool is_ipv6) {
    const int on = 1;
    setsockopt(socket, is_ipv6 ? IPPROTO_IPV6 : IPPROTO_IP, is_ipv6 ? IPV6_RECVPKTINFO : IP_PKTINFO, &on, sizeof on);
}

std::optional<std::string_view> read_datagram_from(int socket, std::span<char> buffer, UdpAddress& from) {
    sockaddr_storage peer{};
    Control control;
    iovec data{buffer.data(), buffer.size()};
    msghdr header{.msg_name = &peer,
                  .msg_namelen = sizeof peer,
                  .msg_iov = &data,
                  .msg_iovlen = 1,
                  .msg_control = control.bytes.data(),
                  .msg_controllen = control.bytes.size()};
    const ssize_t size = recvmsg(socket, &header, 0);
    if (size < 0) return std::nullopt;
    from.peer.assign(reinterpret_cast<const char*>(&peer), header.msg_namelen);
    from.local = local_address(header);
    return std::string_view(buffer.data(), static_cast<std::size_t>(size));
}

bool write_datagram_to(int socket, std::string_view datagram, const UdpAddress& to) {
    return send_to(socket, datagram, to, 0) != EAGAIN;
}

bool can_write_bursts(int socket) {
    const int off = 0;
    return setsockopt(socket, IPPROTO_UDP, UDP_SEGMENT, &off, sizeof off) == 0;
}

bool write_burst_to(int socket, Burst& burst, const UdpAddress& to, bool at_once) {
    std::vector<std::size_t>& sizes = burst.sizes;
    assert(std::accumulate(sizes.begin(), sizes.end(), std::size_t{0}) == burst.bytes.size());
    while (!sizes.empty()) {
        // Only the last of a run may be shorter than the first.
        const std::size_t size = sizes.front();
        auto end = sizes.begin() + 1;
        while (at_once && end != sizes.end() && end[-1] == size && *end <= size) ++end;
        const auto segment_bytes = static_cast<std::uint16_t>(end - sizes.begin() > 1 ? size : 0);
        const std::size_t bytes = std::accumulate(sizes.begin(), end, std::size_t{0});

        const int error = send_to(socket, std::string_view(burst.bytes).substr(0, bytes), to, segment_bytes);
        if (error == EAGAIN) return false;
        if (error != 0 && segment_bytes > 0) {
            at_once = false;  // Some routes refuse a run, and take its datagrams one by one.
            continue;
        }
        burst.bytes.erase(0, bytes);
        sizes.erase(sizes.begin(), end);
    }
    return true;
}

}  // namespace tautline::net
