#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "common/datagram_seal.hpp"
#include "common/time.hpp"
#include "server/net/lobby.hpp"
#include "server/net/outflow.hpp"
#include "server/net/udp_path.hpp"
#include "server/room/room.hpp"

namespace tautline::net {

constexpr std::chrono::seconds handshake_limit{5};

/// One client's GetState commands that await their answers. Each holds a copy of the world's motion.
constexpr std::size_t max_pending_states = 8;

/// Hands a player's command to the room, whose outcome comes back through `deliver`. False if the room is too busy.
using SubmitCommand = std::function<bool(SessionId, const v1::Command&)>;

/// Where a connection has come to, and from.
struct Arrival {
    std::shared_ptr<Lobby> lobby = std::make_shared<Lobby>();
    Origin origin;
};

/// The server's side of one connection's protocol, with no socket and no clock. `now` never goes back.
///
/// After each input, and whenever the feed changes, take outgoing messages for as long as the socket has room.
class Session {
public:
    Session(SessionId id, Feed& feed, SubmitCommand submit, Time now, Arrival arrival = {});

    /// One whole message from TCP. Bad bytes close the session and never throw.
    void receive(std::string_view bytes, Time now);

    /// Takes a sealed datagram, and returns any to send back, which is never longer. Bad bytes are ignored.
    [[nodiscard]] std::optional<std::string> receive_datagram(std::string_view bytes, const UdpAddress& from);

    /// The roster does the same for a player that may be away, or in another session by now.
    void deliver(room::Outcome outcome);

    /// Fires the timer if it is due.
    void advance(Time now);
    [[nodiscard]] Time deadline() const { return deadline_; }  ///< Only ever moves later.

    /// Replies already due go out, then the reason, then nothing. Only the first call counts.
    void close(v1::Close::Reason reason, const std::string& message);

    /// Call when the connection has ended. The player may then resume in another session.
    void leave(Time now);

    [[nodiscard]] std::optional<std::string> take_outgoing();

    /// `take_outgoing` is what turns to the feed, so call that first.
    [[nodiscard]] bool has_datagram() const { return outflow_.has_datagram(); }
    void take_datagram_onto(std::string& out);
    [[nodiscard]] std::string take_datagram();
    [[nodiscard]] const UdpAddress* udp_address() const { return udp_path_.proven(); }

    [[nodiscard]] std::size_t max_message_bytes() const { return arrival_.lobby->admission().max_message_bytes; }
    [[nodiscard]] SessionId id() const { return id_; }
    [[nodiscard]] bool welcomed() const { return player_ != nullptr; }
    [[nodiscard]] bool resumed() const { return player_ && player_->id != id_; }
    [[nodiscard]] std::optional<SessionId> replaced() const { return replaced_; }  ///< It should now be flushed.
    [[nodiscard]] const std::optional<v1::Close>& close_reason() const { return close_reason_; }

private:
    void greet(const v1::Hello& hello, Time now);
    void end_handshake();
    void write_welcome(const v1::Hello& hello);
    void close_if_replaced();
    [[nodiscard]] bool has_player() const { return player_ && player_->session == id_; }
    void take_command(const v1::Command& command, Time now);
    [[nodiscard]] std::optional<std::string> take_reply();

    SessionId id_;
    Feed* feed_;
    SubmitCommand submit_;
    Time deadline_;
    Time heard_;  ///< By TCP. It is recent enough to time the commands that come by UDP.
    Arrival arrival_;
    bool in_handshake_ = false;       ///< As the lobby counts it.
    std::shared_ptr<Player> player_;  ///< Null before the welcome.
    std::optional<SessionId> replaced_;
    std::optional<v1::Close> close_reason_;

    std::optional<std::string> welcome_;
    std::optional<std::string> pong_;  ///< For the latest ping alone.
    std::optional<std::string> farewell_;
    Outflow outflow_;

    std::optional<DatagramSeal> seal_;  ///< Empty unless both ends agreed on datagrams.
    bool udp_wanted_ = false;
    UdpPath udp_path_;
};

}  // namespace tautline::net
