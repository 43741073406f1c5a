#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "common/codec/snapshot_codec.hpp"

namespace tautline {

/// A compact snapshot that came whole, with all that it was made from.
struct Decoded {
    std::shared_ptr<const RoundedSnapshot> baseline;
    std::vector<v1::SnapshotPart> parts;
    std::shared_ptr<const Snapshot> snapshot;
    std::shared_ptr<const RoundedSnapshot> rounded;
};

/// What the clients of one thread have decoded lately. Those in one room get the very same parts, so one decodes them
/// and the others only compare. Equal things are made one object, so that their addresses can stand for them.
class DecodeCache {
public:
    [[nodiscard]] std::shared_ptr<const Structure> share(std::shared_ptr<const Structure> structure);
    [[nodiscard]] std::shared_ptr<const Decoded> share(Decoded decoded);

    /// Null unless one has that very part.
    [[nodiscard]] std::shared_ptr<const Decoded> find(const v1::SnapshotPart& part, const Structure* structure,
                                                      const RoundedSnapshot* baseline) const;

private:
    static constexpr std::size_t max_structures = 16;
    static constexpr std::size_t max_snapshots = 32;
    static constexpr std::size_t max_bodies = 1'000'000;  ///< In all the snapshots.

    std::deque<std::weak_ptr<const Structure>> structures_;
    std::deque<std::shared_ptr<const Decoded>> snapshots_;  ///< The newest first.
};

/// One snapshot as its parts come in, which is as a SnapshotDecoder would have it.
class Arrival {
public:
    /// `cache` may be null. Throws ProtocolError, as `add` does.
    Arrival(const v1::SnapshotPart& part, std::shared_ptr<const Structure> structure,
            std::shared_ptr<const RoundedSnapshot> baseline, DecodeCache* cache);

    void add(const v1::SnapshotPart& part);
    [[nodiscard]] bool whole() const { return decoder_ ? decoder_->whole() : parts_heard_ == heard_.size(); }

    struct Result {
        std::shared_ptr<const Snapshot> whole;
        std::shared_ptr<const RoundedSnapshot> as_baseline;  ///< Null unless it is compact and whole.
        Snapshot with_gaps;                                  ///< If it is not whole, as are the next two.
        std::vector<bool> received;
        bool has_routes = true;
    };

    [[nodiscard]] Result finish();

private:
    void stop_following();

    DecodeCache* cache_;
    Decoded own_;
    std::optional<SnapshotDecoder> decoder_;

    // Until there is a decoder.
    std::shared_ptr<const Decoded> followed_;
    std::vector<bool> heard_;
    std::size_t parts_heard_ = 0;
};

}  // namespace tautline
