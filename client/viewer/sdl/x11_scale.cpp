#include "client/viewer/sdl/x11_scale.hpp"

#include <algorithm>
#include <cstdlib>

#include "client/viewer/sdl/owned.hpp"

#if TAUTLINE_X11
#include <X11/Xlib.h>
#endif

namespace tautline::viewer {

double x11_scale() {
#if TAUTLINE_X11
    constexpr double ordinary_dpi = 96;
    constexpr double max_scale = 4;
    const Owned<::Display, XCloseDisplay> display(XOpenDisplay(nullptr));
    if (const char* dpi = display ? XGetDefault(display.get(), "Xft", "dpi") : nullptr) {
        return std::clamp(std::strtol(dpi, nullptr, 10) / ordinary_dpi, 1.0, max_scale);
    }
#endif
    return 1;
}

}  // namespace tautline::viewer
