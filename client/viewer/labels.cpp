#include "client/viewer/labels.hpp"

#include <tautline/printable.hpp>

#include "client/viewer/theme.hpp"

namespace tautline::viewer {
namespace {

// In points.
constexpr double heading_size = 18;
constexpr double value_size = 13;

}  // namespace

std::vector<ShownLabel> labels_to_show(const Structure& structure, const Values& values, const Camera& camera) {
    std::vector<ShownLabel> shown;
    for (const LabelInfo& label : structure.labels) {
        const std::optional<std::string> text = text_of(label, values);
        if (!text || text->empty()) continue;
        shown.push_back({.text = printable(*text),
                         .position = label.position ? std::optional(camera.to_screen(*label.position)) : std::nullopt,
                         .anchor = label.anchor,
                         .size = label.size * (label.position ? camera.points_per_metre() : heading_size),
                         .color = color_or(label.color, theme::text)});
    }
    for (const auto& [name, value] : values_not_shown(structure.labels, values)) {
        shown.push_back({.text = printable(name + ": " + text_of(value)),
                         .anchor = Anchor::top_right,
                         .size = value_size,
                         .color = theme::text});
    }
    return shown;
}

}  // namespace tautline::viewer
