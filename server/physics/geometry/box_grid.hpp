#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "server/physics/geometry/box.hpp"

namespace tautline::physics {

/// Finds boxes that overlap. Boxes of like size share a level, whose cells are as large as its largest box, and a
/// level's rows and columns wrap round, so neither mixed sizes nor far-flung boxes cost more.
///
/// Everything is visited in an order that depends only on the entries given.
class BoxGrid {
public:
    struct Entry {
        Box box;
        std::uint32_t item = 0;
    };

    /// The most pairs that one entry finds among those of its own size; a heap on one spot would have billions.
    static constexpr int max_pairs_of_an_entry = 48;

    void build(std::span<const Entry> entries);

    /// Neighbours in space are mostly neighbours here.
    [[nodiscard]] std::span<const Entry> entries() const { return entries_; }

    /// The median of the boxes' longer sides.
    [[nodiscard]] double typical_size() const { return typical_size_; }

    /// Calls `visit(entry)` for each entry that overlaps `box`, until it returns false.
    template <class Visit>
    void query(const Box& box, Visit visit) const {
        for (const Level& level : levels_) {
            if (!query(level, box, visit)) return;
        }
    }

    /// Calls `visit(a, b)` once for each overlapping pair, and `crowded(a)` for an entry whose search was cut short.
    template <class Visit, class Crowded>
    void for_each_pair(Visit visit, Crowded crowded) const {
        for (std::size_t i = 0; i < levels_.size(); ++i) {
            pairs_within(levels_[i], visit, crowded);
            for (std::size_t j = 0; j < i; ++j) pairs_between(levels_[i], *this, levels_[j], visit);
        }
    }

    /// Calls `visit(ours, theirs)` for each entry here that overlaps one of `other`.
    template <class Visit>
    void for_each_pair_with(const BoxGrid& other, Visit visit) const {
        for (const Level& ours : levels_) {
            for (const Level& theirs : other.levels_) pairs_between(ours, other, theirs, visit);
        }
    }

private:
    /// An entry lies in the cell of its box's lowest corner.
    struct Level {
        double cell = 0;
        double cells_per_metre = 0;
        Box extent;
        std::uint32_t columns = 0;  ///< A power of two, as is `rows`.
        std::uint32_t rows = 0;
        std::uint32_t first_cell = 0;
        std::uint32_t first_entry = 0;
        std::uint32_t entry_count = 0;

        [[nodiscard]] std::int64_t index_of(double coordinate) const {
            constexpr double to_positive = 0x1p42;  // Truncation rounds down only above zero.
            return static_cast<std::int64_t>(coordinate * cells_per_metre + to_positive);
        }
        [[nodiscard]] std::uint32_t cell_at(std::int64_t column, std::int64_t row) const {
            return first_cell + (static_cast<std::uint32_t>(row) & (rows - 1)) * columns +
                   (static_cast<std::uint32_t>(column) & (columns - 1));
        }
    };

    void choose_levels(std::span<const Entry> entries);
    void shape_level(Level& level, std::span<const Entry> entries, std::uint32_t band);

    [[nodiscard]] std::span<const Entry> entries_of(const Level& level) const {
        return entries().subspan(level.first_entry, level.entry_count);
    }

    template <class Visit>
    bool scan(std::uint32_t first, std::uint32_t last, const Box& box, Visit& visit) const {
        for (std::uint32_t i = first; i < last; ++i) {
            if (overlap(entries_[i].box, box) && !visit(entries_[i])) return false;
        }
        return true;
    }

    /// Scans `count` cells of a row, at most a whole one, leaving out the entries of the first cell before `skip_to`.
    template <class Visit>
    bool scan_row(const Level& level, std::int64_t column, std::int64_t row, std::uint32_t count, std::uint32_t skip_to,
                  const Box& box, Visit& visit) const {
        const std::uint32_t row_start = level.cell_at(0, row);
        const std::uint32_t row_end = row_start + level.columns;
        const std::uint32_t first = level.cell_at(column, row);
        const std::uint32_t last = first + count;
        if (!scan(std::max(cell_starts_[first], skip_to), cell_starts_[std::min(last, row_end)], box, visit)) {
            return false;
        }
        return last <= row_end || scan(cell_starts_[row_start], cell_starts_[last - level.columns], box, visit);
    }

    template <class Visit>
    bool query(const Level& level, const Box& box, Visit& visit) const {
        if (!overlap(level.extent, box)) return true;
        const std::int64_t column = level.index_of(std::max(box.min.x - level.cell, level.extent.min.x));
        const std::int64_t row = level.index_of(std::max(box.min.y - level.cell, level.extent.min.y));
        const std::int64_t columns = level.index_of(std::min(box.max.x, level.extent.max.x)) - column + 1;
        const std::int64_t rows = level.index_of(std::min(box.max.y, level.extent.max.y)) - row + 1;
        const auto count = static_cast<std::uint32_t>(std::min<std::int64_t>(columns, level.columns));
        for (std::int64_t i = 0; i < std::min<std::int64_t>(rows, level.rows); ++i) {
            if (!scan_row(level, column, row + i, count, 0, box, visit)) return false;
        }
        return true;
    }

    /// Each entry looks at the rest of its cell, the next cell, and the three above.
    template <class Visit, class Crowded>
    void pairs_within(const Level& level, Visit& visit, Crowded& crowded) const {
        for (std::uint32_t i = level.first_entry; i < level.first_entry + level.entry_count; ++i) {
            const Entry& entry = entries_[i];
            int found = 0;
            auto pair_with = [&](const Entry& other) {
                visit(entry, other);
                return ++found < max_pairs_of_an_entry;
            };
            const std::int64_t column = level.index_of(entry.box.min.x);
            const std::int64_t row = level.index_of(entry.box.min.y);
            if (!scan_row(level, column, row, 2, i + 1, entry.box, pair_with) ||
                !scan_row(level, column - 1, row + 1, 3, 0, entry.box, pair_with)) {
                crowded(entry);
            }
        }
    }

    /// The level that has the fewer rows to read does the asking.
    template <class Visit>
    void pairs_between(const Level& ours, const BoxGrid& other, const Level& theirs, Visit& visit) const {
        const auto rows_read = [](const Level& asking, const Level& asked) {
            return asking.entry_count * std::min<double>(2 + asking.cell / asked.cell, asked.rows);
        };
        if (rows_read(ours, theirs) <= rows_read(theirs, ours)) {
            for (const Entry& entry : entries_of(ours)) {
                auto pair_with = [&](const Entry& found) { return visit(entry, found), true; };
                other.query(theirs, entry.box, pair_with);
            }
        } else {
            for (const Entry& entry : other.entries_of(theirs)) {
                auto pair_with = [&](const Entry& found) { return visit(found, entry), true; };
                query(ours, entry.box, pair_with);
            }
        }
    }

    std::vector<Level> levels_;
    std::vector<Entry> entries_;
    std::vector<std::uint32_t> cell_starts_;
    std::vector<std::uint32_t> places_;  ///< While building: each entry's band of sizes, then its cell.
    std::vector<std::uint32_t> level_of_band_;
    double typical_size_ = 1;
};

}  // namespace tautline::physics
