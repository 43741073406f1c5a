#include "server/physics/geometry/box_scan.hpp"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/physics/geometry/box_scan.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tautline::physics::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Which lanes a mask's bits name. Highway 1.0's CompressStore does this too, but builds its table at every call.
struct Packing {
    std::array<std::int32_t, scan_overrun> lanes{};
    std::uint32_t count = 0;
};

constexpr auto packings = [] {
    std::array<Packing, 1U << scan_overrun> all{};
    for (std::uint32_t bits = 0; bits < all.size(); ++bits) {
        for (std::uint32_t lane = 0; lane < scan_overrun; ++lane) {
            if (((bits >> lane) & 1U) != 0) all[bits].lanes[all[bits].count++] = static_cast<std::int32_t>(lane);
        }
    }
    return all;
}();

class Scanner {
public:
    Scanner(const SortedBoxes& boxes, const CellTable& table)
        : min_x_(boxes.min_x.data()),
          min_y_(boxes.min_y.data()),
          max_x_(boxes.max_x.data()),
          max_y_(boxes.max_y.data()),
          items_(boxes.items.data()),
          starts_(boxes.cell_starts.data() + table.first),
          cell_count_(table.count) {}

    [[nodiscard]] CoarseBox box(std::uint32_t i) const { return {min_x_[i], min_y_[i], max_x_[i], max_y_[i]}; }

    /// Calls `visit(first, last, true)` for the boxes in a run of cells, and again with false if the run wraps round.
    template <class Visit>
    HWY_INLINE void for_run(std::uint32_t cell, std::uint32_t length, Visit visit) const {
        cell &= cell_count_ - 1;
        visit(starts_[cell], starts_[std::min(cell + length, cell_count_)], true);
        if (cell + length > cell_count_) visit(starts_[0], starts_[cell + length - cell_count_], false);
    }

    /// Writes the items that overlap `box` at `out`, stopping soon after `full`, and returns their end.
    HWY_INLINE std::uint32_t* scan(std::uint32_t first, std::uint32_t last, const CoarseBox& box, std::uint32_t* out,
                                   const std::uint32_t* full) const {
        const hn::CappedTag<float, scan_overrun> floats;
        const hn::RebindToUnsigned<decltype(floats)> numbers;
        // An empty run is as common as any, and cheaper to scan than to foresee.
        do {  // NOLINT(cppcoreguidelines-avoid-do-while)
            const auto across = And(LoadU(floats, min_x_ + first) <= Set(floats, box.max_x),
                                    LoadU(floats, max_x_ + first) >= Set(floats, box.min_x));
            const auto up = And(LoadU(floats, min_y_ + first) <= Set(floats, box.max_y),
                                LoadU(floats, max_y_ + first) >= Set(floats, box.min_y));
            std::array<std::uint8_t, 8> bits{};
            StoreMaskBits(floats, And(across, up), bits.data());
            const Packing& packing =
                packings[bits[0] & ((1U << std::min<std::uint32_t>(last - first, scan_overrun)) - 1)];
            StoreU(TableLookupLanes(LoadU(numbers, items_ + first), SetTableIndices(numbers, packing.lanes.data())),
                   numbers, out);
            out += packing.count;
            first += static_cast<std::uint32_t>(Lanes(floats));
        } while (first < last && out <= full);
        return out;
    }

private:
    const float* min_x_;
    const float* min_y_;
    const float* max_x_;
    const float* max_y_;
    const std::uint32_t* items_;
    const std::uint32_t* starts_;
    std::uint32_t cell_count_;
};

}  // namespace

void scan_cells(const SortedBoxes& boxes, const CellTable& table, std::uint32_t cell, std::uint32_t length,
                std::uint32_t lines, const CoarseBox& box, ItemList& found) {
    const Scanner scanner(boxes, table);
    for (std::uint32_t line = 0; line < lines; ++line) {
        scanner.for_run(cell + line * table.line, length, [&](std::uint32_t first, std::uint32_t last, bool) HWY_ATTR {
            std::uint32_t* start = found.tail(last - first);
            found.resize(found.size() + static_cast<std::size_t>(
                                            scanner.scan(first, last, box, start, start + (last - first)) - start));
        });
    }
}

void scan_pairs(const SortedBoxes& boxes, const CellTable& table, std::uint32_t first, std::uint32_t last,
                PairList& found) {
    const Scanner scanner(boxes, table);
    const hn::CappedTag<std::uint32_t, scan_overrun> numbers;
    constexpr std::size_t room = PairList::max_of_one + 4 * scan_overrun;
    for (std::uint32_t i = first; i < last; ++i) {
        const CoarseBox box = scanner.box(i);
        std::uint32_t* const start = found.seconds.tail(room);
        std::uint32_t* const full = start + PairList::max_of_one;
        std::uint32_t* end = start;
        const std::uint32_t cell = boxes.cells[i] - table.first;
        scanner.for_run(cell, 2, [&](std::uint32_t from, std::uint32_t to, bool own) HWY_ATTR {
            end = scanner.scan(own ? i + 1 : from, to, box, end, full);
        });
        scanner.for_run(cell + table.line - 1, 3, [&](std::uint32_t from, std::uint32_t to, bool) HWY_ATTR {
            end = scanner.scan(from, to, box, end, full);
        });
        if (end > full) found.crowded.push_back(boxes.items[i]);

        const auto count = static_cast<std::size_t>(std::min(end, full) - start);
        std::uint32_t* const firsts = found.firsts.tail(room);
        for (std::size_t written = 0; written == 0 || written < count; written += Lanes(numbers)) {
            StoreU(Set(numbers, boxes.items[i]), numbers, firsts + written);
        }
        found.seconds.resize(found.seconds.size() + count);
        found.firsts.resize(found.seconds.size());
    }
}

}  // namespace tautline::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tautline::physics {

HWY_EXPORT(scan_cells);
HWY_EXPORT(scan_pairs);

void scan_cells(const SortedBoxes& boxes, const CellTable& table, std::uint32_t cell, std::uint32_t length,
                std::uint32_t lines, const CoarseBox& box, ItemList& found) {
    HWY_DYNAMIC_DISPATCH(scan_cells)(boxes, table, cell, length, lines, box, found);
}

void scan_pairs(const SortedBoxes& boxes, const CellTable& table, std::uint32_t first, std::uint32_t last,
                PairList& found) {
    HWY_DYNAMIC_DISPATCH(scan_pairs)(boxes, table, first, last, found);
}

}  // namespace tautline::physics
#endif
