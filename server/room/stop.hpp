#pragma once

#include <stop_token>

#include "server/physics/world_error.hpp"

namespace tautline::room {

/// Lets long work other than a step be abandoned in the same way.
inline void abandon_if(const std::stop_token& stop) {
    if (stop.stop_requested()) throw physics::Abandoned();
}

}  // namespace tautline::room
