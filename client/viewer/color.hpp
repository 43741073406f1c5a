#pragma once

#include <cstdint>
#include <optional>

namespace tautline::viewer {

struct Color {
    std::uint8_t red = 0;
    std::uint8_t green = 0;
    std::uint8_t blue = 0;
    std::uint8_t alpha = 255;

    /// From 0xRRGGBB.
    static constexpr Color rgb(std::uint32_t hex) {
        return {static_cast<std::uint8_t>(hex >> 16), static_cast<std::uint8_t>(hex >> 8),
                static_cast<std::uint8_t>(hex)};
    }

    /// This colour, moved `share` (0 to 1) of the way to `other`.
    [[nodiscard]] constexpr Color mixed(Color other, double share) const {
        const auto mix = [share](int from, int to) { return static_cast<std::uint8_t>(from + (to - from) * share); };
        return {mix(red, other.red), mix(green, other.green), mix(blue, other.blue), mix(alpha, other.alpha)};
    }

    /// This colour with its alpha scaled by `opacity` (0 to 1).
    [[nodiscard]] constexpr Color faded(double opacity) const {
        return {red, green, blue, static_cast<std::uint8_t>(alpha * opacity)};
    }

    constexpr bool operator==(const Color&) const = default;
};

/// A part's own colour, if it has one.
constexpr Color color_or(std::optional<std::uint32_t> own, Color fallback) { return own ? Color::rgb(*own) : fallback; }

}  // namespace tautline::viewer
