#include "server/group/peer_link.hpp"

#include <stdexcept>
#include <utility>

#include <asio/connect.hpp>

#include "common/protocol/wire.hpp"

namespace tautline::group {

Task<std::shared_ptr<PeerLink>> PeerLink::dial(Loop& loop, const TlsContext& key,
                                               std::vector<asio::ip::tcp::endpoint> endpoints, Time deadline) {
    const auto channel = std::make_shared<Channel>(loop, net::Line{asio::ip::tcp::socket(loop)});
    channel->end_at(deadline);
    co_await asio::async_connect(channel->line.socket, endpoints, asio::use_awaitable);
    net::keep_latency_low(channel->line.socket);
    co_await channel->write(std::string(1, first_byte));
    channel->line.tls = TlsChannel::connect(key);
    co_await channel->establish();
    co_return std::make_shared<PeerLink>(channel);
}

Task<std::shared_ptr<PeerLink>> PeerLink::accept(std::shared_ptr<Channel> channel, const TlsContext& key) {
    char first = 0;
    co_await channel->line.socket.async_read_some(asio::buffer(&first, 1), asio::use_awaitable);
    channel->line.tls = TlsChannel::accept(key);
    co_await channel->establish();
    co_return std::make_shared<PeerLink>(channel);
}

Task<> PeerLink::send(const google::protobuf::MessageLite& message, Time deadline) {
    std::string frame;
    append_frame(frame, message.SerializeAsString());
    channel_->end_at(deadline);
    co_await channel_->write(std::move(frame));
    channel_->end_at(Time::max());
}

Task<> PeerLink::receive(google::protobuf::MessageLite& message, Time deadline) {
    channel_->end_at(deadline);
    std::optional<std::string_view> frame = frames_.next();
    for (; !frame; frame = frames_.next()) {
        const std::string bytes = co_await channel_->read();
        frames_.feed(bytes);
    }
    channel_->end_at(Time::max());
    if (!parse(*frame, message)) throw std::runtime_error("another server's message could not be decoded");
}

Task<v1::PeerAnswer> PeerLink::ask(const v1::PeerRequest& request, Time deadline) {
    co_await send(request, deadline);
    v1::PeerAnswer answer;
    co_await receive(answer, deadline);
    co_return answer;
}

Task<v1::PeerRequest> PeerLink::next_request(Time deadline) {
    v1::PeerRequest request;
    co_await receive(request, deadline);
    co_return request;
}

std::shared_ptr<Channel> PeerLink::take_channel() {
    channel_->put_back(frames_.rest());
    return std::move(channel_);
}

}  // namespace tautline::group
