#pragma once

#include <optional>
#include <string>
#include <vector>

#include <tautline/values.hpp>

#include "client/viewer/camera.hpp"
#include "client/viewer/color.hpp"

namespace tautline::viewer {

/// A label or a value, as the window shows it.
struct ShownLabel {
    std::string text;              ///< Safe to show.
    std::optional<Vec2> position;  ///< On the screen. Without it, it lies over the view.
    Anchor anchor = Anchor::center;
    double size = 0;  ///< Points.
    Color color;
};

/// The labels whose values are set, and then the values that none of those shows.
std::vector<ShownLabel> labels_to_show(const Structure& structure, const Values& values, const Camera& camera);

}  // namespace tautline::viewer
