#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>

#include "common/snapshot_codec.hpp"

namespace tautline::net {

/// A room's newest snapshot. Each encoding is made when first wanted, and then shared by every session.
class Feed {
public:
    Feed(std::shared_ptr<const Snapshot> first, double snapshot_rate);

    void publish(std::shared_ptr<const Snapshot> snapshot);

    [[nodiscard]] const Snapshot& latest() const { return *latest_; }
    [[nodiscard]] double snapshot_rate() const { return snapshot_rate_; }  ///< Hz

    [[nodiscard]] std::shared_ptr<const Messages> latest_parts();
    [[nodiscard]] std::shared_ptr<const Messages> structure_change(const Structure& from, const Structure& to);

private:
    /// Most sessions want the same step, and joiners the whole. The rest are for those that lag.
    static constexpr std::size_t max_cached_changes = 4;

    struct CachedChange {
        std::uint64_t from_version = 0;
        std::uint64_t version = 0;
        std::shared_ptr<const Messages> messages;
    };

    std::shared_ptr<const Snapshot> latest_;
    double snapshot_rate_;
    std::shared_ptr<const Messages> latest_parts_;
    std::deque<CachedChange> changes_;
};

}  // namespace tautline::net
