#include "server/net/rooms/feed.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "common/codec/compact_codec.hpp"
#include "common/codec/structure_codec.hpp"

namespace tautline::net {
namespace {

bool has_same_motion(const Snapshot& later, const Snapshot& earlier) {
    return later.epoch == earlier.epoch && later.structure->version == earlier.structure->version &&
           later.bodies == earlier.bodies && later.routes == earlier.routes;
}

bool stands_still(const Snapshot& later, const Snapshot& earlier) {
    return later.clock_speed == 0 && earlier.clock_speed == 0 && later.tick == earlier.tick;
}

}  // namespace

Feed::Feed(std::shared_ptr<const Snapshot> first, double snapshot_rate)
    : latest_(std::move(first)),
      snapshot_rate_(snapshot_rate),
      changed_at_(latest_->sequence),
      moved_at_(changed_at_) {}

Feed Feed::empty(double snapshot_rate) {
    Feed feed(std::make_shared<const Snapshot>(Snapshot{.structure = std::make_shared<const Structure>()}),
              snapshot_rate);
    feed.note_outdated();
    return feed;
}

void Feed::publish(std::shared_ptr<const Snapshot> snapshot, bool on_beat) {
    assert(snapshot->sequence >= latest_->sequence && "snapshots are published in order");
    assert(snapshot->bodies.size() == snapshot->structure->bodies.size() && "a snapshot matches its structure");
    const bool has_moved = !has_same_motion(*snapshot, *latest_);
    if (has_moved) moved_at_ = snapshot->sequence;
    if (has_moved || !stands_still(*snapshot, *latest_)) changed_at_ = snapshot->sequence;
    latest_ = std::move(snapshot);
    is_outdated_ = false;
    if (on_beat) ++beat_;
    exact_parts_.reset();
    compact_parts_.clear();
}

std::shared_ptr<const Messages> Feed::exact_parts() {
    if (!exact_parts_) exact_parts_ = std::make_shared<Messages>(encode_snapshot(*latest_, SnapshotUse::stream));
    return exact_parts_;
}

std::shared_ptr<const Messages> Feed::compact_parts(const RoundedSnapshot* baseline) {
    if (compact_parts_.empty()) {
        const std::size_t affordable = max_history_bytes / (sizeof(RoundedMotion) * (latest_->bodies.size() + 1));
        // The snapshots between beats must not push out the baselines of those who get only beats.
        const std::size_t wanted = max_baseline_lag * static_cast<std::size_t>(1 + pulse_rate_ / snapshot_rate_);
        while (history_.size() >= std::clamp(affordable, min_history, wanted)) history_.pop_front();
        history_.push_back(std::make_shared<const RoundedSnapshot>(round_snapshot(*latest_)));
        compact_routes_ = encode_routes(*latest_, v1::SNAPSHOT_FORMAT_COMPACT);
    }
    const RoundedSnapshot& newest = *history_.back();
    if (baseline != nullptr && !can_be_baseline(*baseline, newest)) baseline = nullptr;
    std::shared_ptr<const Messages>& parts = compact_parts_[baseline != nullptr ? baseline->sequence : 0];
    if (!parts) parts = std::make_shared<Messages>(encode_compact(newest, baseline, compact_routes_));
    return parts;
}

std::shared_ptr<const RoundedSnapshot> Feed::rounded(std::uint64_t sequence) const {
    if (!history_.empty() && history_.back()->sequence == sequence) return history_.back();
    const auto found = std::ranges::lower_bound(history_, sequence, {}, &RoundedSnapshot::sequence);
    return found != history_.end() && (*found)->sequence == sequence ? *found : nullptr;
}

std::shared_ptr<const Messages> Feed::structure_change(const Structure& from, const Structure& to) {
    for (const CachedChange& change : changes_) {
        if (change.from_version == from.version && change.version == to.version) return change.messages;
    }
    if (changes_.size() == max_cached_changes) changes_.pop_front();
    changes_.push_back({from.version, to.version, std::make_shared<Messages>(encode_structure_change(from, to))});
    return changes_.back().messages;
}

void Feed::trim() {
    exact_parts_.reset();
    compact_parts_.clear();
    compact_routes_.clear();
    history_.clear();
    changes_.clear();
}

}  // namespace tautline::net
