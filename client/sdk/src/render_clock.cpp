#include "client/sdk/src/render_clock.hpp"

#include <algorithm>

#include "client/sdk/src/timeline.hpp"

namespace tautline {
namespace {

constexpr double min_delay = 0.05;  // s; covers the jitter of scheduling when snapshots are frequent.
constexpr double interval_smoothing = 0.1;
constexpr double settling_time = 0.5;      // s over which an error is worked off.
constexpr double max_slew = 0.25;          // As a share of the clock's speed.
constexpr double max_gliding_error = 0.5;  // s; farther behind than this, as after a stall, the clock jumps.

}  // namespace

RenderClock::RenderClock(const Snapshot& first, double snapshot_interval, Time now)
    : interval_(snapshot_interval),
      newest_(first.time),
      anchor_(now),
      time_at_anchor_(target(first)),
      rate_(first.clock_speed),
      limit_(first.time + max_extrapolation) {}

double RenderClock::target(const Snapshot& snapshot) const {
    if (snapshot.clock_speed == 0) return snapshot.time;  // No later snapshot need be waited for.
    return snapshot.time - std::max(snapshots_behind * interval_, min_delay * snapshot.clock_speed);
}

void RenderClock::observe(const Snapshot& snapshot, Time now) {
    time_at_anchor_ = time_at(now);
    anchor_ = now;
    if (snapshot.time > newest_) {
        // Capped, so that one outage is not taken for the new pace.
        interval_ += interval_smoothing * (std::min(snapshot.time - newest_, 2 * interval_) - interval_);
        newest_ = snapshot.time;
    }

    if (target(snapshot) - time_at_anchor_ > std::max(max_gliding_error, interval_)) time_at_anchor_ = target(snapshot);
    if (snapshot.clock_speed == 0) {
        rate_ = 1;
        limit_ = std::max(newest_, time_at_anchor_);
        return;
    }
    limit_ = newest_ + max_extrapolation;
    const double error = target(snapshot) - time_at_anchor_;
    const double slew = max_slew * snapshot.clock_speed;
    rate_ = snapshot.clock_speed + std::clamp(error / std::max(settling_time, 4 * interval_), -slew, slew);
}

double RenderClock::time_at(Time now) const {
    return std::min(time_at_anchor_ + rate_ * to_seconds(now - anchor_), limit_);
}

}  // namespace tautline
