#pragma once

#include <cstdint>

#include "server/physics/flight/lattice.hpp"
#include "server/physics/geometry/box_scan.hpp"

/// The kernels of StreakGrid, and what they read. They find the streaks that could touch, and a few that just miss.
namespace tautline::physics {

/// Streaks by field, with room for a kernel to read past the end.
struct Streaks {
    Scratch<float> x;
    Scratch<float> y;
    Scratch<float> travel_x;
    Scratch<float> travel_y;
    Scratch<float> radii;

    [[nodiscard]] std::size_t size() const { return radii.size() - scan_overrun; }

    void resize(std::size_t count) {
        for (Scratch<float>* column : {&x, &y, &travel_x, &travel_y, &radii}) column->resize(count + scan_overrun);
    }

    [[nodiscard]] Streak operator[](std::size_t i) const { return {x[i], y[i], travel_x[i], travel_y[i], radii[i]}; }

    void set(std::size_t i, const Streak& streak) {
        x[i] = streak.x;
        y[i] = streak.y;
        travel_x[i] = streak.travel_x;
        travel_y[i] = streak.travel_y;
        radii[i] = streak.radius;
    }
};

/// The streaks in some of a Lattice's lines, in the order of their cells. An index here is a *place*.
struct FiledStreaks {
    std::uint32_t columns = 0;
    Streaks streaks;
    Scratch<std::uint32_t> cells;        ///< By place.
    Scratch<std::uint32_t> cell_starts;  ///< With a line and two empty cells before and after, for searches to read.
    Streaks strays;                      ///< A second copy of those that cannot be found by their cells.
    Scratch<std::uint32_t> stray_places;
};

/// A block of cells.
struct CellBlock {
    std::uint32_t first = 0;
    std::uint32_t columns = 0;
    std::uint32_t lines = 0;
};

constexpr std::uint32_t max_streaks_scanned = 256;  ///< By one call of the next.

/// Pairs each place from `first` up to `last` with the later ones in the cells round it.
void scan_streak_pairs(const FiledStreaks& filed, std::uint32_t first, std::uint32_t last, PairList& found);

/// Two places that a search leaves out.
struct Skipped {
    std::uint32_t one = ~0U;
    std::uint32_t other = ~0U;
};

/// Adds the places in `block`, and the strays', that `streak` could touch once `share` of the frame has gone. It may
/// add a stray twice.
void scan_around_streak(const FiledStreaks& filed, const Streak& streak, const CellBlock& block, Skipped skipped,
                        float share, ItemList& found);

}  // namespace tautline::physics
