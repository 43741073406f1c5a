#include "client/viewer/tie_painter.hpp"

#include <algorithm>

#include "client/viewer/outlines.hpp"
#include "client/viewer/route_curve.hpp"
#include "client/viewer/theme.hpp"

namespace tautline::viewer {
namespace {

// Sizes in points.
constexpr double string_width = 1.6;
constexpr double wire_width = 1.6;
constexpr double rod_width = 5;
constexpr double rod_edge_width = 1;
constexpr double min_coil_length = 12;  ///< Shorter springs are plain lines, which keeps a lattice cheap to draw.

/// Strings times walls. Each pair costs a test a frame, so beyond this strings hang through walls.
constexpr std::size_t max_string_wall_pairs = 1'000'000;

RouteSpan ends_of(const Snapshot& world, const auto& tie) {
    return {world.body(tie.a).position + tie.offset_a, world.body(tie.b).position + tie.offset_b};
}

void paint_rod(Canvas& canvas, const Camera& camera, const Snapshot& world, const RodInfo& rod) {
    const auto [a, b] = ends_of(world, rod);
    const Color color = color_or(rod.color, theme::rod);
    const double width = std::clamp(rod.length * camera.points_per_metre() / 8, string_width, rod_width);
    // The dark edge keeps rods that cross apart.
    canvas.line(camera.to_screen(a), camera.to_screen(b), width + 2 * rod_edge_width, theme::background);
    canvas.line(camera.to_screen(a), camera.to_screen(b), width, color);
}

void paint_spring(Canvas& canvas, const Camera& camera, const Snapshot& world, const SpringInfo& spring) {
    auto [a, b] = ends_of(world, spring);
    const Vec2 line = b - a;
    std::vector<Vec2> points{a, b};
    if (length(line) * camera.points_per_metre() >= min_coil_length) {
        // The coil is drawn between the bodies' rims, since they would hide the rest.
        const auto hidden = [&](BodyId end, Vec2 offset) {
            return std::clamp(world.structure->find_body(end)->radius - length(offset), 0.0, length(line) / 3);
        };
        const double under_a = hidden(spring.a, spring.offset_a);
        const double under_b = hidden(spring.b, spring.offset_b);
        // A spring of next to no length of its own still needs a size to be seen.
        const double natural_length = std::max(spring.length - under_a - under_b, length(line) / 4);
        const Vec2 along = line / length(line);
        const std::vector<Vec2> coil = coil_points(a + along * under_a, b - along * under_b, natural_length);
        points.insert(points.begin() + 1, coil.begin(), coil.end());
    }
    canvas.curve(camera.all_to_screen(std::move(points)), wire_width, color_or(spring.color, theme::spring));
}

}  // namespace

void paint_ties(Canvas& canvas, const Camera& camera, const Snapshot& world, double wall_width) {
    const Structure& structure = *world.structure;
    for (const RodInfo& rod : structure.rods) paint_rod(canvas, camera, world, rod);
    for (const SpringInfo& spring : structure.springs) paint_spring(canvas, camera, world, spring);

    StringLayout layout{.wall_clearance = (wall_width + string_width) / 2 / camera.points_per_metre(),
                        .rim_clearance = string_width / 2 / camera.points_per_metre(),
                        .chord_error = camera.unseen_length()};
    if (structure.strings.size() * structure.walls.size() <= max_string_wall_pairs) layout.walls = structure.walls;
    for (const StringInfo& string : structure.strings) {
        canvas.curve(camera.all_to_screen(route_curve(world, string, layout)), string_width,
                     color_or(string.color, theme::string).faded(0.85));
    }
}

}  // namespace tautline::viewer
