#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "server/physics/geometry/reach.hpp"
#include "server/physics/scratch.hpp"

/// The kernels of BoxGrid, and what they read and write.
namespace tautline::physics {

/// A kernel reads and writes whole vectors, and so up to this many places past the end of a list.
constexpr std::size_t scan_overrun = 8;

/// Reaches by field. Those past the end have a negative size, and so belong to no level.
struct Reaches {
    RareScratch<float> min_x;
    RareScratch<float> min_y;
    RareScratch<float> max_x;
    RareScratch<float> max_y;
    RareScratch<float> radii;

    [[nodiscard]] std::size_t size() const { return radii.empty() ? 0 : radii.size() - scan_overrun; }

    void expect(std::size_t count) {
        for (Scratch<float>* column : columns()) column->expect(count + scan_overrun);
    }

    void resize(std::size_t count) {
        for (Scratch<float>* column : columns()) column->resize(count + scan_overrun);
        clear_overrun();
    }

    /// For after a kernel has written there.
    void clear_overrun() {
        for (Scratch<float>* column : columns()) std::fill(column->end() - scan_overrun, column->end(), -1.0F);
    }

    [[nodiscard]] Reach operator[](std::size_t i) const { return {{min_x[i], min_y[i], max_x[i], max_y[i]}, radii[i]}; }

    void set(std::size_t i, const Reach& reach) {
        min_x[i] = reach.room.min_x;
        min_y[i] = reach.room.min_y;
        max_x[i] = reach.room.max_x;
        max_y[i] = reach.room.max_y;
        radii[i] = reach.radius;
    }

private:
    std::array<Scratch<float>*, 5> columns() { return {&min_x, &min_y, &max_x, &max_y, &radii}; }
};

/// In the order of their cells. An index here is a *place*.
struct SortedReaches : Reaches {
    RareScratch<std::uint32_t> cells;
    RareScratch<std::uint32_t> cell_starts;
};

/// The longer sides (m) of the boxes that share a level: from `low` up to `high`.
struct Sizes {
    double low = 0;
    double high = 0;
};

/// The reaches of one range of sizes. Each lies in the cell of its box's lowest corner, and lines of cells are laid
/// end to end in `SortedReaches::cell_starts`, wrapping round at `cell_count`.
struct Level {
    Sizes sizes;
    Box extent;
    double cell = 0;  ///< m
    double cells_per_metre = 0;
    std::uint32_t first_cell = 0;
    std::uint32_t cell_count = 0;  ///< A power of two, and over twice `line` + 1, so that no search meets a cell twice.
    std::uint32_t line = 0;
    bool by_columns = false;  ///< Whether a line of cells runs up rather than across.
    std::uint32_t first_place = 0;
    std::uint32_t last_place = 0;

    /// The line that a point is in, and how far along that.
    [[nodiscard]] std::array<std::int64_t, 2> locate(Vec2 point) const {
        const auto column = static_cast<std::int64_t>((point.x - extent.min.x) * cells_per_metre);
        const auto row = static_cast<std::int64_t>((point.y - extent.min.y) * cells_per_metre);
        return by_columns ? std::array{column, row} : std::array{row, column};
    }
    [[nodiscard]] std::uint32_t cell_at(std::array<std::int64_t, 2> where) const {
        return static_cast<std::uint32_t>(where[0] * line + where[1]) & (cell_count - 1);
    }
};

/// A list that a kernel can add to without asking at each item.
class ItemList {
public:
    void clear() { count_ = 0; }
    [[nodiscard]] std::size_t size() const { return count_; }
    [[nodiscard]] std::span<const std::uint32_t> items() const { return std::span(items_).first(count_); }
    [[nodiscard]] std::span<std::uint32_t> items() { return std::span(items_).first(count_); }

    /// Where the next items go, with room for `more` of them. `resize` then keeps those that were written.
    std::uint32_t* tail(std::size_t more) {
        if (count_ + more + scan_overrun > room_) [[unlikely]]
            grow(more);
        return items_.data() + count_;
    }
    void resize(std::size_t count) { count_ = count; }

    /// Without a branch, for when that would be a coin toss.
    void push_back_if(bool wanted, std::uint32_t item) {
        *tail(1) = item;
        count_ += wanted ? 1 : 0;
    }

private:
    [[gnu::noinline]] void grow(std::size_t more) {
        items_.expect(count_ + count_ / 8 + more + scan_overrun);
        items_.resize(room_ = items_.capacity());
    }

    Scratch<std::uint32_t> items_;
    std::size_t count_ = 0;
    std::size_t room_ = 0;
};

/// Where a search among reaches of like size stops. A heap on one spot would have billions of pairs.
struct PairLimits {
    std::size_t of_one = 48;  ///< Pairs that one reach starts, on average over a few neighbours. At most 256.
    std::size_t read = ~std::size_t{0};    ///< Others that those few are held against.
    std::size_t in_all = ~std::size_t{0};  ///< It stops soon after the list is longer.
    bool by_line = false;  ///< The next line of cells has as many again, so that a crowd hangs together.
};

struct PairList {
    ItemList firsts;
    ItemList seconds;
    Scratch<std::uint32_t> crowded;  ///< The places that may have had more.

    void clear() {
        firsts.clear();
        seconds.clear();
        crowded.clear();
    }

    [[nodiscard]] std::size_t size() const { return firsts.size(); }

    template <class Visit>
    void for_each(Visit visit) const {
        const std::span<const std::uint32_t> as = firsts.items();
        const std::span<const std::uint32_t> bs = seconds.items();
        for (std::size_t i = 0; i < as.size(); ++i) visit(as[i], bs[i]);
    }
};

/// Adds the places in `levels` that overlap `reach`. Returns the work (see Budget), which allows for a glance at each
/// place found. If that reaches `most_work`, there may be more.
std::int64_t scan_around(const SortedReaches& reaches, std::span<const Level> levels, const Reach& reach,
                         ItemList& found, std::int64_t most_work);

/// Does that in one level for each place of `askings` from `first` up to `last`, and adds that place to `askers` for
/// each that it finds. Stops early once the lists are long, and returns the place to go on from.
std::uint32_t scan_around_each(const SortedReaches& askings, std::uint32_t first, std::uint32_t last,
                               const SortedReaches& reaches, const Level& level, ItemList& askers, ItemList& found);

/// Pairs each place from `first` up to `last` with those in the rest of its cell, the next cell, and the three beside
/// them in the next line.
void scan_pairs(const SortedReaches& reaches, const Level& level, std::uint32_t first, std::uint32_t last,
                PairLimits limits, PairList& found);

}  // namespace tautline::physics
