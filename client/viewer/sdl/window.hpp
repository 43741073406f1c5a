#pragma once

#include <chrono>
#include <filesystem>
#include <string>

#include <SDL.h>

#include "client/viewer/canvas.hpp"
#include "client/viewer/sdl/display.hpp"
#include "client/viewer/sdl/owned.hpp"

namespace tautline::viewer {

/// A window and what draws into it. Sizes are in points, whatever the display's density. Throws ViewError.
class Window {
public:
    Window();

    [[nodiscard]] Vec2 size() const;
    [[nodiscard]] double pixels_per_point() const;

    /// The screen point of a position in one of SDL's mouse events.
    [[nodiscard]] Vec2 to_points(int x, int y) const;

    [[nodiscard]] std::chrono::duration<double> refresh_period() const;
    [[nodiscard]] SDL_Renderer* renderer() const { return renderer_.get(); }

    void set_title(const std::string& title);
    void clear(Color color);
    void draw(const Canvas& canvas);

    /// Saves what has been drawn since `clear`. Call it before `present`, which discards that.
    void save_png(const std::filesystem::path& file) const;
    void present();

private:
    [[nodiscard]] SDL_Point pixel_size() const;

    Display display_;
    double units_per_point_;  ///< SDL's window coordinates to a point.
    Owned<SDL_Window, SDL_DestroyWindow> window_;
    Owned<SDL_Renderer, SDL_DestroyRenderer> renderer_;
};

}  // namespace tautline::viewer
