#pragma once

#include <cmath>

#include <tautline/vec2.hpp>

namespace tautline::physics {

/// At least the vector's length, without a square root.
inline double size_sum(Vec2 vector) { return std::abs(vector.x) + std::abs(vector.y); }

}  // namespace tautline::physics
