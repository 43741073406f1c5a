#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "server/physics/scratch.hpp"
#include "server/physics/solver/section.hpp"
#include "server/physics/workers.hpp"

namespace tautline::physics {

/// A run of string rows in which each one's `a` is the previous one's `b`, and which meets no point twice.
struct Chain {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
};

/// An island's rows, and the points that they join.
///
/// The points of a large island are cut into regions, each with a section for the contacts inside it, so that threads
/// can take a region each. The cuts depend on the island alone, so the results do not depend on the threads.
class Rows {
public:
    static constexpr std::size_t max_regions = 32;

    // By point.
    Scratch<Vec2> positions;
    Scratch<Vec2> velocities;
    Scratch<Vec2> sums;       ///< Of what the rows have handed out, and the point has yet to take.
    Scratch<Vec2> weights;    ///< Its acceleration from gravity and its own force.
    Scratch<Vec2> standings;  ///< x: how many of its contacts carry force. y: its `Mover::pull`.
    Scratch<double> inverse_masses;

    Scratch<Chain> chains;
    bool chains_meet = false;
    std::size_t count = 0;
    std::size_t string_count = 0;
    double total_mass = 0;  ///< kg, of the points in rows.

    /// `workers` may be null.
    void reset(std::size_t point_count, Workers* workers);

    /// Call before the first row is added; an island in free flight never needs its points.
    void allocate_points();

    [[nodiscard]] std::size_t region_count() const { return region_count_; }
    [[nodiscard]] std::uint32_t region_of(std::uint32_t point) const {
        return region_count_ == 1 ? 0 : point / region_size_;
    }
    [[nodiscard]] std::uint32_t region_start(std::size_t region) const {
        return static_cast<std::uint32_t>(std::clamp<std::size_t>(region * region_size_, 1, point_count_));
    }

    /// Strings come first, then each region's contacts, the contacts between regions, and walls. That is the order of
    /// solving too: what the sweeps leave undone then lies between bodies, not in a wall.
    [[nodiscard]] std::span<Section> sections() { return std::span(sections_).first(region_count_ + 3); }
    [[nodiscard]] Section& strings() { return sections_[0]; }
    [[nodiscard]] Section& contacts_in(std::size_t region) { return sections_[1 + region]; }
    [[nodiscard]] Section& borders() { return sections_[region_count_ + 1]; }
    [[nodiscard]] Section& walls() { return sections_[region_count_ + 2]; }

    [[nodiscard]] std::uint8_t section_for(LinkKind kind, std::uint32_t a, std::uint32_t b) const {
        if (kind != LinkKind::contact)
            return static_cast<std::uint8_t>(kind == LinkKind::string ? 0 : region_count_ + 2);
        const std::uint32_t region = region_of(b);
        return static_cast<std::uint8_t>(1 + (a == 0 || region_of(a) == region ? region : region_count_));
    }

    /// Calls `visit(row, kind)` for each, in the order of solving and on this thread.
    template <class Visit>
    void for_each_row(Visit visit) {
        for (Section& section : sections()) {
            section.for_each_row([&](const RowRef& row) { visit(row, section.kind()); });
        }
    }

    /// Calls `visit(region)` for each, perhaps at once.
    template <class Visit>
    void for_each_region(Visit visit) {
        // One thread goes to and fro, and so starts each pass with what is still in the cache.
        if (workers_ == nullptr || workers_->count() == 1) backwards_ = !backwards_;
        in_parallel(workers_, region_count_,
                    [&](std::size_t turn) { visit(backwards_ ? region_count_ - 1 - turn : turn); });
    }

    /// Adds up `measure(region)`, in order.
    template <class Measure>
    auto sum_over_regions(Measure measure) {
        if (region_count_ == 1) return measure(0);
        std::array<decltype(measure(0)), max_regions> parts{};
        for_each_region([&](std::size_t region) { parts[region] = measure(region); });
        for (std::size_t region = 1; region < region_count_; ++region) parts[0] += parts[region];
        return parts[0];
    }

    /// Adds up `visit(section)` over the sections that have rows, in the order of solving. `visit` may change the
    /// points of the rows that it is given.
    template <class Visit>
    auto sum_over_sections(Visit visit) {
        const auto of = [&](Section& section) {
            return section.batches().empty() ? decltype(visit(section)){} : visit(section);
        };
        auto sum = of(strings());
        sum += sum_over_regions([&](std::size_t region) { return of(contacts_in(region)); });
        sum += of(borders());
        sum += of(walls());
        return sum;
    }

private:
    std::vector<Section> sections_;
    Workers* workers_ = nullptr;
    std::size_t point_count_ = 0;
    std::size_t region_count_ = 1;
    std::uint32_t region_size_ = 1;
    bool backwards_ = false;
};

/// A number whose sums keep the greatest.
struct Greatest {
    double value = 0;

    void operator+=(const Greatest& other) { value = std::max(value, other.value); }
};

}  // namespace tautline::physics
