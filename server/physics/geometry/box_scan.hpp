#pragma once

#include <cmath>
#include <cstdint>
#include <span>

#include "server/physics/parts.hpp"
#include "server/physics/scratch.hpp"

/// The kernels of BoxGrid, and what they read and write.
namespace tautline::physics {

/// A box in single precision, rounded outwards.
struct CoarseBox {
    float min_x;
    float min_y;
    float max_x;
    float max_y;

    static CoarseBox around(const Box& box) {
        const auto moved = [](double value, double way) {
            return static_cast<float>(value + std::abs(value) * way * 0x1p-23);
        };
        return {moved(box.min.x, -1), moved(box.min.y, -1), moved(box.max.x, 1), moved(box.max.y, 1)};
    }
};

/// A kernel reads and writes whole vectors, and so up to this many places past the end of a list.
constexpr std::size_t scan_overrun = 8;

/// Boxes by field, in the order of their cells.
struct SortedBoxes {
    Scratch<float> min_x;
    Scratch<float> min_y;
    Scratch<float> max_x;
    Scratch<float> max_y;
    Scratch<std::uint32_t> items;
    Scratch<std::uint32_t> cells;
    Scratch<std::uint32_t> cell_starts;
};

/// One level's stretch of `SortedBoxes::cell_starts`: lines of cells laid end to end, wrapping round at `count`.
struct CellTable {
    std::uint32_t first = 0;
    std::uint32_t count = 0;  ///< A power of two, and over twice `line` + 1, so that no search meets a cell twice.
    std::uint32_t line = 0;
};

/// A list that a kernel can add to without asking at each item.
class ItemList {
public:
    void clear() { count_ = 0; }
    [[nodiscard]] std::size_t size() const { return count_; }
    [[nodiscard]] std::span<const std::uint32_t> items() const { return std::span(items_).first(count_); }

    /// Where the next items go, with room for `more` of them. `resize` then keeps those that were written.
    std::uint32_t* tail(std::size_t more) {
        if (items_.size() < count_ + more + scan_overrun) items_.resize(count_ + count_ / 2 + more + scan_overrun);
        return items_.data() + count_;
    }
    void resize(std::size_t count) { count_ = count; }

private:
    Scratch<std::uint32_t> items_;
    std::size_t count_ = 0;
};

struct PairList {
    /// The most pairs that one box starts among those of its own size; a heap on one spot would have billions.
    static constexpr std::size_t max_of_one = 48;

    ItemList firsts;
    ItemList seconds;
    Scratch<std::uint32_t> crowded;  ///< The items that had more.

    void clear() {
        firsts.clear();
        seconds.clear();
        crowded.clear();
    }
};

/// Adds the items that overlap `box` in `lines` runs of `length` cells, the first of which begins at `cell`.
void scan_cells(const SortedBoxes& boxes, const CellTable& table, std::uint32_t cell, std::uint32_t length,
                std::uint32_t lines, const CoarseBox& box, ItemList& found);

/// Pairs each box from `first` up to `last` with those in the rest of its cell, the next cell, and the three beside
/// them in the next line.
void scan_pairs(const SortedBoxes& boxes, const CellTable& table, std::uint32_t first, std::uint32_t last,
                PairList& found);

}  // namespace tautline::physics
