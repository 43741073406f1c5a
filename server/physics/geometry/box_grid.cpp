#include "server/physics/geometry/box_grid.hpp"

#include <array>
#include <bit>
#include <numeric>

#include "server/physics/geometry/polynomial.hpp"

namespace tautline::physics {
namespace {

constexpr std::uint32_t band_count = 40;  // Each spans a factor of four in size; the middle one holds the median.
constexpr double min_side = 4;            // Cells.
constexpr double max_cells_per_entry = 4;
constexpr double min_cell = 1e-5;  // m; keeps cell numbers within range.

/// A few values spread evenly over many, from which to judge them without being misled by outliers.
class Sample {
public:
    static constexpr std::size_t capacity = 32;

    void add(double value) {
        if (count_ < capacity) values_[count_++] = value;
    }
    double quantile(double share) {
        const auto rank = static_cast<std::ptrdiff_t>(share * static_cast<double>(count_));
        std::nth_element(values_.begin(), values_.begin() + rank,
                         values_.begin() + static_cast<std::ptrdiff_t>(count_));
        return values_[static_cast<std::size_t>(rank)];
    }
    double spread() { return (quantile(0.9) - quantile(0.1)) / 0.8; }

private:
    std::array<double, capacity> values_{};
    std::size_t count_ = 0;
};

/// Odd, so that it does not keep step with a scene laid out in an even number of columns.
std::size_t sample_stride(std::size_t count) { return (count / Sample::capacity + 1) | 1U; }

/// The middle band reaches from half the typical size to twice it.
std::uint32_t band_of(double relative_size) {
    const auto exponent = static_cast<int>(std::bit_cast<std::uint64_t>(relative_size) >> 52U) - 1023;
    const int bands = static_cast<int>(band_count);
    return static_cast<std::uint32_t>(std::clamp((exponent + 1 + bands) / 2, 0, bands - 1));
}

}  // namespace

void BoxGrid::build(std::span<const Entry> entries) {
    levels_.clear();
    count_ = static_cast<std::uint32_t>(entries.size());
    if (entries.empty()) return;
    choose_levels(entries);

    // A counting sort. Counts go in two places up, so that filling the cells leaves each one's start behind.
    Scratch<std::uint32_t>& starts = boxes_.cell_starts;
    starts.assign(levels_.back().cells.first + levels_.back().cells.count + 2, 0);
    for (std::size_t i = 0; i < entries.size(); ++i) {
        const Level& level = levels_[level_of_band_[places_[i]]];
        places_[i] = level.cells.first + level.cell_at(level.locate(entries[i].box.min));
        ++starts[places_[i] + 2];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (auto* column : {&boxes_.min_x, &boxes_.min_y, &boxes_.max_x, &boxes_.max_y})
        column->resize(count_ + scan_overrun);
    for (auto* column : {&boxes_.items, &boxes_.cells}) column->resize(count_ + scan_overrun);
    for (std::size_t i = 0; i < entries.size(); ++i) {
        const std::uint32_t place = starts[places_[i] + 1]++;
        const CoarseBox box = CoarseBox::around(entries[i].box);
        boxes_.min_x[place] = box.min_x;
        boxes_.min_y[place] = box.min_y;
        boxes_.max_x[place] = box.max_x;
        boxes_.max_y[place] = box.max_y;
        boxes_.items[place] = entries[i].item;
        boxes_.cells[place] = places_[i];
    }
}

void BoxGrid::choose_levels(std::span<const Entry> entries) {
    Sample sizes;
    for (std::size_t i = 0; i < entries.size(); i += sample_stride(entries.size()))
        sizes.add(longer_side(entries[i].box));
    typical_size_ = std::max(sizes.quantile(0.5), min_cell);

    Level middle{.extent = {{never, never}, {-never, -never}}};  // Most go here, so it is kept in registers.
    std::array<Level, band_count> bands{};
    bands.fill(middle);
    const auto add_to = [](Level& band, const Box& box) {
        band.extent = merged(band.extent, box);
        band.cell = std::max(band.cell, longer_side(box));
        ++band.entry_count;
    };
    const double scale = 1 / typical_size_;
    places_.resize(entries.size());
    for (std::size_t i = 0; i < entries.size(); ++i) {
        const Box& box = entries[i].box;
        places_[i] = band_of(longer_side(box) * scale);
        if (places_[i] == band_count / 2) {
            add_to(middle, box);
        } else {
            add_to(bands[places_[i]], box);
        }
    }
    bands[band_count / 2] = middle;

    level_of_band_.resize(band_count);
    for (std::uint32_t band = 0; band < band_count; ++band) {
        Level& level = bands[band];
        if (level.entry_count == 0) continue;
        if (!levels_.empty()) {
            const Level& previous = levels_.back();
            level.cells.first = previous.cells.first + previous.cells.count;
            level.first_entry = previous.first_entry + previous.entry_count;
        }
        shape_level(level, entries, band);
        level_of_band_[band] = static_cast<std::uint32_t>(levels_.size());
        levels_.push_back(level);
    }
}

void BoxGrid::shape_level(Level& level, std::span<const Entry> entries, std::uint32_t band) {
    level.cell = std::max(level.cell * 1.001, min_cell);  // The spare covers the rounding in `locate`.
    level.cells_per_metre = 1 / level.cell;
    double across = min_side;
    double up = min_side;
    if (level.entry_count > min_side) {
        Sample xs;
        Sample ys;
        const std::size_t stride =
            sample_stride(2 * level.entry_count > entries.size() ? entries.size() : level.entry_count);
        for (std::size_t i = 0; i < entries.size(); i += stride) {
            while (i < entries.size() && places_[i] != band) ++i;
            if (i == entries.size()) break;
            xs.add(entries[i].box.min.x);
            ys.add(entries[i].box.min.y);
        }
        // The whole extent, unless a few outliers have stretched it.
        const Vec2 extent = level.extent.max - level.extent.min;
        across += std::min(extent.x, 2 * xs.spread()) * level.cells_per_metre;
        up += std::min(extent.y, 2 * ys.spread()) * level.cells_per_metre;
    }
    level.by_columns = across > 1.5 * up;  // Scenes are mostly written row by row, so prefer that.
    const double cells =
        std::clamp(across * up, min_side * min_side, max_cells_per_entry * level.entry_count + min_side * min_side);
    level.cells.count = std::bit_ceil(static_cast<std::uint32_t>(cells));
    level.cells.line = static_cast<std::uint32_t>(std::min({across, up, std::sqrt(cells)}));
}

void BoxGrid::query(const Box& box, ItemList& found) const {
    for (const Level& level : levels_) query(level, box, found);
}

void BoxGrid::query(const Level& level, const Box& box, ItemList& found) const {
    const Box& extent = level.extent;
    if (!overlap(extent, box)) return;
    const auto low =
        level.locate({std::max(box.min.x - level.cell, extent.min.x), std::max(box.min.y - level.cell, extent.min.y)});
    const auto high = level.locate({std::min(box.max.x, extent.max.x), std::min(box.max.y, extent.max.y)});
    std::int64_t lines = high[0] - low[0] + 1;
    std::int64_t length = high[1] - low[1] + 1;
    const std::int64_t whole = (lines - 1) * level.cells.line + length;
    if (length >= level.cells.line || whole > level.cells.count) {  // The runs would meet.
        length = std::min<std::int64_t>(whole, level.cells.count);
        lines = 1;
    }
    scan_cells(boxes_, level.cells, level.cell_at(low), static_cast<std::uint32_t>(length),
               static_cast<std::uint32_t>(lines), CoarseBox::around(box), found);
}

void BoxGrid::find_like_pairs(std::uint32_t first, std::uint32_t last, PairList& found) const {
    for (const Level& level : levels_) {
        scan_pairs(boxes_, level.cells, std::max(first, level.first_entry),
                   std::min(last, level.first_entry + level.entry_count), found);
    }
}

void BoxGrid::find_unlike_pairs(PairList& found) const {
    for (std::size_t i = 0; i < levels_.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) pairs_between(levels_[i], *this, levels_[j], found);
    }
}

void BoxGrid::find_pairs_with(const BoxGrid& other, PairList& found) const {
    for (const Level& ours : levels_) {
        for (const Level& theirs : other.levels_) pairs_between(ours, other, theirs, found);
    }
}

/// The level that has the fewer lines to read does the asking.
void BoxGrid::pairs_between(const Level& ours, const BoxGrid& other, const Level& theirs, PairList& found) const {
    if (!overlap(ours.extent, theirs.extent)) return;
    const auto lines_read = [](const Level& asking, const Level& asked) {
        return asking.entry_count * std::min<double>(2 + asking.cell / asked.cell, asked.cells.count);
    };
    if (lines_read(ours, theirs) <= lines_read(theirs, ours)) {
        ask(ours, other, theirs, found.firsts, found.seconds);
    } else {
        other.ask(theirs, *this, ours, found.seconds, found.firsts);
    }
}

void BoxGrid::ask(const Level& asking, const BoxGrid& other, const Level& asked, ItemList& askers,
                  ItemList& found) const {
    for (std::uint32_t i = asking.first_entry; i < asking.first_entry + asking.entry_count; ++i) {
        other.query(asked, {{boxes_.min_x[i], boxes_.min_y[i]}, {boxes_.max_x[i], boxes_.max_y[i]}}, found);
        const std::size_t added = found.size() - askers.size();
        std::fill_n(askers.tail(added), added, boxes_.items[i]);
        askers.resize(found.size());
    }
}

}  // namespace tautline::physics
