#pragma once

#include <cmath>

#include <tautline/vec2.hpp>

/// The numbers behind the speed below which a link rests rather than bounces; see `Links::rest_speed`.
namespace tautline::physics::rest {

constexpr double least_share = 0.06;      ///< Of pressing x sub-step, for a fully elastic link.
constexpr double touch = 1e-9;            ///< Of a link's size: a gap below this is no gap.
constexpr double least_noise = 1e-13;     ///< m/s
constexpr double relative_noise = 1e-10;  ///< Of the ends' speeds.

/// m: the rounding in a position.
inline double noise_in(Vec2 position) { return 1e-15 * (std::abs(position.x) + std::abs(position.y)); }

}  // namespace tautline::physics::rest
