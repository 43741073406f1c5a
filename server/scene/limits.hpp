#pragma once

#include <cstddef>

/// The sizes that a scene file may have. The numbers of parts and their values are bounded in physics/ranges.hpp.
namespace tautline::scene::limits {

constexpr int format_version = 1;  ///< The newest that this program reads.

constexpr std::size_t max_file_mebibytes = 512;  ///< Room for the most bodies a world holds, with every key written.
constexpr std::size_t max_file_bytes = max_file_mebibytes * 1024 * 1024;
constexpr std::size_t max_nesting = 16;             ///< Brackets within brackets; the format needs 4.
constexpr std::size_t max_values_per_part = 1'000;  ///< In one entry of a list, or outside the lists; 20 are needed.

// In characters.
constexpr std::size_t max_name_length = 100;
constexpr std::size_t max_rope_name_length = 80;  ///< Leaves room for the suffix of its beads' names.
constexpr std::size_t max_title_length = 200;

constexpr std::size_t max_ropes = 100'000;
constexpr std::size_t max_beads_per_rope = 10'000;

/// Added to a running world at once, beads and links included. The tick waits for them, and the longest rope fits.
constexpr std::size_t max_parts_per_piece = 50'000;

}  // namespace tautline::scene::limits
