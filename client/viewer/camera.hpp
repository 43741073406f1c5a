#pragma once

#include <vector>

#include <tautline/vec2.hpp>

#include "client/viewer/extent.hpp"

namespace tautline::viewer {

/// Maps the world (metres, y up) to the screen (points, y down). A point is one pixel on an ordinary display.
class Camera {
public:
    static constexpr double fit_margin = 56;  ///< Points kept clear at each edge, for the title and the status line.
    static constexpr double max_zoom = 1000;  ///< In or out, relative to the fitted view.

    /// Shows all of `region`, and goes on doing so through resizes until the user pans or zooms.
    void fit(const Extent& region);
    void resize(Vec2 screen_size);

    /// Moves the picture by `shift` points.
    void pan(Vec2 shift);

    /// Magnifies by `factor`, keeping what is under the screen point `pivot` in place.
    void zoom(double factor, Vec2 pivot);

    [[nodiscard]] Vec2 to_screen(Vec2 world) const;
    [[nodiscard]] std::vector<Vec2> all_to_screen(std::vector<Vec2> points) const;
    [[nodiscard]] Vec2 to_world(Vec2 screen) const;
    [[nodiscard]] double points_per_metre() const { return points_per_metre_; }
    [[nodiscard]] double unseen_length() const { return 0.1 / points_per_metre_; }  ///< m; too little to show.
    [[nodiscard]] Vec2 screen_size() const { return screen_size_; }

private:
    [[nodiscard]] double fitted_scale() const;

    Extent region_{{-1, -1}, {1, 1}};
    bool fitted_ = true;
    Vec2 screen_size_{1, 1};
    Vec2 center_;
    double points_per_metre_ = 1;
};

/// The largest of 1, 2 or 5 times a power of ten that is at most `limit`, which must be above 0.
double round_length_below(double limit);

}  // namespace tautline::viewer
