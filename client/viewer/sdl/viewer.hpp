#pragma once

#include <SDL.h>

#include <tautline/client.hpp>

#include "client/viewer/camera.hpp"
#include "client/viewer/canvas.hpp"
#include "client/viewer/gestures.hpp"
#include "client/viewer/refusals.hpp"
#include "client/viewer/sdl/overlay.hpp"
#include "client/viewer/sdl/window.hpp"

namespace tautline::viewer {

/// A window on a client's world, one frame at a time. Throws ViewError.
class Viewer {
public:
    explicit Viewer(Client& client);

    /// Acts on the input that has arrived. False once the user has asked to close the window.
    [[nodiscard]] bool handle_input();

    /// Draws the world as it is now, ready for the window to present or save.
    void draw();

    [[nodiscard]] Window& window() { return window_; }
    [[nodiscard]] const Camera& camera() const { return camera_; }
    [[nodiscard]] bool has_font() const { return overlay_.has_font(); }

private:
    void handle_mouse(const SDL_Event& event);
    void handle_key(SDL_Keycode key);
    [[nodiscard]] std::optional<Tag> draw_focus();

    Client& client_;
    Window window_;
    Overlay overlay_;
    Canvas canvas_;
    Camera camera_;
    Gestures gestures_;
    Refusals refusals_;
    Snapshot shown_;  ///< Input applies to what the user sees.
    bool open_ = true;
};

}  // namespace tautline::viewer
