#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <tautline/client.hpp>

#include "client/sdk/src/commands.hpp"
#include "client/sdk/src/guesses.hpp"
#include "client/sdk/src/itinerary.hpp"
#include "client/sdk/src/replica.hpp"
#include "client/sdk/src/room_replica.hpp"
#include "client/sdk/src/udp_route.hpp"
#include "common/security/datagram_seal.hpp"

namespace tautline {

/// The client's side of the protocol, with no socket and no clock. `now` never goes back. Take what is outgoing after
/// each input.
class ClientSession {
public:
    /// With Transport::udp, the connection is lost after this long without a datagram.
    static constexpr std::chrono::seconds udp_silence_limit{5};

    /// `server` is its address, for messages. Throws std::invalid_argument for a bad option.
    ClientSession(std::string server, const ClientOptions& options);
    ClientSession(std::string server, Transport transport, SnapshotForm snapshots = SnapshotForm::exact)
        : ClientSession(std::move(server), ClientOptions{.transport = transport, .snapshots = snapshots}) {}

    /// Call before the start, with the cache of the one thread that gives the session its input.
    void share_decoding(std::shared_ptr<DecodeCache> cache) { cache_ = std::move(cache); }

    void start(Time now);  ///< Call each time that TCP has connected.

    /// Once this turns false, drop the sockets. Unless the session has ended, dial again after `redial_wait`.
    [[nodiscard]] bool connected() const { return connected_; }
    [[nodiscard]] Duration redial_wait() const { return is_hurried_ ? Duration() : redial_wait_; }
    [[nodiscard]] const Itinerary& itinerary() const { return itinerary_; }

    // These end the session unless it may reconnect.
    void lose_connection(const std::string& cause, Time now);
    void fail_to_connect(const std::string& cause, Time now);
    void fail_tls(const std::string& cause, Time now);

    /// One whole message from TCP. Bad bytes end the session and never throw.
    void receive(std::string_view bytes, Time now);

    /// Bad bytes are ignored.
    void receive_datagram(std::string_view bytes, Time now);

    void advance(Time now);
    [[nodiscard]] Time deadline() const;

    [[nodiscard]] std::optional<std::string> take_outgoing();
    [[nodiscard]] std::optional<std::string> take_datagram();

    [[nodiscard]] bool has_copies_to_send() const { return sends_copies() && commands_->next_copy() != 0; }

    // Only the first of these calls counts.
    void end(ErrorCode code, const std::string& message);
    void end_as_garbled(const std::string& cause);
    void give_up_joining();

    /// Whether the world has ever been known, with UDP in use if it must be; or else is done without.
    [[nodiscard]] bool joined() const { return joined_; }
    void join_without_world() { joined_ = true; }  ///< Call once it is welcomed.

    [[nodiscard]] bool welcomed() const { return replica_.has_value(); }
    [[nodiscard]] bool world_has_begun() const { return world_has_begun_; }

    /// Asks for one more snapshot if the world stands still. True if there is now something to send.
    bool ask_for_repeat();

    /// The program draws, so it wants every tick, and its own acts drawn ahead. True if there is now something to send.
    bool note_drawing(Time now);

    /// A ticketer for pushes, grabs and letting go.
    [[nodiscard]] std::uint64_t guess_at(const v1::Command& command, Time now);

    /// `world` is the replica's frame for `now`.
    void draw_ahead(Snapshot& world, Time now) { guesses_.draw(world, *replica_, room_, now); }

    /// While this is above 0, each snapshot asks for the next.
    int repeat_watchers = 0;

    /// The newest sequence that came before the latest rejoin, after which they may have started low again; else 0.
    [[nodiscard]] std::uint64_t former_sequence() const { return former_sequence_; }

    [[nodiscard]] const ConnectionStatus& status() const { return status_; }

    void point(std::optional<Vec2> position);

    // For the next hello, in case the server has forgotten this client by then.
    void remember(const v1::Profile& profile);
    void remember(const v1::Subscription& subscription) { *greeting_.mutable_subscription() = subscription; }

    [[nodiscard]] RoomReplica& room() { return room_; }
    [[nodiscard]] const RoomReplica& room() const { return room_; }

    // These need the server's welcome.
    [[nodiscard]] Commands& commands() { return *commands_; }
    [[nodiscard]] const Replica& replica() const { return *replica_; }

private:
    void handle(const v1::ServerMessage& message, Time now);
    void hear_welcome(const v1::Welcome& welcome, Time now);
    void hear_snapshot(const v1::SnapshotPart& part, Time now);
    void hear_reply(const v1::Reply& reply, Time now);
    void ping(Time now);
    void hear_pong(const v1::Pong& pong, Time now);
    void hear_close(const v1::Close& close, Time now);
    void take_place(const v1::Welcome& welcome);
    void update_status();
    void interrupt(const ConnectionError& cause, Time now);
    [[nodiscard]] ConnectionError lack_of_udp() const;
    [[nodiscard]] std::chrono::seconds silence_limit() const;
    [[nodiscard]] bool knows_world() const { return welcome_ && replica_->current(); }
    [[nodiscard]] bool uses_udp() const { return udp_ && udp_->in_use(); }
    [[nodiscard]] bool sends_copies() const { return uses_udp() && !replica_->has_clear_link(); }

    std::string server_;
    Transport transport_;
    std::size_t history_bytes_;
    bool asks_for_repeats_;
    bool low_latency_;
    std::shared_ptr<DecodeCache> cache_;
    Duration reconnect_limit_;
    v1::Hello greeting_;
    RoomReplica room_;
    ConnectionStatus status_;
    std::optional<Replica> replica_;
    std::optional<Commands> commands_;
    bool draws_ = false;
    Guesses guesses_;
    std::string resume_token_;
    std::uint64_t former_sequence_ = 0;
    bool joined_ = false;
    bool world_has_begun_ = false;
    Time interrupted_;
    Duration redial_wait_{};
    Itinerary itinerary_{server_};
    bool is_in_group_ = false;
    bool is_hurried_ = false;  ///< It is going to or from a redirect, or on to another server of the group.

    // The rest belongs to one connection.
    bool connected_ = false;
    std::optional<v1::Welcome> welcome_;
    std::optional<DatagramSeal> seal_;
    std::optional<UdpRoute> udp_;
    std::optional<std::string> hello_;
    std::optional<std::string> ping_;
    std::optional<std::string> point_;
    bool server_told_udp_ = false;
    bool repeat_asked_ = false;  ///< Since the latest whole snapshot.
    bool repeat_due_ = false;
    Time started_;
    Time last_ping_;
    Time next_ping_;
    Time next_repeat_;
    Time heard_by_tcp_;
    Time heard_by_udp_;
};

}  // namespace tautline
