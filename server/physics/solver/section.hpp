#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "server/physics/scratch.hpp"
#include "server/physics/solver/batch.hpp"

namespace tautline::physics {

/// Rows of one kind that one thread works through. Strings keep their order. Other rows are dealt out so that no two
/// in a batch share a point, which lets a sweep take a batch at once and still be Gauss-Seidel.
class alignas(64) Section {
public:
    /// `ground` stands in here for point 0, so that threads do not write to one place.
    void reset(LinkKind kind, std::uint32_t ground);

    /// Returns the number of a new row between these points, whose other fields are for the caller to fill.
    std::uint32_t add(std::uint32_t a, std::uint32_t b);

    void set_offset(const RowRef& row, Vec2 offset) {
        if (offsets_.empty()) offsets_.resize(batches_.size());
        offsets_[number_of(row.batch)].x[row.lane] = offset.x;
        offsets_[number_of(row.batch)].y[row.lane] = offset.y;
    }

    void set_wall_gap(const RowRef& row, const Gap& gap) {
        row[&Batch::span] = std::min(gap.distance, out_of_reach);
        set_offset(row, gap.normal);
    }

    /// Null if no row has an offset.
    [[nodiscard]] const Offsets* offsets_of(const Batch& batch) const {
        return offsets_.empty() ? nullptr : &offsets_[number_of(batch)];
    }

    [[nodiscard]] LinkKind kind() const { return kind_; }
    [[nodiscard]] std::size_t count() const { return count_; }
    [[nodiscard]] std::span<Batch> batches() { return batches_; }
    [[nodiscard]] RowRef operator[](std::uint32_t row) {
        return {batches_[row / Batch::width], static_cast<std::uint32_t>(row % Batch::width)};
    }

    template <class Visit>
    void for_each_row(Visit visit) {
        for (Batch& batch : batches_) {
            for (std::uint32_t lane = 0; lane < batch.count; ++lane) visit(RowRef{batch, lane});
        }
    }

    /// Links that a kernel has picked out.
    Scratch<std::uint32_t> links;
    std::size_t loaded_contacts = 0;  ///< The bits set in `Batch::loaded`; 0 for strings.

private:
    static constexpr std::uint32_t none = ~0U;

    [[nodiscard]] std::size_t number_of(const Batch& batch) const {
        return static_cast<std::size_t>(&batch - batches_.data());
    }

    /// Points far apart may share an entry, which only keeps them out of one batch.
    std::uint64_t& open_slots_of(std::uint32_t point) { return open_slots_[point % open_slots_.size()]; }

    void open(std::uint32_t slot);
    void close(std::uint32_t slot);

    LinkKind kind_ = LinkKind::contact;
    std::uint32_t ground_ = 0;
    std::size_t count_ = 0;
    Scratch<Batch> batches_;
    Scratch<Offsets> offsets_{batches_.capacity()};  ///< By batch, or empty.
    /// The batches that are being filled. A body in a crowd has dozens of rows, each of which needs another.
    std::array<std::uint32_t, 64> open_{};
    std::uint32_t slots_used_ = 64;
    std::array<std::uint64_t, 1024> open_slots_{};  ///< By point: a bit for each of those that it is in.
};

}  // namespace tautline::physics
