#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <random>
#include <string>

#include <tautline/link_conditions.hpp>

#include "common/time.hpp"

namespace tautline {

struct Packet {
    enum class Kind : std::uint8_t {
        stream,      ///< Arrives once and in order, however late.
        stream_end,  ///< Arrives behind the stream. Its bytes say why it ended.
        datagram,
    };

    Kind kind = Kind::datagram;
    std::string bytes;
};

/// One direction of a bad network, with no socket and no clock. The same seed and traffic meet the same faults.
class SimulatedLink {
public:
    enum class Direction : std::uint8_t { to_server, to_client };

    static constexpr std::size_t max_held_bytes = 16 * 1024 * 1024;

    /// What a loss costs the stream, on top of a round trip. It is Linux's shortest wait to send again.
    static constexpr std::chrono::milliseconds retransmission_wait{200};

    /// How long a reordered datagram is held: past the next snapshot, at the usual rate.
    static constexpr std::chrono::milliseconds reordering_hold{75};

    /// The two directions draw different faults from one seed. Throws std::invalid_argument.
    SimulatedLink(const LinkConditions& conditions, Direction direction);

    void send(Packet packet, Time now);

    /// The next packet that has arrived by `now`.
    [[nodiscard]] std::optional<Packet> take(Time now);
    [[nodiscard]] Time next_arrival() const { return held_.empty() ? Time::max() : held_.begin()->first; }

    /// While it is, datagrams are lost, and the stream's sender must wait.
    [[nodiscard]] bool full() const { return held_bytes_ >= max_held_bytes; }

private:
    [[nodiscard]] double draw_share();
    [[nodiscard]] bool draw_loss();
    [[nodiscard]] Duration draw_delay();
    void hold(Packet packet, Time arrival);

    LinkConditions conditions_;
    std::mt19937_64 random_;
    bool in_burst_ = false;
    Time stream_arrival_ = Time::min();
    std::multimap<Time, Packet> held_;
    std::size_t held_bytes_ = 0;
};

}  // namespace tautline
