#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <tautline/vec2.hpp>

namespace tautline {

/// A corner of a rectangle, the middle of an edge, or its centre.
enum class Anchor : std::uint8_t { center, top_left, top, top_right, left, right, bottom_left, bottom, bottom_right };

/// As scene files have them, in the order of Anchor.
constexpr std::array<std::string_view, 9> anchor_names{"center", "top-left",    "top",    "top-right",   "left",
                                                       "right",  "bottom-left", "bottom", "bottom-right"};

constexpr std::string_view name_of(Anchor anchor) { return anchor_names.at(static_cast<std::size_t>(anchor)); }

/// How far across and down its rectangle the point lies, each from 0 to 1.
constexpr Vec2 shares_of(Anchor anchor) {
    const std::string_view name = name_of(anchor);
    const auto share = [](bool is_first, bool is_last) { return is_first ? 0 : is_last ? 1 : 0.5; };
    return {share(name.ends_with("left"), name.ends_with("right")),
            share(name.starts_with("top"), name.starts_with("bottom"))};
}

}  // namespace tautline
