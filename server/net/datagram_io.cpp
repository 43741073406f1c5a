#include "server/net/datagram_io.hpp"

#include <netinet/in.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <cstring>

namespace tautline::net {
namespace {

struct alignas(cmsghdr) Control {
    std::array<char, CMSG_SPACE(sizeof(in6_pktinfo))> bytes{};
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
    header.msg_control = space.bytes.data();
    header.msg_controllen = CMSG_SPACE(sizeof info);
    cmsghdr* control = CMSG_FIRSTHDR(&header);
    control->cmsg_len = CMSG_LEN(sizeof info);
    control->cmsg_level = level;
    control->cmsg_type = type;
    std::memcpy(CMSG_DATA(control), &info, sizeof info);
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
    return sendmsg(socket, &header, 0) >= 0 || errno != EAGAIN;
}

}  // namespace tautline::net
