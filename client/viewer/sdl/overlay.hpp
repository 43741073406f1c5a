#pragma once

#include <optional>
#include <string>
#include <vector>

#include "client/viewer/canvas.hpp"
#include "client/viewer/labels.hpp"
#include "client/viewer/sdl/text.hpp"
#include "client/viewer/sdl/window.hpp"

namespace tautline::viewer {

/// Words that float above a point on the screen.
struct Tag {
    std::string text;
    Vec2 above;
};

struct OverlayContent {
    std::string title;
    std::string status;
    bool connected = true;
    std::string scale;        ///< The length that the scale bar stands for.
    double scale_length = 0;  ///< Points.
    std::optional<Tag> tag;
    std::optional<std::string> trouble;
    std::vector<ShownLabel> labels;
};

/// Lays out and draws everything that lies over the world. Without a font, the words go to the title bar.
class Overlay {
public:
    explicit Overlay(Window& window) : window_(window), text_(window) {}

    [[nodiscard]] bool has_font() const { return text_.has_font(); }
    void draw(const OverlayContent& content);

private:
    struct Words {
        std::string text;
        TextSize size;
        Vec2 top_left;
        Color color;
    };

    void add_labels_at(Anchor anchor, const std::vector<ShownLabel>& labels);
    void add_backing(const Extent& words);
    void add_heading(const OverlayContent& content);
    void add_status_bar(const OverlayContent& content);
    void add_hints(double left_limit, double middle);
    void add_bubble(const std::string& text, Vec2 bottom_middle, Color edge);

    /// Draws the shapes added so far, and then the words over them.
    void flush();

    Window& window_;
    Text text_;
    Canvas canvas_;
    std::vector<Words> words_;
};

}  // namespace tautline::viewer
