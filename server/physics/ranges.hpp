#pragma once

#include <cstddef>

/// The values that a world accepts. Within them doubles resolve a contact to far below a radius.
namespace tautline::physics::ranges {

constexpr double max_coordinate = 1e6;  ///< m along each axis. A body that goes farther is removed.
constexpr double max_speed = 1e5;       ///< m/s. A body that goes faster is removed.
constexpr double min_size = 1e-4;       ///< m: a radius other than 0, a string's length, a wall's length.
constexpr double max_radius = 1e4;      ///< m; also bounds a string's offsets.
constexpr double max_string_length = 1e6;
constexpr double min_mass = 1e-9;  ///< kg
constexpr double max_mass = 1e12;
constexpr double max_acceleration = 1e6;  ///< m/s^2: gravity, deceleration, and a force over its body's mass.
constexpr double max_friction = 100;
constexpr double max_drag = 1e3;  ///< 1/s
constexpr double min_tick_rate = 1;
constexpr double max_tick_rate = 1000;

constexpr std::size_t max_bodies = 1'000'000;
constexpr std::size_t max_strings = 2'000'000;
constexpr std::size_t max_walls = 200'000;
constexpr std::size_t max_zones = 1'000;
constexpr int max_threads = 256;

}  // namespace tautline::physics::ranges
