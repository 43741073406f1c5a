#pragma once

#include <algorithm>
#include <cmath>

#include "server/physics/parts.hpp"

// How a winch changes its string's length.
namespace tautline::physics {

/// m, after `time` (s).
inline double length_after(const String& string, double time) {
    if (!string.reel) return string.length;
    const double most = string.reel->speed * time;
    return std::clamp(string.reel->to, string.length - most, string.length + most);
}

/// m/s at which it grows by then.
inline double growth_after(const String& string, double time) {
    if (!string.reel || length_after(string, time) == string.reel->to) return 0;
    return std::copysign(string.reel->speed, string.reel->to - string.length);
}

}  // namespace tautline::physics
