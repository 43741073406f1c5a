#include "client/viewer/sdl/display.hpp"

#include <cstdlib>
#include <string>
#include <string_view>

#include <SDL.h>

#include "client/viewer/view_error.hpp"

namespace tautline::viewer {
namespace {

std::string environment(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

[[noreturn]] void fail_without_display(const std::string& cause) {
    throw ViewError("no display to open a window on: " + cause +
                    ". Use `tautline watch` here, or set SDL_VIDEODRIVER=offscreen to take a --screenshot.");
}

/// Keeps SDL to the displays that exist: probing for Wayland where there is none prints an error of its own.
void choose_drivers() {
#ifdef __linux__
    const bool x11 = !environment("DISPLAY").empty();
    const bool wayland = !environment("WAYLAND_DISPLAY").empty();
    if (!x11 && !wayland) fail_without_display("neither DISPLAY nor WAYLAND_DISPLAY is set");
    SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, wayland ? "x11,wayland" : "x11", SDL_HINT_OVERRIDE);
#endif
}

bool draws_to_nowhere(std::string_view driver) { return driver == "offscreen" || driver == "dummy"; }

}  // namespace

Display::Display() {
    const std::string wanted = environment("SDL_VIDEODRIVER");
    if (wanted.empty()) choose_drivers();
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");  // With two windows, the first drag in each is a flick too.

    if (SDL_Init(SDL_INIT_VIDEO) != 0) {
        const std::string cause = SDL_GetError();
        SDL_Quit();
        if (!wanted.empty()) fail_without_display("SDL_VIDEODRIVER is \"" + wanted + "\" (" + cause + ")");
        const std::string name = environment(environment("DISPLAY").empty() ? "WAYLAND_DISPLAY" : "DISPLAY");
        fail_without_display("\"" + name + "\" cannot be opened (" + cause + ")");
    }
    if (wanted.empty() && draws_to_nowhere(SDL_GetCurrentVideoDriver())) {
        SDL_Quit();
        fail_without_display("SDL found none");
    }
}

Display::~Display() { SDL_Quit(); }

}  // namespace tautline::viewer
