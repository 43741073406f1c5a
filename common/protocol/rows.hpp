#pragma once

#include <bit>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// The numbers of copies, as the protocol packs them.
namespace tautline {

static_assert(std::endian::native == std::endian::little, "rows are sent as they lie in memory");

[[nodiscard]] inline std::string pack_rows(std::span<const double> numbers) {
    std::string bytes(numbers.size_bytes(), '\0');
    if (!bytes.empty()) std::memcpy(bytes.data(), numbers.data(), bytes.size());
    return bytes;
}

inline void unpack_rows(std::string_view bytes, std::vector<double>& numbers) {
    numbers.resize(bytes.size() / sizeof(double));
    if (!numbers.empty()) std::memcpy(numbers.data(), bytes.data(), numbers.size() * sizeof(double));
}

}  // namespace tautline
