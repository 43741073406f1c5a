#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "server/physics/geometry/box.hpp"
#include "server/physics/geometry/box_scan.hpp"
#include "server/physics/scratch.hpp"

namespace tautline::physics {

/// Finds boxes that overlap, and perhaps some that miss by a rounding. Boxes of like size share a level, whose cells
/// are as large as its largest box, and a level's cells wrap round, so neither mixed sizes nor far-flung boxes cost
/// more. Results come in an order that depends only on the entries given.
class BoxGrid {
public:
    struct Entry {
        Box box;
        std::uint32_t item = 0;
    };

    void build(std::span<const Entry> entries);

    /// In the order of the cells, which run across the scene's shorter side, so a run of them is a compact region.
    [[nodiscard]] std::span<const std::uint32_t> items() const { return std::span(boxes_.items).first(count_); }

    /// The median of the boxes' longer sides.
    [[nodiscard]] double typical_size() const { return typical_size_; }

    /// Adds to `found` the items whose boxes overlap `box`.
    void query(const Box& box, ItemList& found) const;

    /// Adds each overlapping pair of like size whose first is among `items()` from `first` up to `last`.
    void find_like_pairs(std::uint32_t first, std::uint32_t last, PairList& found) const;

    /// Adds each overlapping pair of unlike size.
    void find_unlike_pairs(PairList& found) const;

    /// Adds each pair of an item here and one of `other` that overlap, in that order.
    void find_pairs_with(const BoxGrid& other, PairList& found) const;

private:
    /// An entry lies in the cell of its box's lowest corner.
    struct Level {
        CellTable cells;
        double cell = 0;  ///< m
        double cells_per_metre = 0;
        Box extent;
        bool by_columns = false;  ///< Whether a line of cells runs up rather than across.
        std::uint32_t first_entry = 0;
        std::uint32_t entry_count = 0;

        /// The line that a point is in, and its place along that.
        [[nodiscard]] std::array<std::int64_t, 2> locate(Vec2 point) const {
            const auto column = static_cast<std::int64_t>((point.x - extent.min.x) * cells_per_metre);
            const auto row = static_cast<std::int64_t>((point.y - extent.min.y) * cells_per_metre);
            return by_columns ? std::array{column, row} : std::array{row, column};
        }
        [[nodiscard]] std::uint32_t cell_at(std::array<std::int64_t, 2> place) const {
            return static_cast<std::uint32_t>(place[0] * cells.line + place[1]) & (cells.count - 1);
        }
    };

    void choose_levels(std::span<const Entry> entries);
    void shape_level(Level& level, std::span<const Entry> entries, std::uint32_t band);
    void query(const Level& level, const Box& box, ItemList& found) const;
    void pairs_between(const Level& ours, const BoxGrid& other, const Level& theirs, PairList& found) const;
    void ask(const Level& asking, const BoxGrid& other, const Level& asked, ItemList& askers, ItemList& found) const;

    Scratch<Level> levels_;
    SortedBoxes boxes_;
    std::uint32_t count_ = 0;
    Scratch<std::uint32_t> places_;  ///< While building: each entry's band of sizes, then its cell.
    Scratch<std::uint32_t> level_of_band_;
    double typical_size_ = 1;
};

}  // namespace tautline::physics
