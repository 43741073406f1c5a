#include "client/viewer/canvas.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace tautline::viewer {
namespace {

using std::numbers::pi;

constexpr double max_chord_error = 0.1;  ///< Pixels between an arc and the polygon that stands for it.
constexpr double min_circle_segments = 8;
constexpr double max_circle_segments = 2048;
constexpr double max_miter = 2;  ///< In half-widths: keeps a sharp bend from growing a spike.

Vec2 unit_or(Vec2 v, Vec2 fallback) { return length(v) > 0 ? v / length(v) : fallback; }

}  // namespace

void Canvas::clear(Vec2 screen_size, double pixels_per_point) {
    screen_ = {{0, 0}, screen_size};
    pixels_per_point_ = pixels_per_point;
    vertices_.clear();
    indices_.clear();
}

void Canvas::shaded_disc(Vec2 center, double radius, Color top, Color bottom) {
    if (!shows(Extent::around(center, radius))) return;
    trace_arc(center, radius, {1, 0}, 2 * pi);
    outline_.pop_back();  // It repeats the first point.
    fill_outline(top, bottom);
}

void Canvas::ring(Vec2 center, double radius, double width, Color color) {
    if (!shows(Extent::around(center, radius + width))) return;
    trace_arc(center, radius, {1, 0}, 2 * pi);
    stroke_outline(width, color);
}

void Canvas::line(Vec2 from, Vec2 to, double width, Color color) {
    Extent bounds{from, from};
    bounds.include(to);
    if (!shows(bounds.grown(width))) return;
    const Vec2 side = perpendicular(unit_or(to - from, {1, 0}));
    trace_arc(from, width / 2, side, pi);
    trace_arc(to, width / 2, -side, pi);
    fill_outline(color, color);
}

void Canvas::curve(std::span<const Vec2> points, double width, Color color) {
    if (points.size() < 2 || !shows(bounds_of(points).grown(width))) return;
    const std::size_t last = points.size() - 1;
    for (std::size_t i = 0; i <= last; ++i) {
        trace_corner(points[i > 0 ? i - 1 : 0], points[i], points[std::min(i + 1, last)]);
    }
    stroke_outline(width, color);
}

void Canvas::polygon(std::span<const Vec2> corners, Color color) {
    const std::size_t count = corners.size();
    if (count < 3 || !shows(bounds_of(corners))) return;
    const bool turns_left = cross(corners[1] - corners[0], corners[2] - corners[1]) > 0;
    for (std::size_t i = 0; i < count; ++i) {
        const Vec2 before = corners[(i + count - 1) % count];
        const Vec2 after = corners[(i + 1) % count];
        trace_corner(turns_left ? before : after, corners[i], turns_left ? after : before);
    }
    fill_outline(color, color);
}

void Canvas::rounded_rect(const Extent& rect, double corner_radius, Color color) {
    if (!shows(rect)) return;
    const double radius = std::min({corner_radius, rect.size().x / 2, rect.size().y / 2});
    const Extent centers = rect.grown(-radius);
    trace_arc(centers.max, radius, {1, 0}, pi / 2);
    trace_arc({centers.min.x, centers.max.y}, radius, {0, 1}, pi / 2);
    trace_arc(centers.min, radius, {-1, 0}, pi / 2);
    trace_arc({centers.max.x, centers.min.y}, radius, {0, -1}, pi / 2);
    fill_outline(color, color);
}

void Canvas::sharp_rect(const Extent& rect, Color color) {
    if (!shows(rect)) return;
    const auto snap = [this](double points) { return std::round(points * pixels_per_point_) * pixel(); };
    const Vec2 min{snap(rect.min.x), snap(rect.min.y)};
    const Vec2 max{std::max(snap(rect.max.x), min.x + pixel()), std::max(snap(rect.max.y), min.y + pixel())};
    const int first = next_vertex();
    for (const Vec2 corner : {min, Vec2{max.x, min.y}, max, Vec2{min.x, max.y}}) add_vertex(corner, color);
    add_quad(first, first + 1, first + 2, first + 3);
}

bool Canvas::shows(const Extent& bounds) const { return bounds.grown(pixel()).overlaps(screen_); }

void Canvas::trace_arc(Vec2 center, double radius, Vec2 start_direction, double turn) {
    // With n segments, a chord falls short of its circle by r (pi / n)^2 / 2.
    const double per_circle = std::clamp(pi * std::sqrt(radius * pixels_per_point_ / (2 * max_chord_error)),
                                         min_circle_segments, max_circle_segments);
    const int segments = static_cast<int>(std::ceil(per_circle * turn / (2 * pi)));
    const double cosine = std::cos(turn / segments);
    const double sine = std::sin(turn / segments);
    Vec2 direction = start_direction;
    for (int i = 0; i <= segments; ++i) {
        outline_.push_back({center + direction * radius, direction});
        direction = direction * cosine + perpendicular(direction) * sine;
    }
}

/// Outward is to the right of the way from `before` to `after`.
void Canvas::trace_corner(Vec2 before, Vec2 corner, Vec2 after) {
    const Vec2 leaving = unit_or(after - corner, unit_or(corner - before, {1, 0}));
    const Vec2 arriving = unit_or(corner - before, leaving);
    const Vec2 tangent = unit_or(arriving + leaving, arriving);
    outline_.push_back({corner, -perpendicular(tangent) / std::max(dot(tangent, leaving), 1 / max_miter)});
}

void Canvas::fill_outline(Color top, Color bottom) {
    Extent bounds;
    for (const Corner& corner : outline_) bounds.include(corner.position);
    const double height = std::max(bounds.size().y, pixel());

    // Each corner gives a solid vertex half a pixel inside the edge, then a clear one half a pixel outside.
    const int first = next_vertex();
    for (const auto& [position, outward] : outline_) {
        const Color color = top.mixed(bottom, (position.y - bounds.min.y) / height);
        add_vertex(position - outward * (pixel() / 2), color);
        add_vertex(position + outward * (pixel() / 2), color.faded(0));
    }
    const int end = next_vertex();
    for (int solid = first; solid < end; solid += 2) {
        const int next = solid + 2 < end ? solid + 2 : first;
        if (solid != first && next != first) indices_.insert(indices_.end(), {first, solid, next});
        add_quad(solid, solid + 1, next + 1, next);
    }
    outline_.clear();
}

void Canvas::stroke_outline(double width, Color color) {
    const double solid = std::max(width - pixel(), 0.0) / 2;
    const double clear = solid + pixel();

    // Each corner gives four vertices across the line: clear, solid, solid, clear.
    const int first = next_vertex();
    for (const auto& [position, outward] : outline_) {
        add_vertex(position - outward * clear, color.faded(0));
        add_vertex(position - outward * solid, color);
        add_vertex(position + outward * solid, color);
        add_vertex(position + outward * clear, color.faded(0));
    }
    for (int row = first; row + 4 < next_vertex(); row += 4) {
        for (int at = row; at < row + 3; ++at) add_quad(at, at + 1, at + 5, at + 4);
    }
    outline_.clear();
}

void Canvas::add_vertex(Vec2 position, Color color) {
    const Vec2 pixels = position * pixels_per_point_;
    vertices_.push_back({static_cast<float>(pixels.x), static_cast<float>(pixels.y), color});
}

void Canvas::add_quad(int a, int b, int c, int d) { indices_.insert(indices_.end(), {a, b, c, a, c, d}); }

}  // namespace tautline::viewer
