#pragma once

#include <array>
#include <deque>
#include <functional>
#include <string>
#include <unordered_set>
#include <vector>

#include <asio/ip/udp.hpp>

#include "common/limits.hpp"
#include "server/net/datagram_io.hpp"
#include "server/net/session.hpp"

namespace tautline::net {

/// Carries every session's datagrams. Sessions take turns to send, so a large world starves none of them.
class UdpSockets {
public:
    using FindSession = std::function<Session*(SessionId)>;  ///< Null if there is none.

    UdpSockets(std::vector<asio::ip::udp::socket> sockets, FindSession find_session);

    /// Says that this session has datagrams to send.
    void offer(SessionId id);

    void close();

private:
    struct Port {
        asio::ip::udp::socket socket;
        bool takes_bursts = false;
        std::array<char, limits::max_datagram_bytes + 1> incoming{};  ///< The spare byte shows up one too long.
    };

    void receive(std::size_t index);
    void answer(std::string_view bytes, const UdpAddress& from);
    void schedule_turn();
    void take_turn();
    void take_from(SessionId id);
    bool send_bursts();

    std::vector<Port> ports_;
    FindSession find_session_;
    std::deque<SessionId> turns_;  ///< Each session at most once.
    std::unordered_set<SessionId> waiting_;
    bool sending_ = false;
    std::deque<Burst> bursts_;  ///< One session's turn, until the socket has taken it.
    UdpAddress destination_;
};

}  // namespace tautline::net
