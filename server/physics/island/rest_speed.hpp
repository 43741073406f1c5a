#pragma once

#include <algorithm>
#include <cmath>

#include <tautline/vec2.hpp>

#include "server/physics/geometry/size_sum.hpp"

/// The numbers behind the speed below which a link rests rather than bounces; see `Links::rest_speed`.
namespace tautline::physics::rest {

constexpr double least_share = 0.06;      ///< Of pressing x sub-step, for a fully elastic link.
constexpr double touch = 1e-9;            ///< Of a link's size: a gap below this is no gap.
constexpr double least_noise = 1e-13;     ///< m/s
constexpr double relative_noise = 1e-10;  ///< Of the ends' speeds.

constexpr double closed = 1e-5;  ///< Of a link's size: the solver holds a gap this small, though it carries no force.

// A light ball rattling between heavy ones rightly needs thousands of elastic impacts. With losses, a few times
// 1 / (1 - e) leave next to nothing, and the rest would be an inelastic collapse.
constexpr double max_impacts = 4096;
constexpr double impacts_per_loss = 8;

/// Of pressing x sub-step.
constexpr double share(double restitution) { return std::max(least_share, 2 * (1 - restitution)); }

/// m/s, for a link that is pressed shut at `pressing` (m/s^2), with sub-steps of `substep` (s). Noise comes on top.
constexpr double speed(double pressing, double substep, double restitution) {
    return std::max(pressing, 0.0) * substep * share(restitution);
}

/// Whether a link has bounced as often as it may in a frame.
constexpr bool is_spent(double impacts, double restitution) {
    return impacts >= max_impacts || impacts * (1 - restitution) >= impacts_per_loss;
}

constexpr double not_opening = 1e-6;  ///< Of a link's ends' relative speed, and of its size a second.

/// For measuring forces: whether a link with this gap (m) and speed of opening (m/s) counts as closed. Its ends move at
/// `speed` past each other, and its load could stop `stopped_by_load` (m/s).
constexpr bool stays_closed(double gap, double opening, double speed, double size, double stopped_by_load) {
    constexpr double closed_if_loaded = 1e-3;  // The step leaves a loaded link a little way off its place.
    return gap <= (stopped_by_load > 0 ? closed_if_loaded : closed) * size &&
           opening <= not_opening * (speed + size) + stopped_by_load;
}

/// m: the rounding in a position.
inline double noise_in(Vec2 position) { return 1e-15 * size_sum(position); }

/// m: a gap below this, in a link of this size (m) between ends at these positions, is only rounding. The ends
/// may come in either order.
inline double touch_between(Vec2 a, Vec2 b, double size) { return touch * size + (noise_in(a) + noise_in(b)); }

/// m/s: a relative speed below this, between ends with these velocities, is only rounding.
inline double noise_between(Vec2 a, Vec2 b) {
    return least_noise + relative_noise * (std::abs(a.x) + std::abs(a.y) + std::abs(b.x) + std::abs(b.y));
}

}  // namespace tautline::physics::rest
