#include "server/net/sockets/udp_writer.hpp"

#include <cassert>
#include <new>
#include <utility>

namespace tautline::net {
namespace {

constexpr int datagrams_per_session = 32;        // Then the next has its turn, so that a large world starves none.
constexpr std::size_t datagrams_per_write = 64;  // They stay in the cache from sealing to sending.

}  // namespace

UdpWriter::UdpWriter(asio::io_context& io, const std::vector<int>& sockets, std::function<void()> unblocked)
    : unblocked_(std::move(unblocked)) {
    for (const int socket : sockets) ports_.emplace_back(io, socket);
    taken_.reserve(datagrams_per_write + datagrams_per_session);
}

bool UdpWriter::is_full() const { return is_blocked_ || taken_.size() >= datagrams_per_write; }

void UdpWriter::take_from(Session& session) {
    assert(!is_full());
    for (int count = 0; count < datagrams_per_session && session.has_datagram(); ++count) {
        taken_.push_back({&session, session.take_unsealed_datagram()});
    }
}

void UdpWriter::add(const std::string& datagram, const UdpAddress& to) {
    if (!is_blocked_) ports_[to.socket].batch.add(to, false, [&](std::string& bytes) { bytes += datagram; });
}

void UdpWriter::seal() try {
    const Session* previous = nullptr;
    for (const Taken& taken : taken_) {
        const UdpAddress& to = *taken.session->udp_address();
        ports_[to.socket].batch.add(to, std::exchange(previous, taken.session) == taken.session,
                                    [&](std::string& bytes) { taken.session->seal_onto(bytes, *taken.message); });
    }
    taken_.clear();
} catch (const std::bad_alloc&) {
    taken_.clear();
    for (Port& port : ports_) port.batch.clear();  // As if they were lost on the way.
}

void UdpWriter::write() {
    if (is_blocked_) return;
    for (Port& port : ports_) {
        if (port.batch.write(port.socket.handle())) continue;
        port.socket.wait(asio::posix::descriptor_base::wait_write, [this] {
            is_blocked_ = false;
            write();
            if (!is_blocked_) unblocked_();
        });
        is_blocked_ = true;
        return;
    }
}

void UdpWriter::close() {
    for (Port& port : ports_) port.socket.close();
}

}  // namespace tautline::net
