#pragma once

#include <cstdint>

#include "server/physics/geometry/box_scan.hpp"
#include "server/physics/geometry/polynomial.hpp"

/// The kernels with which a BoxGrid is built. Each takes the reaches from `first` up to `last`, which are multiples of
/// `scan_overrun` or the end.
namespace tautline::physics {

/// What there is of one range of sizes, and on either side of it.
struct Survey {
    Box extent{{never, never}, {-never, -never}};
    double largest = 0;
    double count = 0;
    double next_smaller = -1;  ///< Negative if there is none.
    double next_larger = never;

    void operator+=(const Survey& other) {
        *this = {merged(extent, other.extent), std::max(largest, other.largest), count + other.count,
                 std::max(next_smaller, other.next_smaller), std::min(next_larger, other.next_larger)};
    }
};

Survey survey(const Reaches& reaches, std::size_t first, std::size_t last, Sizes sizes);

/// Writes the cell of each reach that belongs to `level`.
void find_cells(const Reaches& reaches, std::size_t first, std::size_t last, const Level& level, std::int32_t* cells);

}  // namespace tautline::physics
