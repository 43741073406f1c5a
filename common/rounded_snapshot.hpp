#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include <tautline/snapshot.hpp>

namespace tautline {

/// x and y in steps, and the velocity's x and y in `steps_per_speed` steps a second.
using RoundedMotion = std::array<std::int64_t, 4>;

/// Keeps a position that is predicted one snapshot ahead within about half a step.
constexpr double steps_per_speed = 24;

/// A snapshot in whole numbers. Both ends hold the very same ones, whatever baseline they travelled against.
struct RoundedSnapshot {
    std::uint64_t sequence = 0;
    std::uint64_t epoch = 0;
    std::uint64_t tick = 0;
    double clock_speed = 1;
    double step = 0;  ///< m
    std::shared_ptr<const Structure> structure;
    std::vector<RoundedMotion> motions;
};

/// The farthest (m) that rounding to `step` moves a point.
constexpr double accuracy_of(double step) { return step / 1.4; }

/// To within 1 mm, or a hundredth of the smallest radius if that is finer.
[[nodiscard]] RoundedSnapshot round_snapshot(const Snapshot& snapshot);

[[nodiscard]] BodyState unround(BodyId id, const RoundedMotion& motion, double step);

/// The nearest whole number, with halves going up, held to 2^48 either way. NaN gives 0.
[[nodiscard]] std::int64_t nearest_whole(double value);

}  // namespace tautline
