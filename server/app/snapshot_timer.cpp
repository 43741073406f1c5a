#include "server/app/snapshot_timer.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

namespace tautline::app {
namespace {

constexpr std::chrono::milliseconds lull{50};

}  // namespace

void SnapshotTimer::attend(const net::Attendance& attendance) {
    clients_ = attendance.clients;
    wants_repeats_ = attendance.wants_repeats;
    is_stale_ = is_stale_ || lacks_edits() || lacks_ticks_;
    has_news_ = true;
}

void SnapshotTimer::set_pace(double pace) {
    pace_ = pace;
    note_change();
}

void SnapshotTimer::note_edit_of_large_world(Time now) {
    edits_due_ = now + lull;
    has_news_ = true;
}

Time SnapshotTimer::next_heartbeat() const {
    const bool is_wanted = has_clients() && pace_ < rate_ && (wants_repeats_ || has_news_ || pace_ > 0);
    return is_wanted ? last_beat_ + from_seconds(1 / rate_) : Time::max();
}

Time SnapshotTimer::next_due() const { return std::min(next_heartbeat(), edits_due_); }

SnapshotTimer::Due SnapshotTimer::take(bool after_picked_tick, Time now) {
    const Time heartbeat = next_heartbeat();
    const bool on_beat = now >= heartbeat || (after_picked_tick && heartbeat == Time::max());
    if (on_beat) {
        // Counted from when it was due, so that waking late does not lower the rate.
        const Duration interval = from_seconds(1 / rate_);
        last_beat_ = std::clamp(last_beat_ + interval, now - interval / 2, now);
        has_news_ = false;
    }
    const bool snapshot = std::exchange(is_stale_, false) || on_beat || now >= edits_due_;
    if (snapshot) {
        edits_due_ = Time::max();
        lacks_ticks_ = false;
    }
    return {snapshot, on_beat};
}

}  // namespace tautline::app
