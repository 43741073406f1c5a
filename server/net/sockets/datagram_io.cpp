#include "server/net/sockets/datagram_io.hpp"

#include <netinet/udp.h>

#include <algorithm>
#include <cassert>
#include <cerrno>
#include <cstring>

#include "common/protocol/limits.hpp"

namespace tautline::net {
namespace {

constexpr std::size_t runs_per_write = 32;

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

bool can_write_runs(int socket) {
    const int off = 0;
    return setsockopt(socket, IPPROTO_UDP, UDP_SEGMENT, &off, sizeof off) == 0;
}

}  // namespace

void ask_for_local_addresses(int socket, bool is_ipv6) {
    const int on = 1;
    setsockopt(socket, is_ipv6 ? IPPROTO_IPV6 : IPPROTO_IP, is_ipv6 ? IPV6_RECVPKTINFO : IP_PKTINFO, &on, sizeof on);
}

std::vector<ArrivedDatagram> read_datagrams(int socket, std::size_t index) {
    struct Slot {
        iovec data;
        sockaddr_in6 peer;
        alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(in6_pktinfo))> control;
        std::array<char, limits::max_datagram_bytes + 1> bytes;
    };
    thread_local std::vector<Slot> slots(datagrams_per_read);
    std::array<mmsghdr, datagrams_per_read> headers{};
    for (std::size_t i = 0; i < headers.size(); ++i) {
        Slot& slot = slots[i];
        slot.data = {slot.bytes.data(), slot.bytes.size()};
        headers[i].msg_hdr = {.msg_name = &slot.peer,
                              .msg_namelen = sizeof slot.peer,
                              .msg_iov = &slot.data,
                              .msg_iovlen = 1,
                              .msg_control = slot.control.data(),
                              .msg_controllen = slot.control.size()};
    }
    const int count = recvmmsg(socket, headers.data(), headers.size(), 0, nullptr);
    std::vector<ArrivedDatagram> arrived(static_cast<std::size_t>(std::max(count, 0)));
    for (std::size_t i = 0; i < arrived.size(); ++i) {
        const msghdr& header = headers[i].msg_hdr;
        arrived[i] = {{slots[i].bytes.data(), headers[i].msg_len},
                      {index, {static_cast<const char*>(header.msg_name), header.msg_namelen}, local_address(header)}};
    }
    return arrived;
}

template <class Info>
void DatagramBatch::Control::add(int level, int type, const Info& info) {
    assert(size + CMSG_SPACE(sizeof info) <= bytes.size());
    auto* control = reinterpret_cast<cmsghdr*>(bytes.data() + size);
    size += CMSG_SPACE(sizeof info);
    control->cmsg_len = CMSG_LEN(sizeof info);
    control->cmsg_level = level;
    control->cmsg_type = type;
    std::memcpy(CMSG_DATA(control), &info, sizeof info);
}

DatagramBatch::DatagramBatch(int socket) : takes_runs_(can_write_runs(socket)) {}

void DatagramBatch::note_added(std::size_t start, const UdpAddress& to, bool follows) {
    const std::size_t size = bytes_.size() - start;
    if (follows && takes_runs_) {
        Run& run = runs_.back();
        if (run.size % run.datagram_size == 0 && size <= run.datagram_size) {
            run.size += size;
            return;
        }
    }
    Run& run = runs_.emplace_back(Run{.start = start, .size = size, .datagram_size = size});
    run.peer_size = static_cast<socklen_t>(to.peer.copy(reinterpret_cast<char*>(&run.peer), sizeof run.peer));
    if (to.local.size() == sizeof(in_addr)) {
        in_pktinfo info{};
        std::memcpy(&info.ipi_spec_dst, to.local.data(), sizeof(in_addr));
        run.source.add(IPPROTO_IP, IP_PKTINFO, info);
    } else if (to.local.size() == sizeof(in6_addr)) {
        in6_pktinfo info{};
        std::memcpy(&info.ipi6_addr, to.local.data(), sizeof(in6_addr));
        run.source.add(IPPROTO_IPV6, IPV6_PKTINFO, info);
    }
}

bool DatagramBatch::write(int socket) {
    while (written_ < runs_.size()) {
        if (const int count = write_some(socket); count > 0) {
            written_ += static_cast<std::size_t>(count);
        } else if (errno == EAGAIN) {
            return false;
        } else if (runs_[written_].size > runs_[written_].datagram_size) {
            split_next_run();  // Some routes refuse a run, and take its datagrams one by one.
        } else {
            ++written_;
        }
    }
    clear();
    return true;
}

int DatagramBatch::write_some(int socket) {
    const std::size_t count = std::min(runs_.size() - written_, runs_per_write);
    std::array<mmsghdr, runs_per_write> headers{};
    std::array<iovec, runs_per_write> data{};
    std::array<Control, runs_per_write> controls;
    for (std::size_t i = 0; i < count; ++i) {
        Run& run = runs_[written_ + i];
        data[i] = {bytes_.data() + run.start, run.size};
        Control& control = controls[i] = run.source;
        if (run.size > run.datagram_size)
            control.add(IPPROTO_UDP, UDP_SEGMENT, static_cast<std::uint16_t>(run.datagram_size));
        headers[i].msg_hdr = {.msg_name = &run.peer,
                              .msg_namelen = run.peer_size,
                              .msg_iov = &data[i],
                              .msg_iovlen = 1,
                              .msg_control = control.bytes.data(),
                              .msg_controllen = control.size};
    }
    return sendmmsg(socket, headers.data(), static_cast<unsigned>(count), 0);
}

void DatagramBatch::split_next_run() {
    const Run whole = runs_[written_];
    const auto first = runs_.insert(runs_.begin() + static_cast<std::ptrdiff_t>(written_),
                                    (whole.size - 1) / whole.datagram_size, whole);
    auto single = first;
    for (std::size_t at = 0; at < whole.size; at += whole.datagram_size, ++single) {
        single->start = whole.start + at;
        single->size = std::min(whole.datagram_size, whole.size - at);
    }
}

void DatagramBatch::clear() {
    bytes_.clear();
    runs_.clear();
    written_ = 0;
}

}  // namespace tautline::net
