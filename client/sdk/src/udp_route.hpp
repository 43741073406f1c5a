#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include <tautline/v1/session.pb.h>

#include "common/time.hpp"

namespace tautline {

/// Probes the UDP path, and decides whether snapshots should use it. It has no socket and no clock.
class UdpRoute {
public:
    /// Snapshots go back to TCP after this long, or three of their intervals, without a whole one.
    static constexpr std::chrono::seconds min_patience{1};

    UdpRoute(double snapshot_rate, bool may_fall_back, Time now);

    void hear_answer(const v1::ProbeAnswer& answer, Time now);
    void hear_whole_snapshot(Time now);

    /// While the world stands still, no snapshot comes by UDP, so answers to probes must show that the path is alive.
    void expect_snapshots(bool expected, Time now);

    void advance(Time now);
    [[nodiscard]] Time deadline() const;

    /// A serialised message to send by UDP.
    [[nodiscard]] std::optional<std::string> take_probe();

    [[nodiscard]] bool in_use() const { return in_use_; }

private:
    void note_life(Time now);

    Duration patience_;
    bool may_fall_back_;
    bool in_use_ = false;
    bool expects_snapshots_ = true;
    std::uint64_t challenge_ = 0;
    bool probe_due_ = true;
    Duration probe_interval_;
    Time next_probe_;
    Time in_use_since_;
    Time patience_ends_;
    Duration rest_;  ///< How long UDP is left alone after it next fails.
    Time resting_until_;
};

}  // namespace tautline
