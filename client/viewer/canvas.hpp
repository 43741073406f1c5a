#pragma once

#include <span>
#include <vector>

#include <tautline/vec2.hpp>

#include "client/viewer/color.hpp"
#include "client/viewer/extent.hpp"

namespace tautline::viewer {

/// A triangle's corner, in pixels.
struct Vertex {
    float x = 0;
    float y = 0;
    Color color;
};

/// Turns shapes, given in screen points, into triangles. Every edge fades out over one pixel, which antialiases it
/// without multisampling. Shapes that are off the screen add nothing.
class Canvas {
public:
    void clear(Vec2 screen_size, double pixels_per_point);

    void disc(Vec2 center, double radius, Color color) { shaded_disc(center, radius, color, color); }

    /// A disc that shades from `top` to `bottom`.
    void shaded_disc(Vec2 center, double radius, Color top, Color bottom);

    /// `radius` is to the middle of the line.
    void ring(Vec2 center, double radius, double width, Color color);

    /// A line with round ends.
    void line(Vec2 from, Vec2 to, double width, Color color);

    /// A line through `points`, with flat ends.
    void curve(std::span<const Vec2> points, double width, Color color);

    /// `corners` go round a convex shape, in either direction.
    void polygon(std::span<const Vec2> corners, Color color);

    void rounded_rect(const Extent& rect, double corner_radius, Color color);

    /// A rectangle moved onto whole pixels, and so sharp. It is at least one pixel wide and high.
    void sharp_rect(const Extent& rect, Color color);

    [[nodiscard]] const std::vector<Vertex>& vertices() const { return vertices_; }

    /// Three a triangle, in the order of drawing.
    [[nodiscard]] const std::vector<int>& indices() const { return indices_; }

private:
    /// A point of an outline, and the step that moves the edges beside it outward by one point.
    struct Corner {
        Vec2 position;
        Vec2 outward;
    };

    [[nodiscard]] bool shows(const Extent& bounds) const;
    [[nodiscard]] double pixel() const { return 1 / pixels_per_point_; }
    [[nodiscard]] int next_vertex() const { return static_cast<int>(vertices_.size()); }

    void trace_arc(Vec2 center, double radius, Vec2 start_direction, double turn);
    void trace_corner(Vec2 before, Vec2 corner, Vec2 after);
    void fill_outline(Color top, Color bottom);
    void stroke_outline(double width, Color color);
    void add_vertex(Vec2 position, Color color);
    void add_quad(int a, int b, int c, int d);

    Extent screen_;
    double pixels_per_point_ = 1;
    std::vector<Corner> outline_;  ///< The shape being built; a member so that its memory is reused.
    std::vector<Vertex> vertices_;
    std::vector<int> indices_;
};

}  // namespace tautline::viewer
