#pragma once

#include <span>
#include <vector>

#include <tautline/structure.hpp>
#include <tautline/vec2.hpp>

namespace tautline::viewer {

/// Slack below this share of a string's length is not drawn. Sag grows as the root of slack, so the tiny errors of
/// interpolation would otherwise make a taut string shiver.
constexpr double hidden_slack = 0.002;

/// Whether a string whose ends are at `a` and `b` is drawn straight.
bool looks_taut(Vec2 a, Vec2 b, double string_length);

/// The points of a string from `a` to `b`: only those two when it is taut, else a catenary of its length that hangs
/// along `gravity`. Without gravity it bows to one side.
std::vector<Vec2> string_curve(Vec2 a, Vec2 b, double string_length, Vec2 gravity);

/// Lifts a `string_curve` out of the walls that it sags through, to lie `clearance` (m) short of them.
void rest_on_walls(std::span<Vec2> points, std::span<const WallInfo> walls, double clearance);

}  // namespace tautline::viewer
