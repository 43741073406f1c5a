#pragma once

#include <algorithm>

#include "server/physics/island/frame.hpp"

/// When a body counts as still at the end of a frame. An island sleeps once all of its bodies do.
namespace tautline::physics::stillness {

constexpr double no_speed = 1e-12;  ///< m/s
constexpr float sleep_delay = 0.5;  ///< s
/// Shares of sqrt(weight x radius). A body lodged in a heap has nowhere to go, while one that hangs or slides might.
constexpr double if_lodged = 2e-3;
constexpr double if_loose = 1e-4;
constexpr double if_resisted = 1e-6;     ///< m/s; drag alone would never quite stop it.
constexpr double size_of_a_point = 0.1;  ///< m

/// Stopping ends in rounding, which would otherwise dwindle through the slow subnormal numbers.
constexpr Vec2 without_noise(Vec2 velocity) {
    return length_squared(velocity) < no_speed * no_speed ? Vec2{} : velocity;
}

/// For a body that is not held.
inline bool is_still(const Frame& frame, std::uint32_t body, Vec2 velocity, bool resisted) {
    const double least = resisted ? if_resisted : 0;
    return length_squared(velocity) <= least * least &&
           length_squared(frame.state.motions[body].velocity) <= least * least &&
           frame.layout.traits[body].pull <= frame.state.bodies.parts[body].deceleration;
}

/// s for which a held body has been still, up to `sleep_delay`. `pull` (m/s^2) is the greatest in its island.
inline float still_time(const Frame& frame, std::uint32_t body, Vec2 velocity, bool lodged, double pull) {
    const State& state = frame.state;
    const Traits& traits = frame.layout.traits[body];
    const double share = lodged ? if_lodged : if_loose;
    const double least = traits.resisted ? if_resisted : no_speed;
    const double limit = share * share * pull * (traits.radius > 0 ? traits.radius : size_of_a_point) + least * least;
    if (std::max(length_squared(velocity), length_squared(state.motions[body].velocity)) > limit) return 0;
    const float before = state.remembered[body] != 0 ? state.memories[body].still_time : 0;
    return std::min(before + static_cast<float>(frame.duration), sleep_delay);
}

}  // namespace tautline::physics::stillness
