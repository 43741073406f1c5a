#include "client/viewer/camera.hpp"

#include <algorithm>
#include <cmath>

namespace tautline::viewer {
namespace {

constexpr Vec2 flip_y(Vec2 v) { return {v.x, -v.y}; }

}  // namespace

void Camera::fit(const Extent& region) {
    // A single point has no size to fit to, so show a metre around it.
    region_ = region.size() == Vec2{} ? region.grown(1) : region;
    fitted_ = true;
    center_ = region_.center();
    points_per_metre_ = fitted_scale();
}

void Camera::resize(Vec2 screen_size) {
    screen_size_ = {std::max(screen_size.x, 1.0), std::max(screen_size.y, 1.0)};
    if (fitted_) fit(region_);
}

void Camera::pan(Vec2 shift) {
    fitted_ = false;
    center_ -= flip_y(shift) / points_per_metre_;
}

void Camera::zoom(double factor, Vec2 pivot) {
    const Vec2 held = to_world(pivot);
    points_per_metre_ = std::clamp(points_per_metre_ * factor, fitted_scale() / max_zoom, fitted_scale() * max_zoom);
    pan(pivot - to_screen(held));
}

Vec2 Camera::to_screen(Vec2 world) const { return screen_size_ / 2 + flip_y(world - center_) * points_per_metre_; }

std::vector<Vec2> Camera::all_to_screen(std::vector<Vec2> points) const {
    for (Vec2& point : points) point = to_screen(point);
    return points;
}

Vec2 Camera::to_world(Vec2 screen) const { return center_ + flip_y(screen - screen_size_ / 2) / points_per_metre_; }

double Camera::fitted_scale() const {
    // The margins never take more than half of a small window.
    const auto room = [](double side) { return std::max(side - 2 * fit_margin, side / 2); };
    const Vec2 size = region_.size();
    return 1 / std::max(size.x / room(screen_size_.x), size.y / room(screen_size_.y));
}

double round_length_below(double limit) {
    const double decade = std::pow(10.0, std::floor(std::log10(limit)));
    if (5 * decade <= limit) return 5 * decade;
    return 2 * decade <= limit ? 2 * decade : decade;
}

}  // namespace tautline::viewer
