#pragma once

#include <chrono>
#include <cstdint>

#include "common/time.hpp"

namespace tautline::room {

/// How far behind real time a room may fall and still catch up.
constexpr std::chrono::milliseconds max_lag{250};

/// How long a room may put its ticks off of its own accord.
constexpr std::chrono::milliseconds max_wait{50};

/// Says when a room's ticks and snapshots are due in real time. `now` never goes back.
class Pacer {
public:
    /// Rates are in Hz, and `snapshot_rate` is at most `tick_rate`.
    Pacer(double tick_rate, double snapshot_rate, Time start);

    /// Counted from the start and not from the latest tick, so that lateness never adds up.
    [[nodiscard]] Time next_tick() const;

    /// Besides those for snapshots, picks every so many ticks as extras; 0 for none.
    void set_stride(std::uint64_t ticks) { stride_ = ticks; }

    /// When the next tick is due that a snapshot follows, or else the last within `max_wait`.
    [[nodiscard]] Time next_picked_tick() const;

    struct Beat {
        bool snapshot = false;  ///< One is due after this tick.
        bool extra = false;     ///< The stride picks this tick, and the next is not due yet.
        Duration dropped{};     ///< Real time given up, because the room was more than `max_lag` behind.
    };

    /// Call as each tick begins.
    Beat begin_tick(Time now);

    /// Seconds of world time to a second of real time: 1 unless ticks keep costing more than they are worth.
    [[nodiscard]] double clock_speed() const { return clock_speed_; }

private:
    [[nodiscard]] Time time_of(std::uint64_t tick) const;
    [[nodiscard]] bool is_picked(std::uint64_t tick) const;
    [[nodiscard]] bool is_extra(std::uint64_t tick) const { return stride_ > 0 && tick % stride_ == 0; }
    void measure_speed(Time now, Duration lag);
    [[nodiscard]] bool snapshot_due(Time now) const;

    double tick_rate_;
    double snapshot_rate_;
    Time origin_;
    Time previous_tick_;
    Time previous_snapshot_;
    std::uint64_t ticks_ = 0;
    std::uint64_t stride_ = 0;
    bool dropping_ = false;
    double clock_speed_ = 1;
};

}  // namespace tautline::room
