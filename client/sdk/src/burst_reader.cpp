#include "client/sdk/src/burst_reader.hpp"

#include <netinet/in.h>
#include <netinet/udp.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

namespace tautline {

void ask_for_bursts(int socket) {
    const int on = 1;
    setsockopt(socket, IPPROTO_UDP, UDP_GRO, &on, sizeof on);
}

std::size_t read_burst(int socket, const std::function<void(std::string_view)>& take) {
    constexpr std::size_t max_burst_bytes = 64 * 1024;
    thread_local std::vector<char> buffer(max_burst_bytes);  // A thread's clients share it, so it stays in the cache.
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
    iovec data{buffer.data(), buffer.size()};
    msghdr header{.msg_iov = &data, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
    const ssize_t size = recvmsg(socket, &header, 0);
    if (size < 0) return 0;

    int datagram_bytes = 0;
    if (const cmsghdr* note = CMSG_FIRSTHDR(&header)) std::memcpy(&datagram_bytes, CMSG_DATA(note), sizeof(int));
    const std::string_view burst(buffer.data(), static_cast<std::size_t>(size));
    const std::size_t stride = datagram_bytes > 0 ? static_cast<std::size_t>(datagram_bytes) : burst.size();
    for (std::size_t at = 0; at < burst.size(); at += stride) take(burst.substr(at, stride));
    return burst.empty() ? 1 : (burst.size() + stride - 1) / stride;
}

}  // namespace tautline
