#pragma once

#include <cstddef>

#include "common/generated/keys.hpp"

/// Limits that hold beyond the key that states them. Within them doubles resolve a contact to far below a radius.
namespace tautline::physics::ranges {

/// m along each axis. A body that goes farther is removed.
constexpr double max_coordinate = keys::Body::position.max;

constexpr double max_speed = keys::Body::velocity.max_size;            ///< m/s. A body that goes faster is removed.
constexpr double min_size = keys::String::length.min;                  ///< m; also of a wall's length.
constexpr double max_acceleration = keys::Settings::gravity.max_size;  ///< m/s^2; also of a force over its body's mass.

constexpr int max_threads = 256;

}  // namespace tautline::physics::ranges
