#pragma once

#include <string>
#include <string_view>

// A match's name is its original's, "#" and a number.
namespace tautline {

/// Empty unless the name is a match's.
inline std::string_view original_of(std::string_view name) {
    const std::size_t mark = name.find_last_not_of("0123456789");
    return mark < name.size() - 1 && name[mark] == '#' ? name.substr(0, mark) : std::string_view();
}

/// A room and its matches are a family, which has the room's name. One server runs them all, since it seats players.
inline std::string family_of(std::string_view name) {
    while (!original_of(name).empty()) name = original_of(name);
    return std::string(name);
}

}  // namespace tautline
