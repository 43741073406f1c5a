#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/sdk/src/client_session.hpp"
#include "client/sdk/src/simulated_link.hpp"
#include "common/protocol/limits.hpp"
#include "common/security/tls.hpp"

namespace tautline {

/// All that lies between a session and the sockets of one connection: framing, and any TLS and simulated link. It has
/// no socket and no clock.
class ChannelStack {
public:
    /// What is due on each socket.
    struct Load {
        std::string stream;
        std::vector<std::string> datagrams;
    };

    /// Throws std::invalid_argument.
    explicit ChannelStack(const std::optional<LinkConditions>& simulated, std::optional<TlsChannel> tls = std::nullopt);

    void receive(ClientSession& session, Packet::Kind kind, std::string_view bytes, Time now);

    /// Passes on whatever is due in both directions. Without `stream_has_room`, the session's messages wait.
    [[nodiscard]] Load exchange(ClientSession& session, bool stream_has_room, Time now);

    /// Only the session's messages, and past any simulated link.
    [[nodiscard]] std::string take_stream(ClientSession& session);

    /// What to send just before hanging up, which is TLS's close_notify.
    [[nodiscard]] std::string take_last_bytes();

    /// When `exchange` next has something to do by itself.
    [[nodiscard]] Time deadline() const;

    [[nodiscard]] bool can_receive_stream() const { return !inward_ || !inward_->full(); }

private:
    void deliver(ClientSession& session, Packet::Kind kind, std::string_view bytes, Time now);
    void deliver_stream(ClientSession& session, std::string_view bytes, Time now);
    void simulate(Load& load, Time now);

    FrameReader frames_{limits::max_server_message_bytes};
    std::optional<TlsChannel> tls_;
    bool heard_ = false;
    std::optional<SimulatedLink> inward_;
    std::optional<SimulatedLink> outward_;
};

}  // namespace tautline
