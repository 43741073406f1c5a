#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <span>

#include "server/physics/scratch.hpp"
#include "server/physics/solver/brakes.hpp"
#include "server/physics/solver/coupled_rows.hpp"
#include "server/physics/solver/regions.hpp"
#include "server/physics/solver/section.hpp"
#include "server/physics/workers.hpp"

namespace tautline::physics {

/// A run of string rows in which each one's `a` is the previous one's `b`, and which meets no point twice.
struct Chain {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
};

struct SectionLaws {
    RowLaw strings;
    RowLaw contacts;
    RowLaw walls;
};

/// An island's rows, and the points that they join. Each region has a section for the contacts inside it, and one
/// for its walls.
class Rows {
public:
    Regions regions;

    // By point.
    Scratch<Vec2> positions;
    Scratch<Vec2> velocities;
    Scratch<Vec2> sums;      ///< Of what the rows have handed out, and the point has yet to take.
    Scratch<Vec2> weights;   ///< Its acceleration from gravity and its own force.
    Scratch<Vec2> supports;  ///< x: how many of its contacts carry force. y: its `Mover::pull`.
    Scratch<double> inverse_masses;

    RareScratch<Brake> brakes;  ///< At most one for a point.
    CoupledRows coupled;
    Scratch<Chain> chains;
    bool chains_meet = false;
    std::size_t count = 0;  ///< The coupled rows too.
    std::size_t string_count = 0;
    double total_mass = 0;  ///< kg, of the points in rows.

    /// The rows of strings, rods and springs, which show every error where a heap of contacts would hide it.
    [[nodiscard]] std::size_t tie_count() const { return string_count + coupled.rows.size(); }

    /// `workers` may be null.
    void reset(std::size_t point_count, Workers* workers, const SectionLaws& laws, std::size_t max_blocks);

    /// Call before the first row is added; an island in free flight never needs its points.
    void allocate_points();

    // Strings come first, then the contacts between regions, then each region's own contacts and its walls. That is the
    // order of solving too: what the sweeps leave undone then lies between bodies, not in a wall.
    static constexpr std::uint8_t strings_section = 0;
    static constexpr std::uint8_t borders_section = 1;
    static constexpr std::uint8_t contacts_section(std::size_t region) {
        return static_cast<std::uint8_t>(2 + 2 * region);
    }
    static constexpr std::uint8_t walls_section(std::size_t region) { return contacts_section(region) + 1; }

    [[nodiscard]] std::span<Section> sections() { return sections_.all(); }
    [[nodiscard]] std::span<const Section> sections() const { return sections_.all(); }
    [[nodiscard]] Section& strings() { return sections_[strings_section]; }
    [[nodiscard]] Section& borders() { return sections_[borders_section]; }
    [[nodiscard]] Section& contacts(std::size_t region) { return sections_[contacts_section(region)]; }
    [[nodiscard]] Section& walls(std::size_t region) { return sections_[walls_section(region)]; }

    /// Calls `visit(row, law)` for each, in the order of solving and on this thread.
    template <class Visit>
    void for_each_row(Visit visit) {
        for (Section& section : sections()) {
            section.for_each_row([&](const RowRef& row) { visit(row, section.law()); });
        }
    }

    template <class Visit>
    void for_each_wall_row(Visit visit) {
        for (std::size_t region = 0; region < regions.count(); ++region) walls(region).for_each_row(visit);
    }

    /// Adds up `visit(section)` over the sections that have rows, in the order of solving. `visit` may change the
    /// points of the rows that it is given.
    template <class Visit>
    auto sum_over_sections(Visit visit) {
        const auto of = [&](Section& section) {
            if (section.blocks().empty()) return decltype(visit(section)){};
            spend(section.pass_work());
            return visit(section);
        };
        auto sum = of(strings());
        sum += of(borders());
        sum += regions.sum([&](std::size_t region) {
            auto own = of(contacts(region));
            own += of(walls(region));
            return own;
        });
        return sum;
    }

private:
    ScratchList<Section> sections_;
    std::atomic<std::ptrdiff_t> blocks_left_ = 0;
};

/// A number whose sums keep the greatest.
struct Greatest {
    double value = 0;

    void operator+=(const Greatest& other) { value = std::max(value, other.value); }
};

}  // namespace tautline::physics
