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
    /// Rows may join points below `point_count`. Point 0 is the ground, for which `ground` stands in here, so that
    /// threads do not write to one place.
    void reset(LinkKind kind, std::size_t point_count, std::uint32_t ground);

    /// Makes room for about this many rows, rather than double it as they come.
    void expect(std::size_t rows) { batches_.expect(rows / Batch::width + open_.size()); }

    /// Returns the number of a new row between these points, whose other fields are for the caller to fill.
    std::uint32_t add(std::uint32_t a, std::uint32_t b);

    [[nodiscard]] LinkKind kind() const { return kind_; }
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

    /// Links that are waiting for a row, or that a kernel has picked out.
    Scratch<std::uint32_t> links;

private:
    static constexpr std::uint32_t none = ~0U;

    void open(std::uint32_t slot);
    void close(std::uint32_t slot);

    LinkKind kind_ = LinkKind::contact;
    std::uint32_t ground_ = 0;
    std::size_t point_count_ = 0;
    Scratch<Batch> batches_;
    std::array<std::uint32_t, 16> open_{};  ///< The batches that are being filled.
    Scratch<std::uint16_t> open_slots_;     ///< By point: a bit for each of those that it is in.
};

}  // namespace tautline::physics
