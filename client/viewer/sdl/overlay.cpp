#include "client/viewer/sdl/overlay.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "client/viewer/theme.hpp"

namespace tautline::viewer {
namespace {

// Sizes in points.
constexpr double margin = 16;
constexpr double bar_height = 30;
constexpr double status_width = 330;  ///< Reserved, so that the hints stay put while the numbers change.
constexpr double hint_gap = 18;
constexpr double heading_height = 34;
constexpr double label_gap = 6;
constexpr double max_label_size = 255;  ///< The most that a TextSize holds.
constexpr Vec2 bubble_padding{10, 5};

struct Hint {
    const char* input;
    const char* effect;
};

/// The most useful first: a narrow window drops them from the end.
constexpr std::array<Hint, 4> hints = {
    {{"Drag a ball", " to flick"}, {"Drag elsewhere", " to pan"}, {"Scroll", " to zoom"}, {"F", " to fit"}}};

}  // namespace

void Overlay::draw(const OverlayContent& content) {
    std::string title_bar = content.title + " – Tautline";
    if (!has_font()) {
        window_.set_title(title_bar + " – " + content.trouble.value_or(content.status));
        return;
    }
    window_.set_title(title_bar);

    canvas_.clear(window_.size(), window_.pixels_per_point());
    for (const ShownLabel& label : content.labels) {
        if (label.position) text_.draw_line(label.text, label.size, *label.position, label.anchor, label.color);
    }
    for (std::size_t anchor = 0; anchor < anchor_names.size(); ++anchor)
        add_labels_at(static_cast<Anchor>(anchor), content.labels);
    flush();
    add_heading(content);
    add_status_bar(content);
    flush();
    if (content.tag) add_bubble(content.tag->text, content.tag->above, theme::fixed_body);
    flush();
    if (content.trouble) {
        add_bubble(*content.trouble, {window_.size().x / 2, window_.size().y - bar_height - margin}, theme::trouble);
    }
    flush();
    text_.end_frame();
}

/// Stacks those that lie over the view, between the heading and the status bar, for as long as there is room.
void Overlay::add_labels_at(Anchor anchor, const std::vector<ShownLabel>& labels) {
    const Vec2 corner{margin, margin + heading_height};
    const Vec2 room = window_.size() - Vec2{margin, margin + bar_height} - corner;
    std::vector<Words> stack;
    double height = 0;
    for (const ShownLabel& label : labels) {
        if (label.position || label.anchor != anchor || height > room.y) continue;
        const auto size = static_cast<TextSize>(std::lround(std::clamp(label.size, 1.0, max_label_size)));
        stack.push_back({label.text, size, {0, height}, label.color});
        height += text_.measure(label.text, size).y + label_gap;
    }
    const Vec2 shares = shares_of(anchor);
    for (Words& words : stack) {
        const Vec2 size = text_.measure(words.text, words.size);
        words.top_left += corner + Vec2{shares.x * (room.x - size.x), shares.y * (room.y - height + label_gap)};
        add_backing({words.top_left, words.top_left + size});
        words_.push_back(std::move(words));
    }
}

/// It cannot be seen until the world is moved under the words, and then keeps them legible.
void Overlay::add_backing(const Extent& words) {
    canvas_.rounded_rect(words.grown(6), 6, theme::background.faded(0.85));
}

void Overlay::add_heading(const OverlayContent& content) {
    const Vec2 title_size = text_.measure(content.title, TextSize::large);
    add_backing({{margin, margin}, Vec2{margin, margin} + title_size});
    words_.push_back({content.title, TextSize::large, {margin, margin}, theme::text});

    const double middle = margin + 10;
    const double right = window_.size().x - margin;
    const double left = right - content.scale_length;
    const Vec2 size = text_.measure(content.scale, TextSize::small);
    const Vec2 corner{left - 8 - size.x, middle - size.y / 2};
    add_backing({corner, {right, corner.y + size.y}});
    canvas_.sharp_rect({{left, middle}, {right, middle + 1}}, theme::quiet_text);
    for (const double x : {left, right}) canvas_.sharp_rect({{x, middle - 3}, {x + 1, middle + 4}}, theme::quiet_text);
    words_.push_back({content.scale, TextSize::small, corner, theme::quiet_text});
}

void Overlay::add_status_bar(const OverlayContent& content) {
    const Vec2 screen = window_.size();
    const double middle = screen.y - bar_height / 2;
    canvas_.sharp_rect({{0, screen.y - bar_height}, screen}, theme::panel);
    canvas_.disc({margin + 4, middle}, 4, content.connected ? theme::healthy : theme::trouble);

    const double left = margin + 16;
    const Vec2 size = text_.measure(content.status, TextSize::small);
    words_.push_back({content.status, TextSize::small, {left, middle - size.y / 2}, theme::quiet_text});
    add_hints(left + std::max(size.x, status_width), middle);
}

void Overlay::add_hints(double left_limit, double middle) {
    const auto width_of = [this](const char* text) { return text_.measure(text, TextSize::small).x; };
    double left = window_.size().x - margin + hint_gap;
    std::size_t count = 0;
    for (const auto& [input, effect] : hints) {
        const double width = width_of(input) + width_of(effect) + hint_gap;
        if (left - width < left_limit) break;
        left -= width;
        ++count;
    }
    for (const auto& [input, effect] : std::span(hints).first(count)) {
        const double top = middle - text_.measure(input, TextSize::small).y / 2;
        words_.push_back({input, TextSize::small, {left, top}, theme::text});
        words_.push_back({effect, TextSize::small, {left + width_of(input), top}, theme::quiet_text});
        left += width_of(input) + width_of(effect) + hint_gap;
    }
}

void Overlay::add_bubble(const std::string& text, Vec2 bottom_middle, Color edge) {
    const Vec2 size = text_.measure(text, TextSize::small) + 2 * bubble_padding;
    const Vec2 farthest = window_.size() - size - Vec2{2, bar_height + 2};
    const Vec2 corner{std::max(std::min(bottom_middle.x - size.x / 2, farthest.x), 2.0),
                      std::max(std::min(bottom_middle.y - size.y, farthest.y), 2.0)};
    const Extent box{corner, corner + size};
    canvas_.rounded_rect(box.grown(1), 7, edge);
    canvas_.rounded_rect(box, 6, theme::panel);
    words_.push_back({text, TextSize::small, corner + bubble_padding, theme::text});
}

void Overlay::flush() {
    window_.draw(canvas_);
    for (const Words& words : words_) text_.draw(words.text, words.size, words.top_left, words.color);
    canvas_.clear(window_.size(), window_.pixels_per_point());
    words_.clear();
}

}  // namespace tautline::viewer
