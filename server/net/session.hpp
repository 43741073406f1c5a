#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "common/framing.hpp"
#include "common/time.hpp"
#include "server/net/outflow.hpp"
#include "server/net/udp_path.hpp"
#include "server/room/room.hpp"

namespace tautline::net {

constexpr std::chrono::seconds handshake_limit{5};

/// One client's GetState commands that await their answers. Each holds a copy of the world's motion.
constexpr std::size_t max_pending_states = 8;

/// Hands a command to the room, whose outcome comes back through `Session::deliver`. False if the room is too busy.
using SubmitCommand = std::function<bool(SessionId, const v1::Command&)>;

/// The server's side of one client's protocol, with no socket and no clock. `now` never goes back.
///
/// After each input, and whenever the feed changes, take outgoing messages for as long as the socket has room.
class Session {
public:
    Session(SessionId id, Feed& feed, SubmitCommand submit, Time now);

    /// One whole message from TCP. Bad bytes close the session and never throw.
    void receive(std::string_view bytes, Time now);

    /// Returns any datagram to send back, which is never longer than the one received. Bad bytes are ignored.
    [[nodiscard]] std::optional<std::string> receive_datagram(std::string_view bytes, const UdpAddress& from);

    void deliver(room::Outcome outcome);

    /// Fires the timer if it is due.
    void advance(Time now);
    [[nodiscard]] Time deadline() const { return deadline_; }  ///< Only ever moves later.

    /// Replies already due go out, then the reason, then nothing. Only the first call counts.
    void close(v1::Close::Reason reason, const std::string& message);

    [[nodiscard]] std::optional<std::string> take_outgoing();

    /// `take_outgoing` is what turns to the feed, so call that first.
    [[nodiscard]] bool has_datagram() const { return outflow_.has_datagram(); }
    [[nodiscard]] std::string take_datagram();
    [[nodiscard]] const UdpAddress* udp_address() const { return udp_path_.proven(); }

    [[nodiscard]] SessionId id() const { return id_; }
    [[nodiscard]] bool welcomed() const { return welcomed_; }
    [[nodiscard]] const std::optional<v1::Close>& close_reason() const { return close_reason_; }

private:
    void greet(const v1::Hello& hello);
    void take_command(const v1::Command& command);
    [[nodiscard]] std::optional<std::string> take_reply();

    SessionId id_;
    Feed* feed_;
    SubmitCommand submit_;
    Time deadline_;
    bool welcomed_ = false;
    std::optional<v1::Close> close_reason_;

    std::optional<std::string> welcome_;
    std::optional<std::string> pong_;     ///< For the latest ping alone.
    std::deque<room::Outcome> outcomes_;  ///< Bounded by the command window.
    std::optional<std::string> farewell_;
    Outflow outflow_;

    std::uint64_t last_command_ = 0;
    std::uint32_t pending_commands_ = 0;
    std::size_t pending_states_ = 0;

    bool datagrams_agreed_ = false;
    bool udp_wanted_ = false;
    UdpPath udp_path_;
};

}  // namespace tautline::net
