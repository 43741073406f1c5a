#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>

#include <tautline/printable.hpp>

#include "common/utf8.hpp"

namespace tautline {
namespace {

struct Character {
    char32_t code = 0;
    std::size_t bytes = 0;  ///< 0 if the text does not start with valid UTF-8.
};

Character first_character(std::string_view text) {
    const auto lead = static_cast<unsigned char>(text.front());
    if (lead < 0x80) return {lead, 1};
    const std::size_t bytes = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (lead < 0xC0 || lead > 0xF4 || text.size() < bytes) return {};

    char32_t code = lead & (0x7FU >> bytes);
    for (const char c : text.substr(1, bytes - 1)) {
        const auto byte = static_cast<unsigned char>(c);
        if ((byte & 0xC0) != 0x80) return {};
        code = code << 6 | (byte & 0x3FU);
    }
    constexpr std::array<char32_t, 5> smallest_by_length{0, 0, 0x80, 0x800, 0x10000};
    const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    if (code < smallest_by_length[bytes] || code > 0x10FFFF || surrogate) return {};
    return {code, bytes};
}

bool is_control(char32_t code) {
    const bool breaks_or_reorders_line = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return code < 0x20 || (code >= 0x7F && code < 0xA0) || breaks_or_reorders_line;
}

/// The first and last of each run: Unicode's White_Space and Default_Ignorable_Code_Point, the other format controls
/// that have no glyph, and the symbols whose glyph is empty.
constexpr auto blank_runs = std::to_array<std::pair<char32_t, char32_t>>(
    {{0x00, 0x20},       {0x7F, 0xA0},       {0xAD, 0xAD},       {0x34F, 0x34F},     {0x61C, 0x61C},
     {0x115F, 0x1160},   {0x1680, 0x1680},   {0x17B4, 0x17B5},   {0x180B, 0x180F},   {0x2000, 0x200F},
     {0x2028, 0x202F},   {0x205F, 0x206F},   {0x2800, 0x2800},   {0x3000, 0x3000},   {0x303F, 0x303F},
     {0x3164, 0x3164},   {0xFE00, 0xFE0F},   {0xFEFF, 0xFEFF},   {0xFFA0, 0xFFA0},   {0xFFF0, 0xFFFC},
     {0x13430, 0x13442}, {0x16FE4, 0x16FE4}, {0x1BCA0, 0x1BCA3}, {0x1D159, 0x1D159}, {0x1D173, 0x1D17A},
     {0xE0000, 0xE0FFF}});

}  // namespace

bool is_blank(std::string_view text) {
    while (!text.empty()) {
        const Character character = first_character(text);
        const auto holds = [&](const auto& run) { return character.code >= run.first && character.code <= run.second; };
        if (character.bytes == 0 || std::ranges::none_of(blank_runs, holds)) return false;
        text.remove_prefix(character.bytes);
    }
    return true;
}

std::string escaped_bytes(std::string_view text) {
    constexpr std::string_view hex_digits = "0123456789abcdef";
    std::string out;
    for (const char c : text) {
        const auto byte = static_cast<unsigned char>(c);
        out += {'\\', 'x', hex_digits[byte >> 4], hex_digits[byte & 15]};
    }
    return out;
}

bool is_utf8(std::string_view text) {
    while (!text.empty()) {
        const std::size_t bytes = first_character(text).bytes;
        if (bytes == 0) return false;
        text.remove_prefix(bytes);
    }
    return true;
}

std::string printable(std::string_view text) {
    std::string out;
    while (!text.empty()) {
        const Character character = first_character(text);
        if (character.bytes > 0 && !is_control(character.code)) {
            out += text.substr(0, character.bytes);
            text.remove_prefix(character.bytes);
            continue;
        }
        // What is left of a longer control character is not UTF-8, so it is escaped in turn.
        out += escaped_bytes(text.substr(0, 1));
        text.remove_prefix(1);
    }
    return out;
}

}  // namespace tautline
