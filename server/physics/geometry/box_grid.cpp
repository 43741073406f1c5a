#include "server/physics/geometry/box_grid.hpp"

#include <array>
#include <bit>
#include <numeric>

namespace tautline::physics {
namespace {

constexpr std::uint32_t band_count = 40;  // Each spans a factor of four in size; the middle one holds the median.
constexpr std::uint32_t min_side = 4;     // Cells; with fewer, a search would wrap onto itself.
constexpr std::uint64_t max_cells_per_entry = 8;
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

std::uint32_t side_for(double cells) {
    return std::bit_ceil(static_cast<std::uint32_t>(std::clamp<double>(cells, min_side, 0x1p24)));
}

}  // namespace

void BoxGrid::build(std::span<const Entry> entries) {
    levels_.clear();
    entries_.resize(entries.size());
    if (entries.empty()) return;
    choose_levels(entries);

    // A counting sort. Counts go in two places up, so that filling the cells leaves each one's start behind.
    cell_starts_.assign(levels_.back().first_cell + levels_.back().columns * levels_.back().rows + 2, 0);
    for (std::size_t i = 0; i < entries.size(); ++i) {
        const Level& level = levels_[level_of_band_[places_[i]]];
        places_[i] = level.cell_at(level.index_of(entries[i].box.min.x), level.index_of(entries[i].box.min.y));
        ++cell_starts_[places_[i] + 2];
    }
    std::partial_sum(cell_starts_.begin(), cell_starts_.end(), cell_starts_.begin());
    for (std::size_t i = 0; i < entries.size(); ++i) entries_[cell_starts_[places_[i] + 1]++] = entries[i];
}

void BoxGrid::choose_levels(std::span<const Entry> entries) {
    Sample sizes;
    for (std::size_t i = 0; i < entries.size(); i += sample_stride(entries.size()))
        sizes.add(longer_side(entries[i].box));
    typical_size_ = std::max(sizes.quantile(0.5), min_cell);

    std::array<Level, band_count> bands{};
    const double scale = 1 / typical_size_;
    places_.resize(entries.size());
    for (std::size_t i = 0; i < entries.size(); ++i) {
        const Box& box = entries[i].box;
        places_[i] = band_of(longer_side(box) * scale);
        Level& band = bands[places_[i]];
        band.extent = band.entry_count++ == 0 ? box : merged(band.extent, box);
        band.cell = std::max(band.cell, longer_side(box));
    }

    level_of_band_.resize(band_count);
    for (std::uint32_t band = 0; band < band_count; ++band) {
        Level& level = bands[band];
        if (level.entry_count == 0) continue;
        if (!levels_.empty()) {
            const Level& previous = levels_.back();
            level.first_cell = previous.first_cell + previous.columns * previous.rows;
            level.first_entry = previous.first_entry + previous.entry_count;
        }
        shape_level(level, entries, band);
        level_of_band_[band] = static_cast<std::uint32_t>(levels_.size());
        levels_.push_back(level);
    }
}

void BoxGrid::shape_level(Level& level, std::span<const Entry> entries, std::uint32_t band) {
    level.cell = std::max(level.cell * 1.01, min_cell);  // The spare covers the rounding in `index_of`.
    level.cells_per_metre = 1 / level.cell;
    level.columns = level.rows = min_side;
    if (level.entry_count <= min_side) return;

    Sample xs;
    Sample ys;
    std::size_t wait = 0;
    for (std::size_t i = 0; i < entries.size(); ++i) {
        if (places_[i] != band || wait-- > 0) continue;
        xs.add(entries[i].box.min.x);
        ys.add(entries[i].box.min.y);
        wait = sample_stride(level.entry_count) - 1;
    }
    level.columns = side_for(xs.spread() * level.cells_per_metre);
    level.rows = side_for(ys.spread() * level.cells_per_metre);
    while (std::uint64_t{level.columns} * level.rows > max_cells_per_entry * level.entry_count) {
        (level.columns > level.rows ? level.columns : level.rows) /= 2;
    }
}

}  // namespace tautline::physics
