#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <vector>

#include "common/codec/snapshot_codec.hpp"

namespace tautline::net {

/// A room's newest snapshot. Each encoding is made when first wanted, and then shared by every session.
class Feed {
public:
    Feed(std::shared_ptr<const Snapshot> first, double snapshot_rate);

    /// For a room that has no world yet, or any more. Joiners never see its snapshot.
    [[nodiscard]] static Feed empty(double snapshot_rate);

    /// One that is not `on_beat` comes between the regular ones.
    void publish(std::shared_ptr<const Snapshot> snapshot, bool on_beat = true);

    /// Says that `latest` lacks an edit that has been answered, until the next is published.
    void note_outdated() { is_outdated_ = true; }
    [[nodiscard]] bool is_outdated() const { return is_outdated_; }

    [[nodiscard]] const Snapshot& latest() const { return *latest_; }
    [[nodiscard]] double snapshot_rate() const { return snapshot_rate_; }  ///< Hz
    void set_snapshot_rate(double rate) { snapshot_rate_ = rate; }

    /// The sequence of the earliest snapshot that `latest` only repeats, or else its own.
    [[nodiscard]] std::uint64_t changed_at() const { return changed_at_; }

    /// Likewise for its bodies and routes alone, which stay as they are while a world sleeps.
    [[nodiscard]] std::uint64_t moved_at() const { return moved_at_; }

    /// How many have been published on the beat. It may stop while the world stands still.
    [[nodiscard]] std::uint64_t beat() const { return beat_; }

    /// The same for those who want every tick, which come at `pulse_rate` (Hz). That is 0 if they get only beats.
    [[nodiscard]] std::uint64_t pulse() const { return pulse_; }
    [[nodiscard]] double pulse_rate() const { return is_crowded ? 0 : pulse_rate_; }
    void note_pulse(double rate, bool on_tick) {
        pulse_rate_ = rate;
        if (on_tick) ++pulse_;
    }

    [[nodiscard]] std::shared_ptr<const Messages> exact_parts();

    /// Against `baseline`, unless that is null or cannot be one.
    [[nodiscard]] std::shared_ptr<const Messages> compact_parts(const RoundedSnapshot* baseline);

    /// Null unless it is recent and was sent in the compact format.
    [[nodiscard]] std::shared_ptr<const RoundedSnapshot> rounded(std::uint64_t sequence) const;
    [[nodiscard]] std::shared_ptr<const Messages> structure_change(const Structure& from, const Structure& to);

    /// Frees every encoding and baseline. Call when no session is left to want them.
    void trim();

    bool is_crowded = false;  ///< The server is.

private:
    /// Most sessions want the same step, and joiners the whole. The rest are for those that lag.
    static constexpr std::size_t max_cached_changes = 4;

    static constexpr std::size_t max_history_bytes = 64 * 1024 * 1024;
    static constexpr std::size_t min_history = 4;  ///< Kept whatever their size.

    struct CachedChange {
        std::uint64_t from_version = 0;
        std::uint64_t version = 0;
        std::shared_ptr<const Messages> messages;
    };

    std::shared_ptr<const Snapshot> latest_;
    double snapshot_rate_;
    std::uint64_t changed_at_;
    std::uint64_t moved_at_;
    std::uint64_t beat_ = 0;
    std::uint64_t pulse_ = 0;
    double pulse_rate_ = 0;
    bool is_outdated_ = false;
    std::shared_ptr<const Messages> exact_parts_;
    std::map<std::uint64_t, std::shared_ptr<const Messages>> compact_parts_;  ///< By the baseline's sequence, or 0.
    std::vector<v1::RouteRun> compact_routes_;                                ///< In each of those.
    std::deque<std::shared_ptr<const RoundedSnapshot>> history_;
    std::deque<CachedChange> changes_;
};

}  // namespace tautline::net
