#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <span>

#include "server/physics/budget.hpp"
#include "server/physics/geometry/wall_shape.hpp"
#include "server/physics/scratch.hpp"
#include "server/physics/solver/row_block.hpp"
#include "server/physics/solver/row_law.hpp"

namespace tautline::physics {

/// Rows of one law that one thread works through. Chained rows keep their order. Other rows are dealt out so that no
/// two in a block share a point, which lets a sweep take a block at once and still be Gauss-Seidel.
class alignas(64) Section {
public:
    /// `ground` stands in here for point 0, so that threads do not write to one place. The blocks are taken from
    /// `blocks_left`, a few at a time, and `add` throws OverBudget when there are none. `has_most` says that most of
    /// an island's rows will be here.
    void reset(const RowLaw& law, std::uint32_t ground, std::atomic<std::ptrdiff_t>& blocks_left,
               bool has_most = false);

    [[nodiscard]] std::size_t capacity() const { return blocks_.capacity(); }  ///< Blocks.

    /// Returns the number of a new row between these points, whose other fields are for the caller to fill.
    std::uint32_t add(std::uint32_t a, std::uint32_t b);

    /// Adds `count` rows in blocks of their own, and returns the number of the first. The caller gives them their
    /// points too, of which no two may be the same.
    std::uint32_t add_run(std::uint32_t count);

    void set_offset(const RowRef& row, Vec2 offset) {
        if (offsets_.empty()) offsets_.resize(blocks_.size());
        offsets_[number_of(row.block)].x[row.lane] = offset.x;
        offsets_[number_of(row.block)].y[row.lane] = offset.y;
    }

    void set_measured_gap(const RowRef& row, const Gap& gap) {
        row[&RowBlock::span] = std::min(gap.distance, out_of_reach);
        set_offset(row, gap.normal);
    }

    /// Null if no row has an offset.
    [[nodiscard]] const Offsets* offsets_of(const RowBlock& block) const {
        return offsets_.empty() ? nullptr : &offsets_[number_of(block)];
    }

    [[nodiscard]] const RowLaw& law() const { return law_; }
    [[nodiscard]] std::size_t count() const { return count_; }
    [[nodiscard]] std::uint64_t pass_work() const { return 20 + 15 * blocks_.size() + 4 * count_; }  ///< See Budget.
    [[nodiscard]] std::span<RowBlock> blocks() { return blocks_; }
    [[nodiscard]] std::span<const RowBlock> blocks() const { return blocks_; }
    [[nodiscard]] RowRef operator[](std::uint32_t row) {
        return {blocks_[row / RowBlock::width], static_cast<std::uint32_t>(row % RowBlock::width)};
    }

    template <class Visit>
    void for_each_row(Visit visit) {
        spend(10 * count_ + 10 * blocks_.size());
        for (RowBlock& block : blocks_) {
            for (std::uint32_t lane = 0; lane < block.count; ++lane) visit(RowRef{block, lane});
        }
    }

    Scratch<std::uint32_t> due;       ///< The links whose impacts have yet to be predicted for this sub-step.
    std::size_t loaded_contacts = 0;  ///< The bits set in `RowBlock::loaded`; 0 unless the ends touch.

private:
    static constexpr std::uint32_t none = ~0U;

    [[nodiscard]] std::size_t number_of(const RowBlock& block) const {
        return static_cast<std::size_t>(&block - blocks_.data());
    }

    /// Points far apart may share an entry, which only keeps them out of one block.
    std::uint64_t& open_slots_of(std::uint32_t point) { return open_slots_[point % open_slots_.size()]; }

    void take_blocks();
    RowBlock& add_block();
    void open(std::uint32_t slot);
    void close(std::uint32_t slot);

    RowLaw law_;
    std::uint32_t ground_ = 0;
    std::size_t count_ = 0;
    std::atomic<std::ptrdiff_t>* blocks_left_ = nullptr;
    std::size_t blocks_taken_ = 0;
    std::size_t full_room_ = 0;  ///< Blocks; 0 without `has_most`.
    Scratch<RowBlock> blocks_;
    Scratch<Offsets> offsets_{blocks_.capacity()};  ///< By block, or empty.
    /// The blocks that are being filled. A body in a crowd has dozens of rows, each of which needs another.
    std::array<std::uint32_t, 64> open_{};
    std::uint32_t slots_used_ = 64;
    std::array<std::uint64_t, 1024> open_slots_{};  ///< By point: a bit for each of those that it is in.
};

}  // namespace tautline::physics
