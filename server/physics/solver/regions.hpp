#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "server/physics/workers.hpp"

namespace tautline::physics {

/// Cuts a large island's points into runs, so that threads can take one each. The cuts depend on the island alone, so
/// the results do not depend on the threads. Point 0 is the ground, which no region's run includes.
class Regions {
public:
    /// `workers` may be null.
    void reset(std::size_t point_count, Workers* workers) {
        point_count_ = point_count;
        workers_ = workers;
        const auto points = static_cast<double>(point_count);
        const double regions = std::min(points / min_points, std::sqrt(points) / min_thickness);
        count_ = std::bit_floor(std::clamp<std::size_t>(static_cast<std::size_t>(regions), 1, max_count));
        size_ = static_cast<std::uint32_t>(point_count / count_ + 1);
    }

    [[nodiscard]] std::size_t point_count() const { return point_count_; }
    [[nodiscard]] std::size_t count() const { return count_; }
    [[nodiscard]] std::uint32_t of(std::uint32_t point) const { return count_ == 1 ? 0 : point / size_; }
    [[nodiscard]] std::uint32_t start(std::size_t region) const {
        return static_cast<std::uint32_t>(std::clamp<std::size_t>(region * size_, 1, point_count_));
    }

    /// Calls `visit(region)` for each, perhaps at once.
    template <class Visit>
    void for_each(Visit visit) const {
        // One thread goes to and fro, and so starts each pass with what is still in the cache.
        if (workers_ == nullptr || workers_->count() == 1) backwards_ = !backwards_;
        in_parallel(workers_, count_, [&](std::size_t turn) { visit(backwards_ ? count_ - 1 - turn : turn); });
    }

    /// Adds up `measure(region)`, in order.
    template <class Measure>
    auto sum(Measure measure) const {
        if (count_ == 1) return measure(0);
        std::array<decltype(measure(0)), max_count> parts{};
        for_each([&](std::size_t region) { parts[region] = measure(region); });
        for (std::size_t region = 1; region < count_; ++region) parts[0] += parts[region];
        return parts[0];
    }

private:
    static constexpr std::size_t max_count = 32;
    static constexpr double min_points = 1000;
    static constexpr double min_thickness = 8;  ///< Points, since one thread takes all the borders.

    Workers* workers_ = nullptr;
    std::size_t point_count_ = 0;
    std::size_t count_ = 1;
    std::uint32_t size_ = 1;
    mutable bool backwards_ = false;
};

}  // namespace tautline::physics
