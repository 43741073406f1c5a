#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include <tautline/snapshot.hpp>

#include "common/codec/rounded_snapshot.hpp"
#include "common/codec/route_codec.hpp"
#include "common/protocol/wire.hpp"

namespace tautline {

/// Which field of ServerMessage carries the parts.
enum class SnapshotUse : std::uint8_t { stream, state_reply };

/// In the exact format. At least one message. Each fits a datagram and decodes alone.
[[nodiscard]] Messages encode_snapshot(const Snapshot& snapshot, SnapshotUse use);

/// One part with no bodies or routes, which stands for those of the snapshot before it.
[[nodiscard]] Messages encode_unmoved(const Snapshot& snapshot);
[[nodiscard]] inline bool is_unmoved(const v1::SnapshotPart& part) { return !part.has_exact() && !part.has_compact(); }
[[nodiscard]] Snapshot decode_unmoved(const v1::SnapshotPart& part,
                                      const Snapshot* previous);  ///< Throws ProtocolError.

/// Gathers the parts of one snapshot, which may come in any order, twice or never.
class SnapshotDecoder {
public:
    /// Starts from any one part, given the structure and any baseline that it names. Throws ProtocolError, as `add`
    /// does.
    SnapshotDecoder(const v1::SnapshotPart& part, std::shared_ptr<const Structure> structure,
                    std::shared_ptr<const RoundedSnapshot> baseline = nullptr);

    /// A part that throws changes nothing.
    void add(const v1::SnapshotPart& part);

    [[nodiscard]] std::uint64_t sequence() const { return snapshot_.sequence; }
    [[nodiscard]] std::size_t missing() const { return missing_ + routes_.missing(); }  ///< Bodies, and runs of routes.
    [[nodiscard]] bool whole() const { return missing() == 0; }
    [[nodiscard]] bool has_routes() const { return routes_.missing() == 0; }

    /// For each body, whether its part came.
    [[nodiscard]] const std::vector<bool>& received() const { return received_; }

    /// Moves the snapshot out. A body whose part did not come has only its id, and there are no routes unless all came.
    [[nodiscard]] Snapshot take();

    /// Null unless the snapshot is compact and whole.
    [[nodiscard]] std::shared_ptr<const RoundedSnapshot> as_baseline() const { return whole() ? rounded_ : nullptr; }

private:
    void start_compact(const v1::SnapshotPart& part);
    void add_exact(const v1::SnapshotPart& part);
    void add_compact(const v1::SnapshotPart& part);
    bool is_new(std::size_t index);

    Snapshot snapshot_;
    std::shared_ptr<const RoundedSnapshot> baseline_;
    std::shared_ptr<RoundedSnapshot> rounded_;  ///< Null if the snapshot is exact.
    std::vector<bool> received_;
    std::size_t missing_ = 0;  ///< Bodies.
    RouteDecoder routes_;
};

}  // namespace tautline
