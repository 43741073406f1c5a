#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include <tautline/snapshot.hpp>

#include "common/protocol/wire.hpp"

// A snapshot's routes, which ride in its parts whatever the format of its bodies.
namespace tautline {

/// What `SnapshotPart.route_runs` takes at most from each part of a snapshot that has routes.
constexpr std::size_t route_runs_bytes = 6;

/// Each fits a datagram beside a part's header. None if the snapshot has no routes.
[[nodiscard]] std::vector<v1::RouteRun> encode_routes(const Snapshot& snapshot, v1::SnapshotFormat format);

/// Adds the runs to a snapshot's `parts`. `last` is the message that the last of those was made from, and is used up.
void attach_routes(std::span<const v1::RouteRun> runs, v1::ServerMessage& last, Messages& parts);

/// Gathers the runs of one snapshot, which may come in any order, twice or never.
class RouteDecoder {
public:
    explicit RouteDecoder(const v1::SnapshotPart& any_part) : run_count_(any_part.route_runs()) {}

    /// Throws ProtocolError if the part's routes are not fit to add.
    void check(const v1::SnapshotPart& part, const Structure& structure) const;
    void add(const v1::SnapshotPart& checked);

    [[nodiscard]] std::size_t missing() const { return run_count_ - runs_.size(); }

    /// Call when no run is missing.
    [[nodiscard]] std::vector<StringRoute> routes(const Structure& structure) const;

private:
    std::uint32_t run_count_;
    std::map<std::uint32_t, v1::RouteRun> runs_;
    std::size_t rows_ = 0;
};

}  // namespace tautline
