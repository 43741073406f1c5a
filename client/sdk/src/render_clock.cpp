#include "client/sdk/src/render_clock.hpp"

#include <algorithm>
#include <utility>

#include "client/sdk/src/timeline.hpp"

namespace tautline {
namespace {

constexpr double stall = 0.5;  // Real s without a snapshot, beyond two intervals.
constexpr std::chrono::milliseconds recovery{300};
constexpr double settling_time = 0.5;      // s over which an error is worked off.
constexpr double dry_spell = 0.006;        // Real s past the newest snapshot, after which it falls back in haste.
constexpr double max_slew = 0.25;          // As a share of the clock's speed.
constexpr double max_gliding_error = 0.5;  // s; farther behind than this, as after a stall, the clock jumps.
constexpr double sharp_slowing = 0.5;      // Of the speed before; a guess would then be long in coming true.

}  // namespace

RenderClock::RenderClock(const Snapshot& first, double snapshot_interval, Time now)
    : link_(snapshot_interval),
      newest_(first.time),
      anchor_(now),
      time_at_anchor_(target(first)),
      furthest_(time_at_anchor_),
      speed_(first.clock_speed),
      rate_(first.clock_speed),
      limit_(horizon_of(first)) {}

double RenderClock::target(const Snapshot& snapshot) const {
    if (snapshot.clock_speed == 0) return snapshot.time;  // No later snapshot need be waited for.
    return snapshot.time - link_.delay(snapshot.clock_speed);
}

void RenderClock::measure_link(const Snapshot& snapshot, Time now) {
    const double waited = to_seconds(now - anchor_) * snapshot.clock_speed;
    const double gap = snapshot.time - newest_;
    const bool stalled = waited > stall * snapshot.clock_speed + 2 * interval();
    // Two stalls in a row are the new pace.
    const bool again = std::exchange(stalled_, stalled);
    if (stalled) recovering_until_ = now + recovery;
    if (gap <= 0 || (now < recovering_until_ && !(stalled && again))) return;
    // Across a sharp change of speed, nothing tells how much world time the wait was worth.
    const auto [slower, faster] = std::minmax(speed_, snapshot.clock_speed);
    if (stalled || slower <= sharp_slowing * faster) return link_.note_gap(gap);
    link_.note(gap, waited, snapshot.clock_speed);
}

void RenderClock::observe(const Snapshot& snapshot, Time now) {
    furthest_ = furthest_at(now);
    time_at_anchor_ = time_at(now);
    const bool ran_dry = time_at_anchor_ > newest_ + dry_spell * speed_;
    measure_link(snapshot, now);
    anchor_ = now;
    newest_ = std::max(newest_, snapshot.time);
    limit_ = horizon_of(snapshot);
    if (snapshot.clock_speed <= sharp_slowing * speed_) time_at_anchor_ = std::min(time_at_anchor_, newest_);
    speed_ = snapshot.clock_speed;

    const double gliding_error = now < recovering_until_ ? 0 : std::max(max_gliding_error, interval());
    if (target(snapshot) - time_at_anchor_ > gliding_error) time_at_anchor_ = target(snapshot);
    if (snapshot.clock_speed == 0) {
        rate_ = 1;
        return;
    }
    const double error = target(snapshot) - time_at_anchor_;
    const double slew = max_slew * snapshot.clock_speed;
    const double settling = std::max(ran_dry && error < 0 ? 0 : settling_time, 4 * interval());
    rate_ = snapshot.clock_speed + std::clamp(error / settling, -slew, slew);
}

double RenderClock::time_at(Time now) const {
    return std::min(time_at_anchor_ + rate_ * to_seconds(now - anchor_), limit_);
}

}  // namespace tautline
