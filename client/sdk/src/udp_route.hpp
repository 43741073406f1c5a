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

    void advance(Time now);
    [[nodiscard]] Time deadline() const;

    /// A serialised message to send by UDP.
    [[nodiscard]] std::optional<std::string> take_probe();

    [[nodiscard]] bool in_use() const { return in_use_; }

private:
    Duration patience_;
    bool may_fall_back_;
    bool in_use_ = false;
    std::uint64_t challenge_ = 0;
    bool probe_due_ = true;
    Duration probe_interval_;
    Time next_probe_;
    Time in_use_since_;
    Time last_whole_snapshot_;
    Duration rest_;  ///< How long UDP is left alone after it next fails.
    Time resting_until_;
};

}  // namespace tautline
