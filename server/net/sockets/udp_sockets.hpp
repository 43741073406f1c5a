#pragma once

#include <array>
#include <deque>
#include <functional>
#include <string>
#include <unordered_set>
#include <vector>

#include <asio/ip/udp.hpp>
#include <asio/posix/stream_descriptor.hpp>
#include <asio/steady_timer.hpp>

#include "common/protocol/limits.hpp"
#include "server/net/session/session.hpp"
#include "server/net/sockets/datagram_io.hpp"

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
    /// Asio wakes for every datagram that comes to a socket that it has, so it gets one only while we wait on it.
    struct Port {
        explicit Port(asio::ip::udp::socket socket);
        Port(const Port&) = delete;
        Port& operator=(const Port&) = delete;
        ~Port() { close(); }

        void close();

        asio::posix::stream_descriptor reader;
        asio::posix::stream_descriptor writer;
        asio::steady_timer rest;
        int reading = -1;  ///< The socket. The next is a duplicate, since Asio takes a descriptor only once.
        int writing = -1;
        bool takes_bursts = false;
    };

    void receive(std::size_t index);
    void answer(std::string_view bytes, const UdpAddress& from);
    void schedule_turn();
    void take_turn();
    void take_from(SessionId id);

    std::deque<Port> ports_;
    std::array<char, limits::max_datagram_bytes + 1> incoming_{};  ///< The spare byte shows up one too long.
    FindSession find_session_;
    std::deque<SessionId> turns_;  ///< Each session at most once.
    std::unordered_set<SessionId> waiting_;
    bool sending_ = false;
    Burst burst_;  ///< One session's turn, until the socket has taken it.
    UdpAddress destination_;
};

}  // namespace tautline::net
