#include "client/viewer/string_curve.hpp"

#include <algorithm>
#include <cmath>

#include "client/viewer/extent.hpp"
#include "client/viewer/outlines.hpp"

namespace tautline::viewer {
namespace {

constexpr int curve_segments = 40;
constexpr int newton_steps = 8;

/// As a share of the length. Ends that are plumb above each other have no catenary, only its limit: a fold.
constexpr double min_span = 1e-5;

/// The z > 0 with sinh(z) / z = ratio, for a ratio above 1.
double solve_sinh_ratio(double ratio) {
    // Both guesses lie above the root of a convex function, from where Newton's method cannot overshoot.
    double z = std::min(std::sqrt(6 * (ratio - 1)), 2 * std::log(2 * ratio) + 1);
    for (int step = 0; step < newton_steps; ++step) {
        z -= std::log(std::sinh(z) / (z * ratio)) / (1 / std::tanh(z) - 1 / z);
    }
    return z;
}

Vec2 up_direction(Vec2 chord, Vec2 gravity) {
    if (length(gravity) > 0) return -gravity / length(gravity);
    if (length(chord) > 0) return perpendicular(chord) / length(chord);
    return {0, 1};
}

/// Where a fall from `from` to `to` ends, if the wall from `a` to `b` may be in its way.
Vec2 end_of_fall(Vec2 from, Vec2 to, Vec2 a, Vec2 b, double clearance) {
    const double depth = length(to - from);
    const Vec2 along = b - a;
    const double slant = cross(to - from, along);
    if (slant == 0) return to;
    const double share_of_wall = cross(a - from, to - from) / slant;
    const double share_of_fall = cross(a - from, along) / slant;
    if (share_of_wall < 0 || share_of_wall > 1 || share_of_fall < 0) return to;
    return from + (to - from) * std::clamp(share_of_fall - clearance / depth, 0.0, 1.0);
}

}  // namespace

bool looks_taut(Vec2 a, Vec2 b, double string_length) {
    // The last term keeps the catenary's equation away from its singular point, a string with no slack at all.
    return length(b - a) >= string_length * (1 - hidden_slack - 1e-7);
}

// The catenary is y = c cosh(u) with x = c u. Over a span w and a rise v, a length L gives the half-range z of u by
// sinh(z) / z = sqrt(L^2 - v^2) / w, the middle of that range by tanh(middle) = v / L, and c = w / 2z.
std::vector<Vec2> string_curve(Vec2 a, Vec2 b, double string_length, Vec2 gravity) {
    if (looks_taut(a, b, string_length)) return {a, b};

    // Leaving out the hidden slack lets the sag grow from nothing rather than jump.
    const double drawn_length = string_length * (1 - hidden_slack);
    const Vec2 up = up_direction(b - a, gravity);
    const double rise = dot(b - a, up);
    const Vec2 across = b - a - up * rise;
    const double span = std::max(length(across), min_span * drawn_length);

    const double half_range = solve_sinh_ratio(std::sqrt(drawn_length * drawn_length - rise * rise) / span);
    const double first = std::atanh(rise / drawn_length) - half_range;
    const double c = span / (2 * half_range);

    std::vector<Vec2> points;
    points.reserve(curve_segments + 1);
    for (int i = 0; i < curve_segments; ++i) {
        const double t = static_cast<double>(i) / curve_segments;
        points.push_back(a + across * t + up * (c * (std::cosh(first + 2 * half_range * t) - std::cosh(first))));
    }
    points.push_back(b);
    return points;
}

void rest_on_walls(std::span<Vec2> points, std::span<const WallInfo> walls, double clearance) {
    if (points.size() <= 2) return;
    const Extent reach = bounds_of(points).grown(clearance);

    // The points hang from evenly spaced places on the chord.
    const Vec2 step = (points.back() - points.front()) / static_cast<double>(points.size() - 1);
    const auto rest_on = [&](Vec2 a, Vec2 b) {
        Extent wall_extent{a, a};
        wall_extent.include(b);
        if (!reach.overlaps(wall_extent)) return;
        for (std::size_t i = 1; i + 1 < points.size(); ++i) {
            points[i] = end_of_fall(points.front() + step * static_cast<double>(i), points[i], a, b, clearance);
        }
    };
    for (const WallInfo& wall : walls) {
        if (!wall.through) {
            rest_on(wall.a, wall.b);
            continue;
        }
        const std::vector<Vec2> arc = wall_points(wall, clearance / 2);
        for (std::size_t i = 1; i < arc.size(); ++i) rest_on(arc[i - 1], arc[i]);
    }
}

}  // namespace tautline::viewer
