#pragma once

#include <memory>
#include <vector>

#include <tautline/v1/group.pb.h>

#include "server/group/channel.hpp"
#include "server/group/limits.hpp"

namespace tautline::group {

/// A connection between two servers of a group, on the clients' port. After one byte that no client begins with, it is
/// TLS with the group's key. Each method throws std::runtime_error when it has ended.
class PeerLink {
public:
    static constexpr char first_byte = 'P';

    [[nodiscard]] static Task<std::shared_ptr<PeerLink>> dial(Loop& loop, const TlsContext& key,
                                                              std::vector<asio::ip::tcp::endpoint> endpoints,
                                                              Time deadline);

    /// For a channel whose `first_byte` has come, and has not been read.
    [[nodiscard]] static Task<std::shared_ptr<PeerLink>> accept(std::shared_ptr<Channel> channel,
                                                                const TlsContext& key);

    explicit PeerLink(std::shared_ptr<Channel> channel) : channel_(std::move(channel)) {}

    [[nodiscard]] Task<v1::PeerAnswer> ask(const v1::PeerRequest& request, Time deadline);

    [[nodiscard]] Task<v1::PeerRequest> next_request(Time deadline);
    Task<> send(const google::protobuf::MessageLite& message, Time deadline);

    /// For what follows a passage.
    [[nodiscard]] std::shared_ptr<Channel> take_channel();
    [[nodiscard]] const std::shared_ptr<Channel>& channel() const { return channel_; }

private:
    Task<> receive(google::protobuf::MessageLite& message, Time deadline);

    std::shared_ptr<Channel> channel_;
    FrameReader frames_{max_peer_message_bytes};
};

}  // namespace tautline::group
