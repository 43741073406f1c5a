#pragma once

#include <map>
#include <string>
#include <tuple>

#include <SDL_ttf.h>
#include <tautline/anchor.hpp>

#include "client/viewer/sdl/owned.hpp"
#include "client/viewer/sdl/window.hpp"

namespace tautline::viewer {

enum class TextSize : std::uint8_t { small = 13, large = 18 };  ///< In points.

/// Draws antialiased text with the system's sans-serif font, preferably DejaVu Sans. Without a font it draws nothing.
class Text {
public:
    explicit Text(Window& window);
    Text(const Text&) = delete;
    Text& operator=(const Text&) = delete;
    ~Text();

    [[nodiscard]] bool has_font() const { return font_ != nullptr; }

    /// The size in points that `draw` will cover. Text wider than the window is wrapped.
    Vec2 measure(const std::string& text, TextSize size);
    void draw(const std::string& text, TextSize size, Vec2 top_left, Color color);

    /// One line of any size (points), whose `anchor` lies at `position`.
    void draw_line(const std::string& text, double size, Vec2 position, Anchor anchor, Color color);

    /// Frees the text that has not been used since the last call.
    void end_frame();

private:
    struct Rendered {
        Owned<SDL_Texture, SDL_DestroyTexture> texture;
        SDL_Point pixels{};
        bool used = true;
    };

    Rendered& render(const std::string& text, TextSize size);
    Rendered& render(const std::string& text, int height, int wrap_width);

    Window& window_;
    Owned<TTF_Font, TTF_CloseFont> font_;
    int font_height_ = 0;                                             ///< The size in pixels that the font is set to.
    std::map<std::tuple<std::string, int, int>, Rendered> rendered_;  ///< By text, height and wrap width in pixels.
};

}  // namespace tautline::viewer
