#include "client/viewer/world_painter.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "client/viewer/outlines.hpp"
#include "client/viewer/theme.hpp"
#include "client/viewer/tie_painter.hpp"
#include "common/geometry/angle.hpp"

namespace tautline::viewer {
namespace {

// Sizes in points.
constexpr double max_grid_spacing = 110;
constexpr double wall_width = 3;
constexpr double guide_width = 1.2;
constexpr double outline_width = 1.2;
constexpr double point_mass_radius = 3.5;
constexpr double min_body_radius = 1.2;
constexpr double min_detailed_radius = 5;  ///< Smaller bodies are plain discs, which keeps crowds cheap to draw.
constexpr double min_wheel_radius = 8;
constexpr double focus_gap = 4;
constexpr double arrow_width = 2.5;
constexpr double arrow_head_length = 14;

void paint_grid(Canvas& canvas, const Camera& camera) {
    const Vec2 size = camera.screen_size();
    const double spacing = grid_spacing(camera) * camera.points_per_metre();
    const Vec2 origin = camera.to_screen({0, 0});
    const Vec2 first{std::fmod(origin.x, spacing), std::fmod(origin.y, spacing)};
    for (int i = 0; first.x + i * spacing < size.x; ++i) {
        const double x = first.x + i * spacing;
        canvas.sharp_rect({{x, 0}, {x + 1, size.y}}, theme::grid);
    }
    for (int i = 0; first.y + i * spacing < size.y; ++i) {
        const double y = first.y + i * spacing;
        canvas.sharp_rect({{0, y}, {size.x, y + 1}}, theme::grid);
    }
}

void paint_zone(Canvas& canvas, const Camera& camera, const ZoneInfo& zone) {
    const Color color = color_or(zone.color, theme::zone);
    const Color fill = color.faded(0.16);
    const Color edge = color.faded(0.55);
    if (const auto* disc = std::get_if<Disc>(&zone.shape)) {
        const Vec2 center = camera.to_screen(disc->center);
        const double radius = disc->radius * camera.points_per_metre();
        canvas.disc(center, radius, fill);
        canvas.ring(center, radius, outline_width, edge);
        return;
    }
    const Vec2 a = camera.to_screen(std::get<Rect>(zone.shape).min);
    const Vec2 b = camera.to_screen(std::get<Rect>(zone.shape).max);
    const std::array corners = {a, Vec2{b.x, a.y}, b, Vec2{a.x, b.y}, a};
    canvas.polygon(std::span(corners).first(4), fill);
    canvas.curve(corners, outline_width, edge);
}

void paint_wall(Canvas& canvas, const Camera& camera, const WallInfo& wall) {
    const Color color = color_or(wall.color, theme::wall);
    if (!wall.through) return canvas.line(camera.to_screen(wall.a), camera.to_screen(wall.b), wall_width, color);
    canvas.curve(camera.all_to_screen(wall_points(wall, camera.unseen_length())), wall_width, color);
    for (const Vec2 end : {wall.a, wall.b}) canvas.disc(camera.to_screen(end), wall_width / 2, color);
}

double pin_radius(double body_radius) { return std::clamp(body_radius / 4, 1.5, 3.0); }

void paint_body(Canvas& canvas, Vec2 center, double radius, const BodyInfo& body) {
    const Color color =
        color_or(body.color, body.fixed ? theme::fixed_body : theme::bodies[number(body.id) % theme::bodies.size()]);
    if (body.fixed) {
        // Flat and pinned through the middle, unlike what can be flicked.
        canvas.disc(center, radius, color);
        if (radius >= point_mass_radius) canvas.disc(center, pin_radius(radius), theme::background);
    } else if (radius < min_detailed_radius) {
        canvas.disc(center, radius, color);
    } else {
        // The light rim keeps a dark body apart from the background, and bodies in a heap apart from each other.
        canvas.disc(center, radius, color.mixed(theme::white, 0.3));
        canvas.shaded_disc(center, radius - outline_width, color.mixed(theme::white, 0.14),
                           color.mixed(theme::black, 0.14));
    }
}

/// Gives each body that strings run round a rim and a hub. They fade in with the angle, so that a graze does not flash.
void paint_wheels(Canvas& canvas, const Camera& camera, const Snapshot& world) {
    std::map<BodyId, double> angles;
    for (const StringRoute& route : world.routes) {
        for (const Wrap& wrap : route.over) angles[wrap.body] += std::max(wrap.angle, 0.0);
    }
    for (const auto& [id, angle] : angles) {
        const double radius = drawn_radius(*world.structure->find_body(id), camera);
        if (radius < min_wheel_radius) continue;
        const Vec2 center = camera.to_screen(world.body(id).position);
        const double opacity = std::min(angle / (full_turn / 4), 1.0);
        canvas.ring(center, 0.55 * radius, 0.5 * radius, theme::background.faded(0.45 * opacity));
        canvas.ring(center, 0.8 * radius, outline_width, theme::white.faded(0.3 * opacity));
        canvas.disc(center, pin_radius(radius), theme::background.faded(opacity));
    }
}

void paint_arrow(Canvas& canvas, Vec2 center, double start_radius, Vec2 tip) {
    const double reach = length(tip - center);
    if (reach == 0) return;
    const Vec2 direction = (tip - center) / reach;
    const Vec2 neck = tip - direction * arrow_head_length;
    const Vec2 barb = perpendicular(direction) * (arrow_head_length * 0.45);
    if (reach - arrow_head_length > start_radius) {
        canvas.line(center + direction * start_radius, neck, arrow_width, theme::white);
    }
    canvas.polygon(std::array{tip, neck + barb, neck - barb}, theme::white);
}

}  // namespace

double grid_spacing(const Camera& camera) { return round_length_below(max_grid_spacing / camera.points_per_metre()); }

double drawn_radius(const BodyInfo& body, const Camera& camera) {
    if (body.radius == 0) return point_mass_radius;
    return std::max(body.radius * camera.points_per_metre(), min_body_radius);
}

void paint_world(Canvas& canvas, const Camera& camera, const Snapshot& world) {
    const Structure& structure = *world.structure;
    paint_grid(canvas, camera);
    for (const ZoneInfo& zone : structure.zones) paint_zone(canvas, camera, zone);
    for (const BodyInfo& body : structure.bodies) {
        if (body.drive) canvas.curve(camera.all_to_screen(drive_points(*body.drive)), guide_width, theme::guide);
    }
    for (const WallInfo& wall : structure.walls) paint_wall(canvas, camera, wall);
    paint_ties(canvas, camera, world, wall_width);
    for (std::size_t i = 0; i < world.bodies.size(); ++i) {
        const BodyInfo& body = structure.bodies[i];
        paint_body(canvas, camera.to_screen(world.bodies[i].position), drawn_radius(body, camera), body);
    }
    paint_wheels(canvas, camera, world);
}

void paint_focus(Canvas& canvas, const Camera& camera, const Snapshot& world, BodyId body,
                 std::optional<Vec2> arrow_tip) {
    const Vec2 center = camera.to_screen(world.body(body).position);
    const double radius = drawn_radius(*world.structure->find_body(body), camera) + focus_gap;
    canvas.ring(center, radius, 2, theme::white.faded(arrow_tip ? 1 : 0.55));
    if (arrow_tip) paint_arrow(canvas, center, radius, *arrow_tip);
}

}  // namespace tautline::viewer
