#pragma once

namespace tautline::viewer {

/// The scaling that the user's X11 desktop asks of programs (its Xft.dpi over 96), or 1 if it names none.
/// SDL reports only the monitor's physical density, which is often wrong and is not the user's choice.
double x11_scale();

}  // namespace tautline::viewer
