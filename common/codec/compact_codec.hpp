#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "common/codec/rounded_snapshot.hpp"
#include "common/protocol/wire.hpp"

// Compact snapshots, as docs/snapshots.md describes them.
namespace tautline {

/// A baseline is always among this many snapshots that were last sent to the client, so it need keep no more.
constexpr std::size_t max_baseline_lag = 64;

[[nodiscard]] bool can_be_baseline(const RoundedSnapshot& baseline, const RoundedSnapshot& snapshot);

/// At least one message. Each fits a datagram, and needs only the baseline to be decoded. That may be null.
[[nodiscard]] Messages encode_compact(const RoundedSnapshot& snapshot, const RoundedSnapshot* baseline,
                                      std::span<const v1::RouteRun> routes = {});

/// The motions of a run that begins at body `first` of `snapshot`, whose own motions are not read. The run must lie
/// within its bodies. Throws ProtocolError.
[[nodiscard]] std::vector<RoundedMotion> decode_compact(const v1::CompactBodies& run, std::size_t first,
                                                        const RoundedSnapshot& snapshot,
                                                        const RoundedSnapshot* baseline);

}  // namespace tautline
