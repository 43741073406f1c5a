#pragma once

#include <deque>
#include <functional>
#include <map>
#include <random>
#include <string>
#include <utility>

#include "client/sdk/src/guesses.hpp"
#include "client/sdk/src/replica.hpp"
#include "server/net/session/outflow.hpp"
#include "server/room/room.hpp"

namespace tautline::testing {

/// What happens to datagrams; TCP has only the delay. Times are in s, and each way.
struct Weather {
    double loss = 0;
    double delay = 0;
    double jitter = 0;               ///< Either side of the delay.
    double bytes_per_second = 1e12;  ///< Towards the client, with an endless queue.
    std::uint32_t seed = 1;
};

constexpr Weather bad_wifi{.loss = 0.05, .delay = 0.05, .jitter = 0.03};

/// A room's compact snapshots on their way to one replica, on a fake clock. The structure and the first
/// snapshot come at once. None comes while the world stands still.
class Stream {
public:
    Stream(physics::World world, const Weather& first_weather, int snapshot_rate = 20);

    /// Calls `each_frame` 60 times a second, out of step with the ticks.
    void run_for(double seconds, const std::function<void()>& each_frame = [] {});

    void apply(const v1::Command& command);  ///< At once, as a host.

    /// Sends it over the link as a player, who draws it ahead.
    void play(const v1::Command& command);
    void break_connection();

    void step() { room_.step(); }

    [[nodiscard]] const Replica& replica() const { return replica_; }
    [[nodiscard]] const Snapshot& truth() const { return feed_.latest(); }
    [[nodiscard]] double render_time() const { return replica_.render_time(clock()); }
    [[nodiscard]] Snapshot frame() const { return replica_.timeline().sample(replica_.draw_time(clock())); }
    [[nodiscard]] Snapshot frame_with_guess();

    Weather weather;
    int ticks_per_snapshot;
    RoomReplica known_room;  ///< What the player has heard of the rules.
    bool by_udp = true;
    bool server_stalled = false;
    bool client_stalled = false;
    std::size_t bytes_sent = 0;  ///< With each datagram's header and seal.

private:
    [[nodiscard]] Time clock() const { return Time{} + from_seconds(now_); }
    void serve();
    void receive();
    void deliver(const std::string& bytes);
    void post(std::multimap<double, std::string>& to, std::string bytes, double start);

    room::Room room_;
    net::Feed feed_;
    net::Outflow outflow_{feed_, /*no_repeats=*/true};
    Replica replica_;
    Guesses guesses_;
    std::mt19937 engine_;
    std::deque<std::pair<double, std::string>> by_tcp_;
    std::multimap<double, std::string> to_client_;
    std::multimap<double, std::string> to_server_;
    std::deque<std::pair<double, v1::Command>> commands_;  ///< Each is numbered with its ticket.
    std::uint64_t beats_ = 0;
    double ticks_owed_ = 0;
    double now_ = 0;
    double link_free_at_ = 0;
};

}  // namespace tautline::testing
