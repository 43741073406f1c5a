#include "client/viewer/sdl/text.hpp"

#include <algorithm>
#include <cmath>

#include <fontconfig/fontconfig.h>

namespace tautline::viewer {
namespace {

constexpr double wrap_margin = 80;  ///< Points of the window's width that a line leaves free.

// In pixels. A line that is larger than these allow is rendered smaller, and stretched.
constexpr double min_line_height = 3;
constexpr double max_line_height = 256;
constexpr double max_line_width = 8192;
constexpr int no_wrap = 0;

/// Null if the system has no font.
TTF_Font* open_system_font() {
    const Owned<FcConfig, FcConfigDestroy> config(FcInitLoadConfigAndFonts());
    const Owned<FcPattern, FcPatternDestroy> wanted(
        FcNameParse(reinterpret_cast<const FcChar8*>("DejaVu Sans,sans:scalable=true")));
    if (!config || !wanted) return nullptr;
    FcConfigSubstitute(config.get(), wanted.get(), FcMatchPattern);
    FcDefaultSubstitute(wanted.get());
    FcResult result{};
    const Owned<FcPattern, FcPatternDestroy> match(FcFontMatch(config.get(), wanted.get(), &result));
    FcChar8* file = nullptr;
    if (!match || FcPatternGetString(match.get(), FC_FILE, 0, &file) != FcResultMatch) return nullptr;
    return TTF_OpenFont(reinterpret_cast<const char*>(file), static_cast<int>(TextSize::small));
}

int whole(double pixels) { return static_cast<int>(std::lround(pixels)); }

}  // namespace

Text::Text(Window& window) : window_(window) {
    if (TTF_Init() == 0) font_.reset(open_system_font());
    if (font_) TTF_SetFontHinting(font_.get(), TTF_HINTING_LIGHT);
}

Text::~Text() {
    font_.reset();
    TTF_Quit();
}

Vec2 Text::measure(const std::string& text, TextSize size) {
    const SDL_Point pixels = render(text, size).pixels;
    return {pixels.x / window_.pixels_per_point(), pixels.y / window_.pixels_per_point()};
}

void Text::draw(const std::string& text, TextSize size, Vec2 top_left, Color color) {
    const Rendered& rendered = render(text, size);
    if (!rendered.texture) return;
    const Vec2 corner = top_left * window_.pixels_per_point();
    const SDL_Rect place{whole(corner.x), whole(corner.y), rendered.pixels.x, rendered.pixels.y};
    SDL_SetTextureColorMod(rendered.texture.get(), color.red, color.green, color.blue);
    SDL_RenderCopy(window_.renderer(), rendered.texture.get(), nullptr, &place);
}

void Text::draw_line(const std::string& text, double size, Vec2 position, Anchor anchor, Color color) {
    const double density = window_.pixels_per_point();
    const double pixels = size * density;
    const Vec2 screen = window_.size() * density;
    const Vec2 at = position * density;
    const auto bytes = static_cast<double>(text.size());  // No letter is much wider than it is high.
    const bool may_show = std::abs(at.x - screen.x / 2) < screen.x / 2 + pixels * bytes &&
                          std::abs(at.y - screen.y / 2) < screen.y / 2 + 2 * pixels;
    if (!may_show || !(pixels >= min_line_height && pixels <= 2 * screen.y)) return;

    const int height = std::max(whole(std::min({pixels, max_line_height, max_line_width / bytes})), 1);
    const Rendered& rendered = render(text, height, no_wrap);
    if (!rendered.texture) return;
    const double stretch = height == whole(pixels) ? 1 : pixels / height;
    const Vec2 whole_size{rendered.pixels.x * stretch, rendered.pixels.y * stretch};
    const Vec2 shares = shares_of(anchor);
    const SDL_Rect place{whole(at.x - shares.x * whole_size.x), whole(at.y - shares.y * whole_size.y),
                         whole(whole_size.x), whole(whole_size.y)};
    SDL_SetTextureScaleMode(rendered.texture.get(), SDL_ScaleModeLinear);
    SDL_SetTextureColorMod(rendered.texture.get(), color.red, color.green, color.blue);
    SDL_RenderCopy(window_.renderer(), rendered.texture.get(), nullptr, &place);
}

void Text::end_frame() {
    std::erase_if(rendered_, [](const auto& entry) { return !entry.second.used; });
    for (auto& [key, rendered] : rendered_) rendered.used = false;
}

Text::Rendered& Text::render(const std::string& text, TextSize size) {
    const double density = window_.pixels_per_point();
    const int height = whole(static_cast<int>(size) * density);
    const int wrap_width = whole(std::max(window_.size().x - wrap_margin, wrap_margin) * density);
    return render(text, height, wrap_width);
}

Text::Rendered& Text::render(const std::string& text, int height, int wrap_width) {
    const auto [entry, is_new] = rendered_.try_emplace({text, height, wrap_width});
    Rendered& rendered = entry->second;
    rendered.used = true;
    if (!is_new || !font_) return rendered;

    // Setting the size empties the font's cache of glyphs, even when the size is the same.
    if (height != font_height_) TTF_SetFontSize(font_.get(), font_height_ = height);
    const Owned<SDL_Surface, SDL_FreeSurface> surface(
        TTF_RenderUTF8_Blended_Wrapped(font_.get(), text.c_str(), {255, 255, 255, 255}, wrap_width));
    if (surface) {
        rendered.texture.reset(SDL_CreateTextureFromSurface(window_.renderer(), surface.get()));
        rendered.pixels = {surface->w, surface->h};
    }
    return rendered;
}

}  // namespace tautline::viewer
