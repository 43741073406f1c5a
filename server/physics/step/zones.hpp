#pragma once

#include <span>
#include <vector>

#include "server/physics/island/frame.hpp"

namespace tautline::physics {

bool is_inside(const Zone& zone, Vec2 point);

/// Adds an event for each time that a body's centre crossed a zone's edge in a frame that began at `start` (s), even
/// if it came out again at once. The waypoints are by body and then by time; `state` is from before the frame.
void report_zone_crossings(const State& state, double start, std::span<const Waypoint> waypoints,
                           std::vector<Event>& events);

}  // namespace tautline::physics
