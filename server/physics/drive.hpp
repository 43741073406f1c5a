#pragma once

#include <algorithm>
#include <cmath>

#include "common/geometry/angle.hpp"
#include "server/physics/parts.hpp"

// How a driven body moves.
namespace tautline::physics {

/// rad/s
constexpr double angular_frequency(const Drive& drive) { return full_turn * drive.frequency; }

/// The drive as it will be after `time` (s).
inline Drive advanced(Drive drive, double time) {
    drive.phase += angular_frequency(drive) * time;
    drive.phase -= full_turn * std::floor(drive.phase / full_turn);
    drive.phase = std::max(drive.phase, 0.0);
    return drive;
}

/// The body's velocity, and the way to it from where it is at the phase 0.
inline Motion motion_of(const Drive& drive) {
    const auto [cosine, sine] = direction_at(drive.phase);
    return {drive.sine * sine + drive.cosine * (cosine - 1),
            (drive.sine * cosine - drive.cosine * sine) * angular_frequency(drive)};
}

/// Where a driven body is at the phase 0.
inline Vec2 drive_origin(const Body& body) { return body.position - motion_of(body.drive.value_or(Drive{})).position; }

/// m/s: no less than the body ever has.
inline double top_speed(const Drive& drive) {
    return angular_frequency(drive) * std::sqrt(length_squared(drive.sine) + length_squared(drive.cosine));
}

}  // namespace tautline::physics
