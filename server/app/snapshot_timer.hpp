#pragma once

#include <cstddef>
#include <utility>

#include "common/time.hpp"
#include "server/net/rooms/room_hooks.hpp"

namespace tautline::app {

/// Says when a room publishes a snapshot, besides on the ticks that its Pacer picks. It has no clock.
class SnapshotTimer {
public:
    void set_rate(double rate) { rate_ = rate; }
    [[nodiscard]] double rate() const { return rate_; }  ///< Hz

    void attend(const net::Attendance& attendance);
    [[nodiscard]] bool has_clients() const { return clients_ > 0; }

    /// In ticks a second of real time; 0 while the world stands still.
    void set_pace(double pace);

    /// The next chance publishes, since a joiner could not wait for the beat.
    void note_change() { is_stale_ = has_news_ = true; }

    /// In a large world a snapshot costs far more than an edit, so one waits for the beat, a joiner, or a lull.
    void note_edit_of_large_world(Time now);

    /// With nobody there, a snapshot waits for a joiner. True if these are the first since the latest.
    [[nodiscard]] bool note_unwatched_ticks() { return !std::exchange(lacks_ticks_, true); }

    /// Anything else that clients may have to hear of on the beat.
    void note_news() { has_news_ = true; }

    [[nodiscard]] Time next_due() const;
    [[nodiscard]] bool lacks_edits() const { return edits_due_ != Time::max(); }

    struct Due {
        bool snapshot = false;
        bool on_beat = false;
    };

    /// `after_picked_tick` if the latest tick was one that the Pacer picked.
    [[nodiscard]] Due take(bool after_picked_tick, Time now);

private:
    /// When the next beat is due that the Pacer will not call for.
    [[nodiscard]] Time next_heartbeat() const;

    double rate_ = 1;
    double pace_ = 0;
    std::size_t clients_ = 0;
    bool wants_repeats_ = true;
    bool is_stale_ = true;
    bool lacks_ticks_ = false;
    bool has_news_ = true;          ///< Since the latest beat.
    Time edits_due_ = Time::max();  ///< When edits that wait for a snapshot get one at the latest.
    Time last_beat_;
};

}  // namespace tautline::app
