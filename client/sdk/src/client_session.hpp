#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include <tautline/client.hpp>

#include "client/sdk/src/commands.hpp"
#include "client/sdk/src/replica.hpp"
#include "client/sdk/src/udp_route.hpp"
#include "common/framing.hpp"

namespace tautline {

/// The client's side of the protocol, with no socket and no clock. `now` never goes back. Take what is outgoing after
/// each input.
class ClientSession {
public:
    /// With Transport::udp, the session ends after this long without a datagram.
    static constexpr std::chrono::seconds udp_silence_limit{5};

    /// `server` is its address, for messages.
    ClientSession(std::string server, Transport transport);

    void start(Time now);  ///< Call once TCP is connected.

    /// One whole message from TCP. Bad bytes end the session and never throw.
    void receive(std::string_view bytes, Time now);

    /// Bad bytes are ignored.
    void receive_datagram(std::string_view bytes, Time now);

    void advance(Time now);
    [[nodiscard]] Time deadline() const;

    [[nodiscard]] std::optional<std::string> take_outgoing();
    [[nodiscard]] std::optional<std::string> take_datagram();

    // Only the first of these calls counts.
    void end(ErrorCode code, const std::string& message);
    void end_as_lost(const std::string& cause);
    void end_as_garbled(const std::string& cause);
    void give_up_joining();

    /// Whether the world is known, and UDP is in use if it must be.
    [[nodiscard]] bool joined() const;

    [[nodiscard]] const ConnectionStatus& status() const { return status_; }

    // These need the server's welcome.
    [[nodiscard]] Commands& commands() { return *commands_; }
    [[nodiscard]] const Replica& replica() const { return *replica_; }

private:
    void handle(const v1::ServerMessage& message, Time now);
    void hear_welcome(const v1::Welcome& welcome, Time now);
    void hear_pong(const v1::Pong& pong, Time now);
    void end_for_lack_of_udp();
    [[nodiscard]] bool knows_world() const { return replica_ && replica_->latest(); }
    [[nodiscard]] bool uses_udp() const { return udp_ && udp_->in_use(); }

    std::string server_;
    Transport transport_;
    ConnectionStatus status_;
    std::optional<v1::Welcome> welcome_;
    std::optional<Replica> replica_;
    std::optional<Commands> commands_;
    std::optional<UdpRoute> udp_;

    std::optional<std::string> hello_;
    std::optional<std::string> ping_;
    bool server_told_udp_ = false;
    Time started_;
    Time next_ping_;
    Time heard_by_tcp_;
    Time heard_by_udp_;
};

}  // namespace tautline
