#pragma once

#include "server/physics/parts.hpp"

// Hooke's law with damping. A spring's `line` runs from where it is tied to `a` to where it is tied to `b`.
namespace tautline::physics {

/// N; a push is negative.
inline double spring_tension(const Spring& spring, const Motion& line) {
    const double distance = length(line.position);
    const double rate = distance > 0 ? dot(line.position, line.velocity) / distance : 0;
    return spring.stiffness * (distance - spring.length) + spring.damping * rate;
}

/// J
inline double spring_energy(const Spring& spring, Vec2 line) {
    const double stretch = length(line) - spring.length;
    return spring.stiffness * stretch * stretch / 2;
}

}  // namespace tautline::physics
