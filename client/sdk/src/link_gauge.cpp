#include "client/sdk/src/link_gauge.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <utility>

namespace tautline {
namespace {

constexpr double smoothing = 0.1;        // The weight of the latest snapshot.
constexpr double presumed_jitter = 0.2;  // Of the interval.

// In real s.
constexpr double margin = 0.001;
constexpr double harmless = 0.006;     // A snapshot that is this late is bridged by a guess that nobody sees.
constexpr double hiccup_delay = 0.15;  // The most that hiccups alone make the delay, however frequent the snapshots.

constexpr std::uint64_t remembered_snapshots = 256;
constexpr std::size_t forgiven_hiccups = 2;  // Among those. So few may be the machine's, and say nothing of the link.

constexpr double jitters_spare = 6;  // Enough to reach the most delay well before the jitter reaches the interval.

// The most delay bridges one lost snapshot, and the jitter of the next.
constexpr double most_intervals = 2.5;
constexpr double most_jitters = 2.5;

}  // namespace

LinkGauge::LinkGauge(double interval)
    : interval_(interval), pace_(interval), last_gap_(interval), jitter_(presumed_jitter * interval) {}

void LinkGauge::note(double gap, double waited, double speed) {
    note_gap(gap);
    jitter_ += smoothing * (std::abs(waited - gap) - jitter_);
    const double late = (std::max(gap, waited) - pace_) / speed;
    if (late <= harmless) return;
    hiccups_.push_back({count_, late});
    if (late > usual_hiccup_) find_usual_hiccup();
}

void LinkGauge::note_gap(double gap) {
    interval_ += smoothing * (std::min(gap, 3 * interval_) - interval_);
    // One long gap is a loss, and two in a row are a lower rate.
    pace_ = std::max(interval_, std::min(gap, std::exchange(last_gap_, gap)));
    ++count_;
    if (hiccups_.empty() || hiccups_.front().number + remembered_snapshots > count_) return;
    const bool counted = hiccups_.front().seconds >= usual_hiccup_;
    hiccups_.pop_front();
    if (counted) find_usual_hiccup();
}

void LinkGauge::find_usual_hiccup() {
    std::array<Hiccup, forgiven_hiccups + 1> longest{};
    std::ranges::partial_sort_copy(hiccups_, longest, std::greater{}, &Hiccup::seconds, &Hiccup::seconds);
    usual_hiccup_ = longest.back().seconds;
}

double LinkGauge::delay(double speed) const {
    const double spare = std::max(usual_hiccup_ * speed, jitters_spare * jitter_ - 2 * harmless * speed);
    const double most =
        std::max({most_intervals * interval_, 2 * interval_ + most_jitters * jitter_, hiccup_delay * speed});
    return std::min(pace_ + spare + margin * speed, most);
}

}  // namespace tautline
