#pragma once

#include <vector>

#include <tautline/structure.hpp>

// Curved things as points to join. Lengths are in m, and no chord falls short of its curve by over `chord_error`.
namespace tautline::viewer {

/// From `start` round `center` through `angle` (rad, anticlockwise). It has both ends.
std::vector<Vec2> arc_points(Vec2 center, Vec2 start, double angle, double chord_error);

/// From its `a` to its `b`.
std::vector<Vec2> wall_points(const WallInfo& wall, double chord_error);

/// Once round the path of a driven body's centre.
std::vector<Vec2> drive_points(const DriveInfo& drive);

/// A coil seen from the side, with a straight lead at each end. Its turns go by its natural length, so they spread as
/// it stretches.
std::vector<Vec2> coil_points(Vec2 a, Vec2 b, double natural_length);

}  // namespace tautline::viewer
