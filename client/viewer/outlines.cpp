#include "client/viewer/outlines.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "common/geometry/angle.hpp"
#include "common/geometry/arc.hpp"

namespace tautline::viewer {
namespace {

constexpr double max_chord_angle = full_turn / 16;
constexpr double max_arc_chords = 2048;
constexpr int drive_chords = 64;

constexpr int coil_turns = 9;
constexpr int chords_per_turn = 16;

// As shares of a coil's natural length.
constexpr double coil_lead = 0.08;
constexpr double coil_radius = 0.06;

constexpr double coil_slant = 0.45;  ///< Of its radius: how far a turn loops back, as if seen a little from one end.

}  // namespace

std::vector<Vec2> arc_points(Vec2 center, Vec2 start, double angle, double chord_error) {
    // A chord of the angle t falls short by r t^2 / 8.
    const Vec2 arm = start - center;
    const double chord_angle = std::min(std::sqrt(8 * chord_error / length(arm)), max_chord_angle);
    const double wanted = std::ceil(std::abs(angle) / chord_angle);
    const int chords = wanted > 1 ? static_cast<int>(std::min(wanted, max_arc_chords)) : 1;
    std::vector<Vec2> points;
    points.reserve(static_cast<std::size_t>(chords) + 1);
    for (int i = 0; i <= chords; ++i) {
        const double turned = angle * i / chords;
        points.push_back(center + arm * std::cos(turned) + perpendicular(arm) * std::sin(turned));
    }
    return points;
}

std::vector<Vec2> wall_points(const WallInfo& wall, double chord_error) {
    const std::optional<Arc> arc = wall.through ? Arc::through(wall.a, *wall.through, wall.b) : std::nullopt;
    if (!arc) return {wall.a, wall.b};
    const double angle = 2 * angle_between(arc->direction_at_a, wall.b - wall.a);
    // One that is flat to the eye may have its centre too far off to turn about with any precision.
    if (arc->radius() * angle * angle / 8 < chord_error) return {wall.a, *wall.through, wall.b};
    return arc_points(arc->center(), wall.a, angle, chord_error);
}

std::vector<Vec2> drive_points(const DriveInfo& drive) {
    std::vector<Vec2> points;
    for (int i = 0; i <= drive_chords; ++i) {
        const double phase = full_turn * i / drive_chords;
        points.push_back(drive.origin + drive.sine * std::sin(phase) + drive.cosine * (std::cos(phase) - 1));
    }
    return points;
}

std::vector<Vec2> coil_points(Vec2 a, Vec2 b, double natural_length) {
    const double reach = length(b - a);
    if (reach == 0) return {a, b};
    const Vec2 along = (b - a) / reach;
    const double lead = std::min(coil_lead * natural_length, reach / 4);
    const double radius = coil_radius * natural_length;
    const double slant = std::min(coil_slant * radius, reach / 8);

    // The half turn at the end brings the wire back to the axis on the side where it goes on.
    constexpr int chords = coil_turns * chords_per_turn + chords_per_turn / 2;
    std::vector<Vec2> points{a};
    for (int i = 0; i <= chords; ++i) {
        const double phase = full_turn * i / chords_per_turn;
        const double advance = lead + (reach - 2 * lead - 2 * slant) * i / chords + slant * (1 - std::cos(phase));
        points.push_back(a + along * advance + perpendicular(along) * (radius * std::sin(phase)));
    }
    points.push_back(b);
    return points;
}

}  // namespace tautline::viewer
