#pragma once

#include <array>
#include <cmath>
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

    /// The bodies' ids side by side, since a client would otherwise read through the whole structure for each snapshot.
    std::shared_ptr<const std::vector<BodyId>> ids;
};

/// The farthest (m) that rounding to `step` moves a point.
constexpr double accuracy_of(double step) { return step / 1.4; }

/// To within 1 mm, or a hundredth of the smallest radius if that is finer.
[[nodiscard]] RoundedSnapshot round_snapshot(const Snapshot& snapshot);

inline BodyState unround(BodyId id, const RoundedMotion& motion, double step) {
    const auto vector = [&](std::size_t first) {
        return Vec2{static_cast<double>(motion[first]), static_cast<double>(motion[first + 1])};
    };
    return {id, vector(0) * step, vector(2) * (steps_per_speed * step)};
}

/// The nearest whole number, with halves going up, held to 2^48 either way. NaN gives 0.
inline std::int64_t nearest_whole(double value) {
    constexpr std::int64_t most = std::int64_t{1} << 48U;
    const double raised = value + 0.5;
    if (!(std::abs(raised) < 0x1p48)) [[unlikely]]
        return std::isnan(raised) ? 0 : raised > 0 ? most : -most;
    const auto truncated = static_cast<std::int64_t>(raised);  // std::floor is a call on plain x86-64.
    return truncated - (static_cast<double>(truncated) > raised ? 1 : 0);
}

}  // namespace tautline
