#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "server/physics/geometry/box_filing.hpp"
#include "server/physics/geometry/box_scan.hpp"
#include "server/physics/scratch.hpp"
#include "server/physics/workers.hpp"

namespace tautline::physics {

/// Finds reaches that overlap, and perhaps some that miss by a rounding. Those of like size share a level, whose cells
/// are as large as its largest, and a level's cells wrap round, so neither mixed sizes nor far-flung reaches cost more.
///
/// Results are *places*: indices into `items()`. They come in an order that depends only on the entries given.
class BoxGrid {
public:
    struct Entry {
        Reach reach;
        std::uint32_t item = 0;
    };

    /// By place, for a loop to keep in registers.
    struct Rooms {
        const float* min_x;
        const float* min_y;
        const float* max_x;
        const float* max_y;

        CoarseBox operator[](std::uint32_t place) const {
            return {min_x[place], min_y[place], max_x[place], max_y[place]};
        }
    };

    /// A query reads fewer lines of cells if `least_cell` (m) is at least its own size.
    void build(std::span<const Entry> entries, double least_cell = 0);

    /// The same by field, which is faster. `workers` may be null.
    void build(const Reaches& reaches, std::span<const std::uint32_t> items, Workers* workers);

    /// Takes the memory that so many entries would need.
    void expect(std::size_t entries);

    /// In the order of the cells, which run across the scene's shorter side, so a run of them is a compact region.
    [[nodiscard]] std::span<const std::uint32_t> items() const { return items_; }
    [[nodiscard]] Reach reach(std::uint32_t place) const { return reaches_[place]; }
    [[nodiscard]] Rooms rooms() const {
        return {reaches_.min_x.data(), reaches_.min_y.data(), reaches_.max_x.data(), reaches_.max_y.data()};
    }

    /// The median of the boxes' longer sides.
    [[nodiscard]] double typical_size() const { return typical_size_; }

    [[nodiscard]] std::size_t level_count() const { return levels_.size(); }

    /// Adds to `found` the places that overlap `reach`.
    void query(const Reach& reach, ItemList& found) const { spend(query(reach, found, Budget::unlimited)); }

    /// The same, but spends nothing; see `scan_around` for `most_work` and the result.
    std::int64_t query(const Reach& reach, ItemList& found, std::int64_t most_work) const {
        return scan_around(reaches_, levels_, reach, found, most_work);
    }

    /// The same for the reach at `place`, among those of a larger size.
    std::int64_t query_larger(std::uint32_t place, ItemList& found, std::int64_t most_work) const;

    /// Adds each overlapping pair of like size whose first is from `first` up to `last`, roughly in the order of those.
    void find_like_pairs(std::uint32_t first, std::uint32_t last, PairList& found, PairLimits limits = {}) const;

    /// Takes a few thousand pairs at a time, since there may be too many to hold. Returns false to end the search.
    using Take = std::function<bool(const PairList&)>;

    /// Gives `take` each overlapping pair of unlike size, by way of `batch`.
    void find_unlike_pairs(PairList& batch, const Take& take) const;

    /// The same for each pair of a place here and one of `other` that overlap, in that order.
    void find_pairs_with(const BoxGrid& other, PairList& batch, const Take& take) const;

private:
    static constexpr std::size_t few_levels = 8;

    void choose_levels(const Reaches& reaches, Workers* workers);
    Survey add_level(const Reaches& reaches, Sizes sizes, Workers* workers);
    bool pairs_between(const Level& ours, const BoxGrid& other, const Level& theirs, PairList& batch,
                       const Take& take) const;

    Scratch<Level> levels_{few_levels};
    SortedReaches reaches_;
    RareScratch<std::uint32_t> items_;
    RareScratch<std::int32_t> homes_;  ///< While building: each entry's cell.
    Reaches entry_reaches_;
    RareScratch<std::uint32_t> entry_items_;
    double typical_size_ = 1;
    double least_cell_ = 0;
};

}  // namespace tautline::physics
