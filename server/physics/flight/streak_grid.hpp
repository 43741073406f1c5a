#pragma once

#include <cstdint>
#include <span>

#include "server/physics/flight/streak_scan.hpp"

namespace tautline::physics {

/// Every awake disc at the start of a frame, in the order of `Layout::awake_discs`.
struct FirstStreaks {
    Streaks streaks;
    Scratch<std::int32_t> cells;    ///< With room past the end, as in Streaks.
    Scratch<std::uint32_t> strays;  ///< Indices into those two.
};

/// Finds the discs in flight that could touch. Unlike a BoxGrid it follows a disc that changes its path, and it tells
/// by the paths themselves rather than by boxes round them; but it suits only discs that are mostly alike.
class StreakGrid {
public:
    /// Takes the discs that come between `low` and `high` (m) on the lattice's y, and some more. `bodies` are those of
    /// `all`. False if they are too crowded or too unlike.
    bool build(const Lattice& lattice, const FirstStreaks& all, std::span<const std::uint32_t> bodies, float low,
               float high);

    [[nodiscard]] std::span<const std::uint32_t> bodies() const { return bodies_; }  ///< By place.
    [[nodiscard]] std::span<const std::uint32_t> strays() const { return filed_.stray_places; }
    [[nodiscard]] bool has_many_strays() const { return strays().size() > max_strays; }
    [[nodiscard]] Streak streak(std::uint32_t place) const { return filed_.streaks[place]; }

    /// Adds each pair whose first is from `first` up to `last`, but perhaps not those with a stray.
    void find_pairs(std::uint32_t first, std::uint32_t last, PairList& found) const {
        const auto in_cells = static_cast<std::uint32_t>(filed_.cells.size());
        scan_streak_pairs(filed_, std::min(first, in_cells), std::min(last, in_cells), found);
    }

    /// Adds the places, but for `skipped`, that a disc could touch once `share` of the frame has gone.
    void query(std::uint32_t place, std::uint32_t skipped, float share, ItemList& found) const {
        const CellBlock block = marks_[place] == Mark::stray ? block_around(streak(place).box_from(share))
                                                             : CellBlock{filed_.cells[place] - margin_, 5, 3};
        scan_around_streak(filed_, streak(place), block, {place, skipped}, share, found);
    }

    /// Gives a disc another streak from `share` of the frame on. `first` is the one that it was filed with.
    void turn(std::uint32_t place, const Streak& first, const Streak& streak, float share);

    /// Adds the places that could touch a box which stays put, and marks those that might after a turn.
    void query_and_mark(const Box& still, ItemList& found);

    /// A stray always is.
    [[nodiscard]] bool is_marked(std::uint32_t place) const { return marks_[place] != Mark::none; }

private:
    static constexpr std::size_t max_strays = 512;  ///< Each query reads them all.

    enum class Mark : std::uint8_t { none, near, stray };

    bool count_cells();
    void add_stray(std::uint32_t place);

    /// The cells of the discs that could reach into a box, unless they are strays. It may have no lines.
    [[nodiscard]] CellBlock block_around(const CoarseBox& box) const;

    Lattice lattice_;
    float low_ = 0;  ///< As in `build`, as is the next.
    float high_ = 0;
    std::uint32_t first_line_ = 0;
    std::uint32_t end_line_ = 0;
    std::uint32_t margin_ = 0;  ///< Empty cells before the first line.
    ItemList picked_;
    FiledStreaks filed_;
    Scratch<std::uint32_t> bodies_;
    Scratch<Mark> marks_;
};

}  // namespace tautline::physics
