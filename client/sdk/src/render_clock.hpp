#pragma once

#include <cstdint>

#include <tautline/snapshot.hpp>

#include "common/time.hpp"

namespace tautline {

/// The world time to draw. It trails the snapshots by enough to have one on either side, and corrects itself by
/// running a little fast or slow, so that uneven arrivals do not show. When the world stands still, it catches up.
class RenderClock {
public:
    static constexpr double snapshots_behind = 2.5;

    /// `snapshot_interval` (s) is what the server promises; the clock goes on to measure it.
    RenderClock(const Snapshot& first, double snapshot_interval, Time now);

    /// Takes each later snapshot of the same epoch as it arrives.
    void observe(const Snapshot& snapshot, Time now);

    [[nodiscard]] double time_at(Time now) const;

private:
    [[nodiscard]] double target(const Snapshot& snapshot) const;

    double interval_;  ///< s of world time between snapshots, smoothed.
    double newest_;
    Time anchor_;
    double time_at_anchor_;
    double rate_;
    double limit_;  ///< The world time at which it waits for more news.
};

}  // namespace tautline
