#pragma once

#include <algorithm>
#include <cmath>

#include <tautline/vec2.hpp>

// How a person's hand pulls a body. The server moves the body by it, and a client draws it ahead by the same.
namespace tautline {

/// The most (m/s^2) that a hand gives a body, beyond carrying its weight.
constexpr double max_grab_acceleration = 200;

constexpr double max_grab_speed = 50;  ///< m/s

/// Where impulses are capped, a body can take that much again after this long (s of world time).
constexpr double impulse_cap_time = 0.1;

inline Vec2 no_longer_than(Vec2 vector, double most) {
    return length(vector) > most ? vector * (most / length(vector)) : vector;
}

/// The acceleration (m/s^2) that a hand gives a body which is `way` (m) short of it, and would otherwise fall with
/// `weight`. `cap` is the most that the room allows, or 0 for no cap.
inline Vec2 hand_acceleration(Vec2 way, Vec2 velocity, Vec2 weight, double cap, double tick_rate) {
    // The hand steers the velocity towards one that closes the distance, at these rates (1/s). With the first a quarter
    // of the second, the approach is critically damped.
    constexpr double closing_rate = 12;
    constexpr double steering_rate = 48;

    // The force is fixed for a tick, so a faster response than the tick's would overshoot.
    const double slowing = std::min(1.0, tick_rate / steering_rate);
    double strength = max_grab_acceleration + length(weight);
    if (cap > 0) strength = std::min(strength, cap);

    // No faster than half the hand's strength can brake within the distance.
    const double safe_speed = std::sqrt(std::min(strength, max_grab_acceleration) * length(way));
    const Vec2 wanted = no_longer_than(way * (closing_rate * slowing), std::min(safe_speed, max_grab_speed));
    const Vec2 steering = no_longer_than((wanted - velocity) * (steering_rate * slowing), max_grab_acceleration);
    return no_longer_than(steering - weight, strength);
}

}  // namespace tautline
