#include "server/room/pacer.hpp"

#include <algorithm>
#include <cmath>

namespace tautline::room {
namespace {

constexpr double speed_smoothing = 0.25;  // The weight of the latest tick.

}  // namespace

Pacer::Pacer(double tick_rate, double snapshot_rate, Time start)
    : tick_rate_(tick_rate),
      snapshot_rate_(snapshot_rate),
      origin_(start),
      previous_tick_(start),
      previous_snapshot_(start) {}

Time Pacer::time_of(std::uint64_t tick) const { return origin_ + from_seconds(static_cast<double>(tick) / tick_rate_); }

Time Pacer::next_tick() const { return time_of(ticks_ + 1); }

Time Pacer::next_picked_tick() const {
    std::uint64_t tick = ticks_ + 1;
    while (!is_picked(tick) && !is_extra(tick) && time_of(tick + 1) - next_tick() <= max_wait) ++tick;
    return time_of(tick);
}

Pacer::Beat Pacer::begin_tick(Time now) {
    const Duration lag = now - next_tick();
    measure_speed(now, lag);
    ++ticks_;
    const Beat beat{.snapshot = snapshot_due(now),
                    .extra = is_extra(ticks_) && now < next_tick(),
                    .dropped = std::max<Duration>(lag - max_lag, {})};
    origin_ += beat.dropped;
    previous_tick_ = now;
    if (beat.snapshot) previous_snapshot_ = now;
    return beat;
}

void Pacer::measure_speed(Time now, Duration lag) {
    // One long gap is a stall and says nothing of the pace to come, so it takes two drops in a row.
    if (lag > max_lag && dropping_) {
        const double speed = std::min(1.0, 1 / (tick_rate_ * to_seconds(now - previous_tick_)));
        clock_speed_ += speed_smoothing * (speed - clock_speed_);
    } else if (lag < max_lag / 2) {
        clock_speed_ = 1;
    }
    dropping_ = lag > max_lag;
}

bool Pacer::is_picked(std::uint64_t tick) const {
    const auto owed = [this](std::uint64_t ticks) {
        return std::floor(static_cast<double>(ticks) * snapshot_rate_ / tick_rate_);
    };
    return snapshot_rate_ >= tick_rate_ || owed(tick) > owed(tick - 1);
}

bool Pacer::snapshot_due(Time now) const {
    // Counting ticks spaces snapshots evenly in world time. Real time keeps them coming when ticks are slow.
    return is_picked(ticks_) || to_seconds(now - previous_snapshot_) * snapshot_rate_ >= 2;
}

}  // namespace tautline::room
