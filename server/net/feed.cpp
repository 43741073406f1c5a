#include "server/net/feed.hpp"

#include <utility>

#include "common/structure_codec.hpp"

namespace tautline::net {

Feed::Feed(std::shared_ptr<const Snapshot> first, double snapshot_rate)
    : latest_(std::move(first)), snapshot_rate_(snapshot_rate) {}

void Feed::publish(std::shared_ptr<const Snapshot> snapshot) {
    latest_ = std::move(snapshot);
    latest_parts_.reset();
}

std::shared_ptr<const Messages> Feed::latest_parts() {
    if (!latest_parts_) latest_parts_ = std::make_shared<Messages>(encode_snapshot(*latest_, SnapshotUse::stream));
    return latest_parts_;
}

std::shared_ptr<const Messages> Feed::structure_change(const Structure& from, const Structure& to) {
    for (const CachedChange& change : changes_) {
        if (change.from_version == from.version && change.version == to.version) return change.messages;
    }
    if (changes_.size() == max_cached_changes) changes_.pop_front();
    changes_.push_back({from.version, to.version, std::make_shared<Messages>(encode_structure_change(from, to))});
    return changes_.back().messages;
}

}  // namespace tautline::net
