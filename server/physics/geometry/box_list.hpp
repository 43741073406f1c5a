#pragma once

#include <bit>
#include <cstdint>
#include <span>

#include "server/physics/geometry/box_grid.hpp"
#include "server/physics/scratch.hpp"

namespace tautline::physics {

/// Reaches that are added between searches, which a BoxGrid does not allow. A search may meet an entry twice.
class BoxList {
public:
    /// `cell` (m) should be a few times a typical box's side.
    void reset(double cell, std::size_t expected_count) {
        cells_per_metre_ = 1 / cell;
        bucket_count_ = std::bit_ceil(expected_count + 1);
        entries_.clear();
        nodes_.clear();
        oversized_.clear();
    }

    [[nodiscard]] std::span<const BoxGrid::Entry> entries() const { return entries_; }

    void add(const BoxGrid::Entry& entry) {
        if (entries_.empty()) heads_.assign(bucket_count_, end);
        const auto index = static_cast<std::uint32_t>(entries_.size());
        entries_.add(entry);
        const bool filed = for_each_bucket(entry.reach.box(), [&](std::size_t bucket) {
            nodes_.add({index, heads_[bucket]});
            heads_[bucket] = static_cast<std::uint32_t>(nodes_.size() - 1);
        });
        if (!filed) oversized_.push_back(index);
    }

    /// Adds the items, not the places, of those that overlap `reach`.
    void query(const Reach& reach, ItemList& found) const {
        if (entries_.empty()) return;
        std::size_t offers = 0;
        const auto offer = [&](std::uint32_t index) {
            ++offers;
            found.push_back_if(overlap(entries_[index].reach, reach), entries_[index].item);
        };
        const bool searched = for_each_bucket(reach.box(), [&](std::size_t bucket) {
            for (std::uint32_t node = heads_[bucket]; node != end; node = nodes_[node].next) offer(nodes_[node].entry);
        });
        if (searched) {
            for (const std::uint32_t index : oversized_) offer(index);
        } else {
            for (std::uint32_t index = 0; index < entries_.size(); ++index) offer(index);
        }
        spend(8 * offers);
    }

private:
    static constexpr std::uint32_t end = ~0U;
    static constexpr double max_cells_across = 6;

    struct Node {
        std::uint32_t entry;
        std::uint32_t next;
    };

    /// False, with nothing visited, for a box that spans too many cells.
    template <class Visit>
    bool for_each_bucket(const Box& box, Visit visit) const {
        if (longer_side(box) * cells_per_metre_ > max_cells_across) return false;
        const auto index_of = [&](double at) { return static_cast<std::int64_t>(at * cells_per_metre_ + 0x1p42); };
        const std::int64_t left = index_of(box.min.x);
        const std::int64_t right = index_of(box.max.x);
        for (std::int64_t row = index_of(box.min.y), top = index_of(box.max.y); row <= top; ++row) {
            for (std::int64_t column = left; column <= right; ++column) {
                visit(static_cast<std::size_t>(row * 1543 + column) & (bucket_count_ - 1));
            }
        }
        return true;
    }

    double cells_per_metre_ = 1;
    std::size_t bucket_count_ = 1;
    Scratch<BoxGrid::Entry> entries_;
    Scratch<std::uint32_t> heads_;
    Scratch<Node> nodes_;
    Scratch<std::uint32_t> oversized_;
};

}  // namespace tautline::physics
