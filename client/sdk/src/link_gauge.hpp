#pragma once

#include <cstdint>
#include <deque>

namespace tautline {

/// Measures how a link delivers snapshots, and says how far behind them to draw.
class LinkGauge {
public:
    /// `interval` (s) is what the server promises. Until it is measured, the link is taken to jitter.
    explicit LinkGauge(double interval);

    /// A snapshot came `gap` after the one before and was awaited for `waited`, both in s of world time, while the
    /// world ran at `speed`.
    void note(double gap, double waited, double speed);

    /// For a snapshot whose wait says nothing of the link.
    void note_gap(double gap);

    [[nodiscard]] double interval() const { return interval_; }  ///< s of world time between snapshots, smoothed.

    /// s of world time, for a world that runs at `speed`.
    [[nodiscard]] double delay(double speed) const;

private:
    /// A snapshot that was late, or followed a lost one.
    struct Hiccup {
        std::uint64_t number = 0;
        double seconds = 0;  ///< Real time.
    };

    void find_usual_hiccup();

    double interval_;
    double pace_;  ///< The interval, but quick to rise.
    double last_gap_;
    double jitter_;  ///< s of world time by which the gap between two arrivals misses theirs, smoothed.
    std::uint64_t count_ = 0;
    std::deque<Hiccup> hiccups_;
    double usual_hiccup_ = 0;  ///< Real s. Kept, since a swarm has no time to search at each snapshot.
};

}  // namespace tautline
