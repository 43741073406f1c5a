#pragma once

#include <algorithm>
#include <array>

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
constexpr double least_drive = 1e-9;     ///< Of the pull in an island: a smaller acceleration is only rounding.

constexpr double size_of(double radius) { return radius > 0 ? radius : size_of_a_point; }

/// Stopping ends in rounding, which would otherwise dwindle through the slow subnormal numbers.
constexpr Vec2 without_noise(Vec2 velocity) {
    return length_squared(velocity) < no_speed * no_speed ? Vec2{} : velocity;
}

/// Whether a world's next rest is worth reporting. A motion may begin or end within the `duration` (s), or both.
inline bool has_moved(const Motion& from, const Motion& to, double duration) {
    constexpr double moving = 1e-6;  // m/s
    return std::max({length(from.velocity), length(to.velocity), length(to.position - from.position) / duration}) >
           moving;
}

/// For a body that is not held.
inline bool is_still(const Frame& frame, std::uint32_t body, Vec2 velocity, bool resisted) {
    const double least = resisted ? if_resisted : 0;
    return length_squared(velocity) <= least * least &&
           length_squared(frame.state.motions[body].velocity) <= least * least &&
           frame.layout.traits[body].pull <= frame.state.bodies.parts[body].deceleration;
}

/// Whether a force is steadily changing a slow body's `velocity`, which was `earlier` some `time` (s) ago. Its latest
/// acceleration then agrees with its mean one, as it does not for the solver's noise or a quick, small swing. Drag is
/// left out of both. So is slowing that fades as fast as the speed does, since that ends in rest.
[[gnu::noinline]] inline bool is_driven(const Frame& frame, std::uint32_t body, Vec2 velocity, Vec2 earlier,
                                        double time, double pull) {
    constexpr double agreement = 0.2;
    constexpr double float_noise = 1e-6;    // Of a velocity that was remembered.
    constexpr double least_fade = 1e-4;     // Of the drive.
    constexpr double fade_per_loss = 0.25;  // Half of what exponential decay gives.
    const double drag = frame.state.bodies.parts[body].drag;
    const auto drive_since = [&](Vec2 past, double span) {
        return (velocity - past) / span + (velocity + past) * (drag / 2);
    };
    const Vec2 mean = drive_since(earlier, time);
    const Vec2 latest = drive_since(frame.state.motions[body].velocity, frame.duration);
    const double drive = length(mean);
    if (drive <= least_drive * pull + (float_noise * length(earlier) + no_speed) / time) return false;
    if (length(latest - mean) > agreement * drive) return false;
    const double loss = length(earlier) - length(velocity);
    return loss <= 0 || (1 - length(latest) / drive - least_fade) * length(earlier) <= fade_per_loss * loss;
}

/// Works out for how long a held body has been still, up to `sleep_delay`, in a `memory` that has none yet. It must be
/// slow all that time, and not driven in either half. `pull` (m/s^2) is the greatest in its island.
inline void count_still_time(const Frame& frame, std::uint32_t body, Vec2 velocity, bool lodged, double pull,
                             BodyMemory& memory) {
    const State& state = frame.state;
    const Traits& traits = frame.layout.traits[body];
    const double share = lodged ? if_lodged : if_loose;
    const double least = traits.resisted ? if_resisted : no_speed;
    const double limit = share * share * pull * size_of(traits.radius) + least * least;
    const Vec2 start = state.motions[body].velocity;
    if (std::max(length_squared(velocity), length_squared(start)) > limit) return;

    constexpr float half = sleep_delay / 2;
    const float before = state.remembered[body] != 0 ? state.memories[body].still_time : 0;
    const float half_start = before < half ? 0 : half;
    const float now = before + static_cast<float>(frame.duration);
    memory.still_time = std::min(now, half_start + half);
    memory.still_velocity = before == half_start ? std::array{static_cast<float>(start.x), static_cast<float>(start.y)}
                                                 : state.memories[body].still_velocity;
    if (now < half_start + half || before == sleep_delay) return;
    const Vec2 earlier{memory.still_velocity[0], memory.still_velocity[1]};
    if (is_driven(frame, body, velocity, earlier, now - half_start, pull)) memory.still_time = 0;
}

}  // namespace tautline::physics::stillness
