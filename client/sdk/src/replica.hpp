#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>

#include "client/sdk/src/render_clock.hpp"
#include "client/sdk/src/timeline.hpp"
#include "common/snapshot_codec.hpp"
#include "common/structure_codec.hpp"

namespace tautline {

/// The client's copy of the world, built from the parts that arrive. Bad parts throw ProtocolError.
class Replica {
public:
    explicit Replica(double snapshot_rate) : snapshot_interval_(1 / snapshot_rate) {}

    void add(const v1::StructurePart& part, Time now);

    /// Parts may be late, early, doubled or lost. A snapshot ends when it is whole or a newer one begins.
    void add(const v1::SnapshotPart& part, Time now);

    /// Null if that version is not one of the latest few.
    [[nodiscard]] std::shared_ptr<const Structure> structure(std::uint64_t version) const;

    /// Null before the first whole snapshot.
    [[nodiscard]] const std::shared_ptr<const Snapshot>& latest() const { return latest_; }

    [[nodiscard]] const Timeline& timeline() const { return timeline_; }
    [[nodiscard]] double render_time(Time now) const { return clock_ ? clock_->time_at(now) : 0; }

private:
    static constexpr std::size_t max_structures = 4;      ///< For datagrams that a later change overtook.
    static constexpr std::size_t max_early_parts = 4096;  ///< For datagrams that overtook their structure.

    void end_snapshot(Time now);

    double snapshot_interval_;
    StructureDecoder structure_decoder_;
    std::deque<std::shared_ptr<const Structure>> structures_;
    std::deque<v1::SnapshotPart> early_parts_;
    std::optional<SnapshotDecoder> arriving_;
    std::uint64_t sequence_ = 0;  ///< Of the newest snapshot begun.
    std::shared_ptr<const Snapshot> latest_;
    Timeline timeline_;
    std::optional<RenderClock> clock_;
};

}  // namespace tautline
