#pragma once

#include <array>

#include "client/viewer/color.hpp"

/// The window's colours. A scene's own colours take precedence over those of its parts here.
namespace tautline::viewer::theme {

inline constexpr Color white = Color::rgb(0xffffff);
inline constexpr Color black = Color::rgb(0x000000);

inline constexpr Color background = Color::rgb(0x171c26);
inline constexpr Color grid = Color::rgb(0x1e2430);
inline constexpr Color guide = Color::rgb(0x414c60);
inline constexpr Color panel = Color::rgb(0x0f131a);

inline constexpr Color wall = Color::rgb(0x8593ab);
inline constexpr Color fixed_body = Color::rgb(0x66738a);
inline constexpr Color string = Color::rgb(0xe9e2cf);
inline constexpr Color rod = Color::rgb(0xa9b6cc);
inline constexpr Color spring = Color::rgb(0x9fd0dd);
inline constexpr Color zone = Color::rgb(0x58c4a7);

/// For free bodies without a colour, in turn.
inline constexpr std::array bodies = {Color::rgb(0xf2705f), Color::rgb(0xf5b84b), Color::rgb(0x5cc89c),
                                      Color::rgb(0x58a8f0), Color::rgb(0xa78bf0), Color::rgb(0xee85b9)};

inline constexpr Color text = Color::rgb(0xe6eaf2);
inline constexpr Color quiet_text = Color::rgb(0x8b97ac);
inline constexpr Color healthy = Color::rgb(0x5cc89c);
inline constexpr Color trouble = Color::rgb(0xf2705f);

}  // namespace tautline::viewer::theme
