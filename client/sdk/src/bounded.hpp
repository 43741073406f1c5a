#pragma once

#include <algorithm>
#include <chrono>

#include "common/time.hpp"

namespace tautline {

/// A wait of `milliseconds::max()` must not overflow the clock.
inline Duration bounded(std::chrono::milliseconds wait) {
    constexpr std::chrono::milliseconds longest = std::chrono::years(10);
    return std::clamp(wait, {}, longest);
}

}  // namespace tautline
