#include "server/app/ticker.hpp"

#include <algorithm>

#include <spdlog/logger.h>

#include "server/net/rooms/every_tick.hpp"

namespace tautline::app {
namespace {

/// Ticks that cost less are put off until the next snapshot, since nobody sees them sooner, and made in a row they
/// find the world still in the cache.
constexpr std::chrono::microseconds max_cost_to_put_off{500};

// With nobody there they wait longer, and until a time at which other such rooms wake too.
constexpr std::chrono::milliseconds unwatched_wait{80};
using UnwatchedGrid = std::chrono::duration<std::int64_t, std::centi>;

/// After a kill, a running room comes back at most this far behind. It loses no command by that.
constexpr std::chrono::seconds progress_interval{1};

}  // namespace

void Ticker::set_pace(room::Room& room, double pace, double snapshot_rate) {
    pace_ = pace;
    pacer_.reset();
    if (pace > 0) pacer_.emplace(pace, std::min(snapshot_rate, pace), services_.now());
    room.set_clock_speed(1);
    room.record_progress();
}

void Ticker::want_extras(bool wanted, std::size_t bodies, double snapshot_rate) {
    const auto stride = static_cast<std::uint64_t>(std::max(pace_ / net::every_tick::least_thinned_rate, 1.0));
    const double rate = pace_ / static_cast<double>(stride);
    extras_rate_ = wanted && rate > snapshot_rate && net::every_tick::is_affordable(bodies, rate, true) ? rate : 0;
    if (pacer_) pacer_->set_stride(extras_rate_ > 0 ? stride : 0);
}

Time Ticker::next_turn(bool is_watched) const {
    if (!pacer_) return Time::max();
    if (tick_cost_ >= max_cost_to_put_off || is_catching_up_) return pacer_->next_tick();
    return is_watched ? pacer_->next_picked_tick()
                      : std::chrono::ceil<UnwatchedGrid>(pacer_->next_tick() + unwatched_wait);
}

Ticker::Pick Ticker::make_ticks(room::Room& room, bool is_watched) {
    const Time start = services_.now();
    Pick pick = Pick::nothing;
    for (Time now = start; pick == Pick::nothing && now >= pacer_->next_tick() && now - start < slice;
         now += tick_cost_) {
        if (const Pick picked = tick(room, now); is_watched) pick = picked;
    }
    is_catching_up_ = pick == Pick::nothing && is_due();
    gauge_.note_ticks(overran());
    return pick;
}

Ticker::Pick Ticker::tick(room::Room& room, Time now) {
    const room::Pacer::Beat beat = pacer_->begin_tick(now);
    if (beat.dropped > Duration{}) gauge_.count_dropped(beat.dropped);
    if (const auto dropped = dropped_time_.add(beat.dropped, now)) {
        services_.log.warn(
            "room {} fell behind real time, so {:.3f} s were dropped; it runs slower and skips no tick{}", quoted_name_,
            to_seconds(*dropped), gauge_.mention_latest_edit());
    }
    room.set_clock_speed(pacer_->clock_speed());
    const std::size_t lost = room.step();
    tick_cost_ = services_.now() - now;
    gauge_.count_tick(tick_cost_, now);
    services_.metrics.count_tick(to_seconds(tick_cost_), overran());

    if (const auto count = lost_bodies_.add(lost, now)) {
        services_.log.info("room {}: removed {} {} that went out of bounds", quoted_name_, *count,
                           *count == 1 ? "body" : "bodies");
    }
    if (now >= next_progress_) {
        room.record_progress();
        next_progress_ = now + progress_interval;
    }
    if (beat.snapshot) return Pick::beat;
    return beat.extra ? Pick::extra : Pick::nothing;
}

}  // namespace tautline::app
