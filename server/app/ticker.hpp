#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "server/app/gauge.hpp"
#include "server/app/services.hpp"
#include "server/app/tally.hpp"
#include "server/room/pacer.hpp"

namespace tautline::app {

/// A room's turn takes no more commands or ticks after this long.
constexpr Duration slice = std::chrono::milliseconds(2);

/// Makes a room's ticks in real time, and accounts for them in its gauge, the metrics and the log.
class Ticker {
public:
    Ticker(std::string quoted_name, const Services& services, Gauge& gauge)
        : quoted_name_(std::move(quoted_name)), services_(services), gauge_(gauge) {}

    /// In ticks a second of real time, from now; 0 to stand still.
    void set_pace(room::Room& room, double pace, double snapshot_rate);
    [[nodiscard]] double pace() const { return pace_; }
    [[nodiscard]] bool runs() const { return pacer_.has_value(); }

    [[nodiscard]] Time next_tick() const { return pacer_ ? pacer_->next_tick() : Time::max(); }
    [[nodiscard]] bool is_due() const { return services_.now() >= next_tick(); }

    /// Later than the next tick is due, if that can be put off.
    [[nodiscard]] Time next_turn(bool is_watched) const;
    [[nodiscard]] Duration tick_cost() const { return pacer_ ? tick_cost_ : Duration{}; }  ///< Of the latest.

    /// Picks extra ticks too, for those who want every one, if they are above the usual rate and can be afforded.
    void want_extras(bool wanted, std::size_t bodies, double snapshot_rate);
    [[nodiscard]] double extras_rate() const { return extras_rate_; }  ///< Hz, or 0.

    /// What follows a tick.
    enum class Pick : std::uint8_t { nothing, extra, beat };

    /// Those that are due, for one slice, or until one is picked.
    [[nodiscard]] Pick make_ticks(room::Room& room, bool is_watched);

private:
    [[nodiscard]] Pick tick(room::Room& room, Time now);
    [[nodiscard]] bool overran() const { return to_seconds(tick_cost_) * pace_ > 1; }  ///< The latest tick did.

    std::string quoted_name_;
    const Services& services_;
    Gauge& gauge_;
    std::optional<room::Pacer> pacer_;
    double pace_ = 0;
    double extras_rate_ = 0;
    Duration tick_cost_{};
    bool is_catching_up_ = false;
    Time next_progress_;
    Tally<Duration> dropped_time_;
    Tally<std::size_t> lost_bodies_;
};

}  // namespace tautline::app
