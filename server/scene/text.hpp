#pragma once

#include <cstddef>
#include <string>
#include <string_view>

/// Turns a file as an editor saved it into strict JSON, keeping everything on the line where the user sees it.
namespace tautline::scene {

/// Converts UTF-16 and UTF-32 to UTF-8 and drops a byte-order mark. On a TextFault, `text` holds what came before it.
void convert_to_utf8(std::string& text);

/// Overwrites comments, trailing commas and no-break spaces with spaces. Throws TextFault.
void blank_out_extras(std::string& text);

/// Counted from 1; columns are in characters.
struct TextPosition {
    std::size_t line = 1;
    std::size_t column = 1;
};

[[nodiscard]] TextPosition position_of(std::size_t offset, std::string_view text);

}  // namespace tautline::scene
