#pragma once

#include <cstddef>
#include <string_view>

namespace tautline::scene {

constexpr bool is_continuation_byte(char c) { return (static_cast<unsigned char>(c) & 0xC0U) == 0x80U; }

constexpr std::size_t count_characters(std::string_view text) {
    std::size_t count = 0;
    for (const char c : text) count += is_continuation_byte(c) ? 0 : 1;
    return count;
}

/// The bytes of the character that starts `text`, which is not empty.
constexpr std::string_view first_character(std::string_view text) {
    constexpr std::size_t longest = 4;
    const bool is_ascii = static_cast<unsigned char>(text[0]) < 0x80;
    std::size_t size = 1;
    while (!is_ascii && size < longest && size < text.size() && is_continuation_byte(text[size])) ++size;
    return text.substr(0, size);
}

}  // namespace tautline::scene
