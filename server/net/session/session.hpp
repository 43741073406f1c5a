#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "common/security/datagram_seal.hpp"
#include "common/time.hpp"
#include "server/net/lobby/lobby.hpp"
#include "server/net/session/outflow.hpp"
#include "server/net/session/udp_path.hpp"
#include "server/net/session/update_reader.hpp"

namespace tautline::net {

constexpr std::chrono::seconds handshake_limit{5};

/// A client that gets no repeats is prompted after this long without a word, since a hidden page's timers hardly run.
constexpr std::chrono::seconds prompt_interval{3};

/// One client's commands that await a state or an attachment. Each may hold a copy of the world.
constexpr std::size_t max_pending_bulk = 8;

/// What a server of a group has found out about a connection before its session begins.
struct Referral {
    bool is_passed_on = false;           ///< By another server, so its datagrams would not come here.
    std::optional<v1::Close> refusal;    ///< In place of the lobby's answer.
    std::optional<v1::Close> if_absent;  ///< In place of saying that its room does not exist.
};

/// The server's side of one connection's protocol, with no socket and no clock. `now` never goes back.
///
/// After each input, and whenever its room has published, take outgoing messages for as long as the socket has room.
class Session {
public:
    Session(SessionId id, std::shared_ptr<Lobby> lobby, Time now, Origin origin = {}, Referral referral = {});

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
    void close(v1::Close::Reason reason, const std::string& message) { close(closing(reason, message)); }
    void close(const v1::Close& why);

    /// Call when the connection has ended. The player may then resume in another session.
    void leave(Time now);

    [[nodiscard]] std::optional<std::string> take_outgoing();

    /// `take_outgoing` is what turns to the feed, so call that first.
    [[nodiscard]] bool has_datagram() const { return outflow_ && outflow_->has_datagram(); }
    [[nodiscard]] std::string take_datagram();

    /// The same in two halves, of which the second does not use the lobby.
    [[nodiscard]] std::shared_ptr<const std::string> take_unsealed_datagram();
    void seal_onto(std::string& out, std::string_view message) { seal_->seal_onto(out, message); }

    [[nodiscard]] const UdpAddress* udp_address() const { return udp_path_.proven(); }

    [[nodiscard]] std::size_t max_message_bytes() const;
    [[nodiscard]] SessionId id() const { return id_; }
    [[nodiscard]] bool welcomed() const { return player_ != nullptr; }
    [[nodiscard]] const Player* player() const { return player_.get(); }  ///< Null before the welcome.
    [[nodiscard]] bool resumed() const { return player_ && player_->id != id_; }
    [[nodiscard]] std::optional<SessionId> replaced() const { return replaced_; }  ///< It should now be flushed.
    [[nodiscard]] const std::optional<v1::Close>& close_reason() const { return close_reason_; }

private:
    void greet(const v1::Hello& hello, std::uint64_t answered, Time now);
    void acknowledge(std::uint64_t answered);
    void end_handshake();
    void write_welcome(const v1::Hello& hello);
    void close_if_dismissed();
    void tell_room_of_repeats();
    void want_every_tick(bool wanted);
    void count_received(std::size_t bytes);
    void count_sent(std::size_t bytes);
    [[nodiscard]] bool has_player() const { return player_ && player_->session == id_; }
    void take_command(const v1::Command& command, Time now);
    [[nodiscard]] std::optional<std::string> next_outgoing();
    [[nodiscard]] std::optional<std::string> take_reply();

    SessionId id_;
    std::shared_ptr<Lobby> lobby_;
    Origin origin_;
    Time deadline_;
    Time heard_;                      ///< By TCP. It is recent enough to time the commands that come by UDP.
    bool in_handshake_ = false;       ///< As the lobby counts it.
    std::shared_ptr<Player> player_;  ///< Null before the welcome.
    bool no_repeats_ = false;
    std::optional<SessionId> replaced_;
    std::optional<v1::Close> close_reason_;

    std::optional<std::string> welcome_;
    std::optional<std::string> pong_;  ///< For the latest ping alone.
    bool owes_prompt_ = false;
    std::optional<std::string> farewell_;
    std::optional<Outflow> outflow_;       ///< From the welcome to the close.
    std::optional<UpdateReader> updates_;  ///< From the welcome on.

    std::optional<DatagramSeal> seal_;  ///< Empty unless both ends agreed on datagrams.
    bool udp_wanted_ = false;
    UdpPath udp_path_;
    Referral referral_;
};

}  // namespace tautline::net
