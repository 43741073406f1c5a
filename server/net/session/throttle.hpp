#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <utility>

#include <tautline/v1/world.pb.h>

namespace tautline::net {

/// Limits how many snapshots may be on their way to one client, so that on a narrow link it gets fewer, and those are
/// current. The window halves when acknowledgements show a queue or loss in bulk, and grows while they do not.
/// A client that never acknowledges is never slowed. Time is in the client's beats, which are the feed's or its pulses.
class Throttle {
public:
    explicit Throttle(double beats_per_second) : rate_(beats_per_second) {}

    [[nodiscard]] bool allows(std::uint64_t beat) const {
        if (!congestion_) return true;
        const auto waited = static_cast<double>(beat - last_sent_);
        // What is on its way may all have been lost.
        if (static_cast<double>(unheard_.size()) >= congestion_->window)
            return waited >= std::max(least_patience * rate_, 2 * congestion_->lag);
        return congestion_->window > ack_gap * rate_ || waited >= ack_gap * rate_;
    }

    void note_sent(std::uint64_t sequence, std::uint64_t beat, std::size_t parts) {
        if (unheard_.size() == max_unheard) unheard_.pop_front();
        parts_sent_ += parts;
        unheard_.push_back({sequence, beat, parts_sent_});
        last_sent_ = beat;
    }

    void acknowledge(const v1::SnapshotAck& ack, std::uint64_t beat) {
        const auto heard = std::ranges::find(unheard_, ack.heard(), &Sent::sequence);
        if (heard == unheard_.end()) return;
        const Sent sent = *heard;
        unheard_.erase(unheard_.begin(), heard + 1);
        const auto lag = static_cast<double>(beat - sent.beat);
        if (!congestion_)
            congestion_ = {
                .window = max_unheard, .least_lag = lag, .parts_sent = sent.parts, .parts_heard = ack.parts()};
        const bool lag_grows = lag > std::exchange(congestion_->lag, lag);
        congestion_->least_lag = std::min(congestion_->least_lag, lag);

        const auto missing = static_cast<std::int64_t>(sent.parts - ack.parts());
        if (missing > missing_parts_ || ack.whole() < ack.heard())
            doubted_until_ = beat + static_cast<std::uint64_t>(doubt_after_loss * rate_);
        missing_parts_ = std::max(missing_parts_, missing);

        const bool queued = lag - congestion_->least_lag > std::max(max_queue * rate_, 1.0);
        if (!loses_in_bulk(sent, ack.parts()) && !queued) {
            congestion_->queued = false;
            congestion_->window =
                std::min(congestion_->window + 1, congestion_->least_lag + std::max(most_on_the_way * rate_, 3.0));
        } else if ((std::exchange(congestion_->queued, queued) && lag_grows) || sent.beat >= congestion_->halved_at) {
            // After a stall each lag is shorter than the last, but a queue makes one after another longer.
            congestion_->window = std::max(congestion_->window / 2, 1.0);
            congestion_->halved_at = beat + 1;
        }
    }

    /// Whether the link is short, has room to spare, and has lost nothing lately.
    [[nodiscard]] bool is_clear(std::uint64_t beat) const {
        return congestion_ && congestion_->least_lag <= short_lag * rate_ && congestion_->window > clear_window &&
               beat >= doubted_until_;
    }

    /// The same link, timed in other beats.
    void set_rate(double beats_per_second) {
        rate_ = beats_per_second;
        doubted_until_ = 0;
        forget_link();
    }

    [[nodiscard]] double rate() const { return rate_; }

    /// Call when the snapshots take another route, of which nothing is known.
    void forget_link() {
        congestion_.reset();
        unheard_.clear();
    }

private:
    // In s.
    static constexpr double max_queue = 0.2;  ///< Beyond the least lag seen, as is the next.
    static constexpr double most_on_the_way = 0.75;
    static constexpr double least_patience = 0.5;
    static constexpr double ack_gap = 0.1;  ///< A client may acknowledge only one of two that come closer than this.
    static constexpr double short_lag = 0.05;
    static constexpr double doubt_after_loss = 30;

    static constexpr double clear_window = 10;  ///< Above the eight snapshots that a client may leave unacknowledged.
    static constexpr double max_loss = 0.4;     ///< Less may be a bad radio, which a slower pace would not help.
    static constexpr std::uint64_t parts_to_judge = 50;
    static constexpr std::size_t max_unheard = 1024;

    struct Sent {
        std::uint64_t sequence = 0;
        std::uint64_t beat = 0;
        std::uint64_t parts = 0;  ///< Of this and all before it.
    };

    struct Congestion {
        double window = 0;
        double lag = 0;
        double least_lag = 0;
        bool queued = false;
        std::uint64_t halved_at = 0;
        std::uint64_t parts_sent = 0;  ///< When loss was last judged, as is the next.
        std::uint64_t parts_heard = 0;
    };

    bool loses_in_bulk(const Sent& sent, std::uint64_t parts_heard) {
        const std::uint64_t due = sent.parts - congestion_->parts_sent;
        if (due < parts_to_judge) return false;
        congestion_->parts_sent = sent.parts;
        const std::uint64_t came = parts_heard - std::exchange(congestion_->parts_heard, parts_heard);
        return static_cast<double>(came) < (1 - max_loss) * static_cast<double>(due);
    }

    double rate_;
    std::uint64_t last_sent_ = 0;
    std::uint64_t parts_sent_ = 0;
    std::int64_t missing_parts_ = 0;
    std::uint64_t doubted_until_ = 0;
    std::deque<Sent> unheard_;
    std::optional<Congestion> congestion_;
};

}  // namespace tautline::net
