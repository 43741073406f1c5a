#include "server/physics/geometry/box_grid.hpp"

#include <array>
#include <bit>
#include <cassert>
#include <numeric>

namespace tautline::physics {
namespace {

constexpr double min_side = 4;  // Cells.

constexpr double min_cell = 1e-5;  // m; keeps cell numbers within range.

constexpr std::size_t most_cells(std::size_t entries) { return std::bit_floor(4 * entries + 16); }

/// A few values spread evenly over many, from which to judge them without being misled by outliers.
class Sample {
public:
    static constexpr std::size_t capacity = 32;

    void add(double value) {
        if (count_ < capacity) values_[count_++] = value;
    }
    [[nodiscard]] bool is_full() const { return count_ == capacity; }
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

/// Gives a level its lines of cells.
void lay_out(Level& level, const Reaches& reaches) {
    const std::size_t count = level.last_place - level.first_place;
    double across = min_side;
    double up = min_side;
    if (static_cast<double>(count) > min_side) {
        const auto belongs = [&](std::size_t i) {
            const double side = longer_side(reaches[i].box());
            return side >= level.sizes.low && side < level.sizes.high;
        };
        Sample xs;
        Sample ys;
        const std::size_t stride = sample_stride(2 * count > reaches.size() ? reaches.size() : count);
        for (std::size_t i = 0; i < reaches.size() && !xs.is_full(); i += stride) {
            while (i < reaches.size() && !belongs(i)) ++i;
            if (i == reaches.size()) break;
            xs.add(reaches.min_x[i]);
            ys.add(reaches.min_y[i]);
        }
        // The whole extent, unless a few outliers have stretched it.
        const Vec2 extent = level.extent.max - level.extent.min;
        across += std::min(extent.x, 2 * xs.spread()) * level.cells_per_metre;
        up += std::min(extent.y, 2 * ys.spread()) * level.cells_per_metre;
    }
    level.by_columns = across > 1.5 * up;  // Scenes are mostly written row by row, so prefer that.
    const double least = min_side * min_side;
    const auto most = static_cast<double>(most_cells(count));
    const double cells = std::clamp(across * up, least, most);
    level.cell_count = std::bit_ceil(static_cast<std::uint32_t>(cells));
    level.line = static_cast<std::uint32_t>(std::min({across, up, std::sqrt(cells)}));
}

}  // namespace

void BoxGrid::expect(std::size_t entries) {
    entry_reaches_.expect(entries);
    reaches_.expect(entries);
    for (Scratch<std::uint32_t>* list : {&entry_items_, &items_, &reaches_.cells}) list->expect(entries);
    homes_.expect(entries + scan_overrun);
    reaches_.cell_starts.expect(most_cells(entries));
}

void BoxGrid::build(std::span<const Entry> entries, double least_cell) {
    least_cell_ = least_cell;
    entry_reaches_.resize(entries.size());
    entry_items_.resize(entries.size());
    for (std::size_t i = 0; i < entries.size(); ++i) {
        entry_reaches_.set(i, entries[i].reach);
        entry_items_[i] = entries[i].item;
    }
    build(entry_reaches_, entry_items_, nullptr);
}

void BoxGrid::build(const Reaches& reaches, std::span<const std::uint32_t> items, Workers* workers) {
    levels_.clear();
    items_.resize(items.size());
    if (items.empty()) return;
    choose_levels(reaches, workers);
    assert(levels_.back().last_place == items.size() && "each reach is finite, and so has one level");
    homes_.resize(items.size() + scan_overrun);
    in_shares(workers, items.size(), [&](std::size_t, std::size_t first, std::size_t last) {
        for (const Level& level : levels_) find_cells(reaches, first, last, level, homes_.data());
    });

    // A counting sort. Counts go in two places up, so that filling the cells leaves each one's start behind.
    reaches_.cell_starts.expect(most_cells(items.size()));  // The table doubles as a scene spreads.
    reaches_.cell_starts.assign(levels_.back().first_cell + levels_.back().cell_count + 2, 0);
    std::uint32_t* const starts = reaches_.cell_starts.data();
    const std::span<const std::int32_t> homes = std::span(homes_).first(items.size());
    std::int32_t last_home = 0;
    for (const std::int32_t cell : homes) {
        ++starts[cell + 2];
        last_home = std::max(last_home, cell);
    }
    // Up to half of the table lies past the last home, and filling is quicker than adding up.
    std::fill(std::partial_sum(starts, starts + last_home + 3, starts), starts + reaches_.cell_starts.size(),
              static_cast<std::uint32_t>(homes.size()));
    for (std::uint32_t i = 0; i < homes.size(); ++i) items_[starts[homes[i] + 1]++] = i;

    reaches_.resize(items.size());
    reaches_.cells.resize(items.size());
    in_shares(workers, items.size(), [&](std::size_t, std::size_t first, std::size_t last) {
        for (std::size_t place = first; place < last; ++place) {
            const std::uint32_t entry = items_[place];
            reaches_.set(place, reaches[entry]);
            reaches_.cells[place] = static_cast<std::uint32_t>(homes[entry]);
            items_[place] = items[entry];
        }
    });
}

/// Each level spans a factor of four in size, and the first holds the median.
void BoxGrid::choose_levels(const Reaches& reaches, Workers* workers) {
    Sample sides;
    for (std::size_t i = 0; i < reaches.size(); i += sample_stride(reaches.size()))
        sides.add(longer_side(reaches[i].box()));
    typical_size_ = std::max(sides.quantile(0.5), min_cell);

    const Sizes typical{typical_size_ / 2, typical_size_ * 2};
    const Survey middle = add_level(reaches, typical, workers);
    Sizes sizes = typical;
    for (double side = middle.next_smaller; side >= 0; side = add_level(reaches, sizes, workers).next_smaller) {
        while (side < sizes.low) sizes = {sizes.low > min_cell ? sizes.low / 4 : 0, sizes.low};
    }
    sizes = typical;
    for (double side = middle.next_larger; side < never; side = add_level(reaches, sizes, workers).next_larger) {
        while (side >= sizes.high) sizes = {sizes.high, sizes.high * 4};
    }
}

Survey BoxGrid::add_level(const Reaches& reaches, Sizes sizes, Workers* workers) {
    std::array<Survey, Workers::max_shares> parts;
    in_shares(workers, reaches.size(), [&](std::size_t share, std::size_t first, std::size_t last) {
        parts[share] = survey(reaches, first, last, sizes);
    });
    Survey whole;
    for (const Survey& part : std::span(parts).first(Workers::shares_of(reaches.size()))) whole += part;
    if (whole.count == 0) return whole;

    // The spare covers the rounding in `locate`.
    const double cell = std::max({whole.largest * 1.001, min_cell, least_cell_});
    Level level{sizes, whole.extent, cell, 1 / cell};
    if (!levels_.empty()) {
        level.first_cell = levels_.back().first_cell + levels_.back().cell_count;
        level.first_place = levels_.back().last_place;
    }
    level.last_place = level.first_place + static_cast<std::uint32_t>(whole.count);
    lay_out(level, reaches);
    levels_.push_back(level);
    return whole;
}

std::int64_t BoxGrid::query_larger(std::uint32_t place, ItemList& found, std::int64_t most_work) const {
    const double own = std::ranges::upper_bound(levels_, place, {}, &Level::last_place)->sizes.low;
    std::int64_t work = 0;
    for (const Level& level : levels_) {
        if (level.sizes.low > own && work < most_work)
            work += scan_around(reaches_, {&level, 1}, reaches_[place], found, most_work - work);
    }
    return work;
}

void BoxGrid::find_like_pairs(std::uint32_t first, std::uint32_t last, PairList& found, PairLimits limits) const {
    for (const Level& level : levels_)
        scan_pairs(reaches_, level, std::max(first, level.first_place), std::min(last, level.last_place), limits,
                   found);
}

void BoxGrid::find_unlike_pairs(PairList& batch, const Take& take) const {
    for (std::size_t i = 0; i < levels_.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            if (!pairs_between(levels_[i], *this, levels_[j], batch, take)) return;
        }
    }
}

void BoxGrid::find_pairs_with(const BoxGrid& other, PairList& batch, const Take& take) const {
    for (const Level& ours : levels_) {
        for (const Level& theirs : other.levels_) {
            if (!pairs_between(ours, other, theirs, batch, take)) return;
        }
    }
}

/// The level that has the fewer lines to read does the asking. False if `take` was.
bool BoxGrid::pairs_between(const Level& ours, const BoxGrid& other, const Level& theirs, PairList& batch,
                            const Take& take) const {
    if (!overlap(ours.extent, theirs.extent)) return true;
    const auto lines_read = [](const Level& asking, const Level& asked) {
        return (asking.last_place - asking.first_place) *
               std::min<double>(2 + asking.cell / asked.cell, asked.cell_count);
    };
    const bool we_ask = lines_read(ours, theirs) <= lines_read(theirs, ours);
    const Level& asking = we_ask ? ours : theirs;
    for (std::uint32_t place = asking.first_place; place < asking.last_place;) {
        batch.clear();
        place = we_ask ? scan_around_each(reaches_, place, ours.last_place, other.reaches_, theirs, batch.firsts,
                                          batch.seconds)
                       : scan_around_each(other.reaches_, place, theirs.last_place, reaches_, ours, batch.seconds,
                                          batch.firsts);
        if (!take(batch)) return false;
    }
    return true;
}

}  // namespace tautline::physics
