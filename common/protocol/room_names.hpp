#pragma once

#include <string>
#include <string_view>
#include <vector>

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

/// The entries of one family, in a map by rooms' names.
template <class Rooms>
auto find_family(Rooms& rooms, const std::string& family) {
    std::vector<decltype(rooms.begin())> found;
    if (const auto own = rooms.find(family); own != rooms.end()) found.push_back(own);
    const std::string stem = family + '#';
    for (auto next = rooms.lower_bound(stem); next != rooms.end() && next->first.starts_with(stem); ++next) {
        if (family_of(next->first) == family) found.push_back(next);
    }
    return found;
}

}  // namespace tautline
