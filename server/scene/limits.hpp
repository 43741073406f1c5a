#pragma once

#include <cstddef>

/// The sizes that a scene file may have. The .proto files give the range of each key.
namespace tautline::scene::limits {

constexpr std::size_t max_file_mebibytes = 512;  ///< Room for the most bodies a world holds, with every key written.
constexpr std::size_t max_file_bytes = max_file_mebibytes * 1024 * 1024;
constexpr std::size_t max_nesting = 16;             ///< Brackets within brackets; the format needs 5.
constexpr std::size_t max_values_per_part = 2'000;  ///< In a part, or outside the lists; the longest route has 1,024.

/// Added to a running world at once, beads and links included. The tick waits for them, and the longest rope fits.
constexpr std::size_t max_parts_per_piece = 50'000;

}  // namespace tautline::scene::limits
