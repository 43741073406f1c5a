#include "client/viewer/sdl/window.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <string_view>
#include <vector>

#include <png.h>

#include "client/viewer/sdl/x11_scale.hpp"
#include "client/viewer/view_error.hpp"

namespace tautline::viewer {
namespace {

constexpr Vec2 preferred_size{1120, 700};
constexpr Vec2 min_size{360, 240};
constexpr double max_share_of_desktop = 0.92;
constexpr int usual_refresh_rate = 60;  ///< Hz, for a display that does not say.

[[noreturn]] void fail(const std::string& action) { throw ViewError("cannot " + action + ": " + SDL_GetError()); }

/// Wayland and macOS measure windows in points. X11 measures them in pixels, and leaves the scaling to us.
double window_units_per_point() { return std::string_view(SDL_GetCurrentVideoDriver()) == "x11" ? x11_scale() : 1; }

SDL_Window* open_window(double units_per_point) {
    Vec2 size = preferred_size * units_per_point;
    if (SDL_Rect desktop; SDL_GetDisplayUsableBounds(0, &desktop) == 0 && desktop.w > 0 && desktop.h > 0) {
        size = size *
               std::min({1.0, max_share_of_desktop * desktop.w / size.x, max_share_of_desktop * desktop.h / size.y});
    }
    SDL_Window* window =
        SDL_CreateWindow("Tautline", SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED, static_cast<int>(size.x),
                         static_cast<int>(size.y), SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (window == nullptr) fail("open a window");
    const Vec2 least = min_size * units_per_point;
    SDL_SetWindowMinimumSize(window, static_cast<int>(least.x), static_cast<int>(least.y));
    return window;
}

}  // namespace

Window::Window()
    : units_per_point_(window_units_per_point()),
      window_(open_window(units_per_point_)),
      renderer_(SDL_CreateRenderer(window_.get(), -1, SDL_RENDERER_PRESENTVSYNC)) {
    if (!renderer_) fail("draw in the window");
    SDL_SetRenderDrawBlendMode(renderer(), SDL_BLENDMODE_BLEND);
}

Vec2 Window::size() const {
    SDL_Point size;
    SDL_GetWindowSize(window_.get(), &size.x, &size.y);
    return to_points(size.x, size.y);
}

double Window::pixels_per_point() const { return std::max(pixel_size().x / size().x, 1.0); }

Vec2 Window::to_points(int x, int y) const { return {x / units_per_point_, y / units_per_point_}; }

std::chrono::duration<double> Window::refresh_period() const {
    SDL_DisplayMode mode{};
    SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(window_.get()), &mode);
    return std::chrono::duration<double>(1.0 / (mode.refresh_rate > 0 ? mode.refresh_rate : usual_refresh_rate));
}

void Window::set_title(const std::string& title) {
    if (title != SDL_GetWindowTitle(window_.get())) SDL_SetWindowTitle(window_.get(), title.c_str());
}

void Window::clear(Color color) {
    SDL_SetRenderDrawColor(renderer(), color.red, color.green, color.blue, color.alpha);
    SDL_RenderClear(renderer());
}

void Window::draw(const Canvas& canvas) {
    if (canvas.indices().empty()) return;
    static_assert(sizeof(Color) == sizeof(SDL_Color));
    const Vertex& first = canvas.vertices().front();
    if (SDL_RenderGeometryRaw(renderer(), nullptr, &first.x, sizeof(Vertex),
                              reinterpret_cast<const SDL_Color*>(&first.color), sizeof(Vertex), nullptr, 0,
                              static_cast<int>(canvas.vertices().size()), canvas.indices().data(),
                              static_cast<int>(canvas.indices().size()), sizeof(int)) != 0) {
        fail("draw in the window");
    }
}

void Window::save_png(const std::filesystem::path& file) const {
    const auto [width, height] = pixel_size();
    png_image image{.version = PNG_IMAGE_VERSION,
                    .width = static_cast<png_uint_32>(width),
                    .height = static_cast<png_uint_32>(height),
                    .format = PNG_FORMAT_RGB};
    std::vector<png_byte> pixels(PNG_IMAGE_SIZE(image));
    if (SDL_RenderReadPixels(renderer(), nullptr, SDL_PIXELFORMAT_RGB24, pixels.data(), 3 * width) != 0) {
        fail("read the window's pixels");
    }
    // Not libpng's own file writer, which deletes whatever the path names if the write fails.
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    std::vector<char> encoded(size);
    if (png_image_write_to_memory(&image, encoded.data(), &size, 0, pixels.data(), 0, nullptr) == 0) {
        throw ViewError(std::string("cannot encode the screenshot: ") + image.message);
    }
    std::ofstream out(file, std::ios::binary);
    out.write(encoded.data(), static_cast<std::streamsize>(size)).flush();
    if (!out) throw ViewError(file.string() + ": cannot save the screenshot: " + std::strerror(errno));
}

void Window::present() { SDL_RenderPresent(renderer()); }

SDL_Point Window::pixel_size() const {
    SDL_Point size;
    SDL_GetRendererOutputSize(renderer(), &size.x, &size.y);
    return size;
}

}  // namespace tautline::viewer
