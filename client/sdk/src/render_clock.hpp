#pragma once

#include <algorithm>

#include <tautline/snapshot.hpp>

#include "client/sdk/src/link_gauge.hpp"
#include "common/time.hpp"

namespace tautline {

/// The world time to draw. It trails the snapshots by enough to have one on either side, and corrects itself by
/// running a little fast or slow, so that uneven arrivals do not show. When the world stands still, it catches up.
class RenderClock {
public:
    /// `snapshot_interval` (s) is what the server promises; the clock goes on to measure it.
    RenderClock(const Snapshot& first, double snapshot_interval, Time now);

    /// Takes each later snapshot of the same epoch as it arrives.
    void observe(const Snapshot& snapshot, Time now);

    /// It goes back only when the world turns out to have stopped, or slowed sharply, short of what was guessed.
    [[nodiscard]] double time_at(Time now) const;

    /// The most that `time_at` has been.
    [[nodiscard]] double furthest_at(Time now) const { return std::max(furthest_, time_at(now)); }

    [[nodiscard]] double interval() const { return link_.interval(); }  ///< s of world time between snapshots.

private:
    void measure_link(const Snapshot& snapshot, Time now);
    [[nodiscard]] double target(const Snapshot& snapshot) const;

    LinkGauge link_;
    Time recovering_until_;  ///< After a stall, the backlog says nothing of the link.
    bool stalled_ = false;
    double newest_;
    Time anchor_;
    double time_at_anchor_;
    double furthest_;
    double speed_;  ///< The world's, where `rate_` is this clock's.
    double rate_;
    double limit_;  ///< The world time at which it waits for more news.
};

}  // namespace tautline
