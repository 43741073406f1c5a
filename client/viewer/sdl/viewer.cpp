#include "client/viewer/sdl/viewer.hpp"

#include <cmath>

#include "client/viewer/captions.hpp"
#include "client/viewer/region.hpp"
#include "client/viewer/theme.hpp"
#include "client/viewer/world_painter.hpp"

namespace tautline::viewer {
namespace {

constexpr double zoom_step = 1.15;  ///< For a notch of the wheel, or a key.
constexpr double pan_step = 40;     ///< Points, for an arrow key.
constexpr double tag_gap = 12;      ///< Points between a tag and what it describes.

}  // namespace

Viewer::Viewer(Client& client) : client_(client), overlay_(window_), shown_(client.sample()) {
    camera_.resize(window_.size());
    camera_.fit(region_to_show(shown_));
}

bool Viewer::handle_input() {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
        if (event.type == SDL_QUIT) {
            open_ = false;
        } else if (event.type == SDL_KEYDOWN) {
            handle_key(event.key.keysym.sym);
        } else if (event.type == SDL_WINDOWEVENT) {
            if (event.window.event == SDL_WINDOWEVENT_LEAVE) gestures_.leave();
        } else {
            handle_mouse(event);
        }
    }
    return open_;
}

void Viewer::handle_mouse(const SDL_Event& event) {
    switch (event.type) {
        case SDL_MOUSEBUTTONDOWN: {
            const Vec2 pointer = window_.to_points(event.button.x, event.button.y);
            if (event.button.button == SDL_BUTTON_LEFT) {
                gestures_.press(pointer, shown_, camera_);
            } else {
                gestures_.press_to_pan(pointer);
            }
            break;
        }
        case SDL_MOUSEMOTION:
            gestures_.move(window_.to_points(event.motion.x, event.motion.y), camera_);
            break;
        case SDL_MOUSEBUTTONUP:
            // A flick aimed at a frozen picture would land late, on a world that has moved on.
            if (const auto flick = gestures_.release(shown_, camera_); flick && !client_.status().reconnecting) {
                refusals_.follow(client_.push_async(flick->body, flick->impulse));
            }
            break;
        case SDL_MOUSEWHEEL:
            camera_.zoom(std::pow(zoom_step, event.wheel.preciseY), gestures_.pointer());
            break;
        default:
            break;
    }
}

void Viewer::handle_key(SDL_Keycode key) {
    const Vec2 middle = camera_.screen_size() / 2;
    switch (key) {
        case SDLK_f:
            return camera_.fit(region_to_show(shown_));
        case SDLK_PLUS:
        case SDLK_EQUALS:
        case SDLK_KP_PLUS:
            return camera_.zoom(zoom_step, middle);
        case SDLK_MINUS:
        case SDLK_KP_MINUS:
            return camera_.zoom(1 / zoom_step, middle);
        case SDLK_LEFT:
            return camera_.pan({pan_step, 0});
        case SDLK_RIGHT:
            return camera_.pan({-pan_step, 0});
        case SDLK_UP:
            return camera_.pan({0, pan_step});
        case SDLK_DOWN:
            return camera_.pan({0, -pan_step});
        case SDLK_ESCAPE:
            return gestures_.cancel();
        case SDLK_q:
            open_ = false;
            return;
        default:
            return;
    }
}

void Viewer::draw() {
    shown_ = client_.sample();
    camera_.resize(window_.size());
    canvas_.clear(window_.size(), window_.pixels_per_point());
    paint_world(canvas_, camera_, shown_);
    const std::optional<Tag> tag = draw_focus();
    window_.clear(theme::background);
    window_.draw(canvas_);

    const ConnectionStatus status = client_.status();
    std::optional<std::string> trouble;
    if (const auto reason = refusals_.poll(Clock::now())) trouble = "Refused: " + *reason;
    if (status.reconnecting) trouble = std::string("Reconnecting: ") + status.reconnecting->what();
    if (status.ended) trouble = std::string("Disconnected: ") + status.ended->what();
    const double scale = grid_spacing(camera_);
    overlay_.draw({.title = title_caption(*shown_.structure),
                   .status = status_caption(shown_.tick, status),
                   .connected = !status.ended && !status.reconnecting,
                   .scale = length_caption(scale),
                   .scale_length = scale * camera_.points_per_metre(),
                   .tag = tag,
                   .trouble = trouble,
                   .labels = labels_to_show(*shown_.structure, client_.room().values, camera_)});
}

std::optional<Tag> Viewer::draw_focus() {
    if (const auto flick = gestures_.aim(shown_, camera_)) {
        paint_focus(canvas_, camera_, shown_, flick->body, flick->pointer);
        return Tag{speed_caption(length(flick->velocity_change)), flick->pointer - Vec2{0, tag_gap}};
    }
    const std::optional<BodyId> focus = gestures_.focus(shown_, camera_);
    if (!focus) return std::nullopt;
    paint_focus(canvas_, camera_, shown_, *focus, std::nullopt);
    const BodyInfo& body = *shown_.structure->find_body(*focus);
    const Vec2 center = camera_.to_screen(shown_.body(*focus).position);
    return Tag{body_caption(body), center - Vec2{0, drawn_radius(body, camera_) + tag_gap}};
}

}  // namespace tautline::viewer
