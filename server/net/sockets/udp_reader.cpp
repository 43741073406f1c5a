#include "server/net/sockets/udp_reader.hpp"

#include <utility>

#include <asio/post.hpp>

#include "common/memory.hpp"

namespace tautline::net {
namespace {

// A thousand clients all acknowledge a snapshot while it is still being sent. The system may grant less.
constexpr int receive_buffer_bytes = 4 * 1024 * 1024;

// Nothing that comes by UDP is urgent to within this, and waking costs more than reading does.
constexpr std::chrono::milliseconds rest_after_reading{16};

}  // namespace

UdpReader::UdpReader(asio::io_context& io, std::vector<asio::ip::udp::socket> sockets, Take take)
    : take_(std::move(take)) {
    for (asio::ip::udp::socket& socket : sockets) {
        const asio::ip::address address = socket.local_endpoint().address();
        if (address.is_unspecified()) ask_for_local_addresses(socket.native_handle(), address.is_v6());
        std::error_code ignored;
        socket.set_option(asio::socket_base::receive_buffer_size(receive_buffer_bytes), ignored);
        asio::post(io, [this, index = ports_.size()] { read(index); });
        ports_.emplace_back(io, socket.native_handle());
        ::close(socket.release());  // Asio would go on watching one that it merely closed, since a duplicate is open.
    }
}

std::vector<int> UdpReader::sockets() const {
    std::vector<int> handles;
    handles.reserve(ports_.size());
    for (const Port& port : ports_) handles.push_back(port.socket.handle());
    return handles;
}

void UdpReader::close() {
    for (Port& port : ports_) port.socket.close();
}

void UdpReader::read(std::size_t index) {
    Port& port = ports_[index];
    if (port.socket.handle() < 0) return;
    const auto again = [this, index](auto&&...) { read(index); };
    std::size_t count = 1;
    has_memory_for([&] {
        std::vector<ArrivedDatagram> arrived = read_datagrams(port.socket.handle(), index);
        count = arrived.size();
        if (count > 0) take_(std::move(arrived));
    });
    if (count == 0) return port.socket.wait(asio::posix::descriptor_base::wait_read, again);
    if (count == datagrams_per_read) return asio::post(port.rest.get_executor(), [again] { again(); });
    port.rest.expires_after(rest_after_reading);
    port.rest.async_wait(again);
}

}  // namespace tautline::net
