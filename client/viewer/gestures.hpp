#pragma once

#include <optional>

#include <tautline/snapshot.hpp>

#include "client/viewer/camera.hpp"

namespace tautline::viewer {

/// What letting go would do now.
struct Flick {
    BodyId body{};
    Vec2 pointer;          ///< The arrow's tip, on the screen.
    Vec2 velocity_change;  ///< m/s
    Vec2 impulse;          ///< N s
};

/// Turns the pointer's presses and moves, in screen points, into flicks and panning.
class Gestures {
public:
    /// A drag shorter than this many points is a click, and flicks nothing.
    static constexpr double dead_zone = 6;

    /// Starts to aim if a free body is there, else to pan.
    void press(Vec2 pointer, const Snapshot& world, const Camera& camera);
    void press_to_pan(Vec2 pointer);
    void move(Vec2 pointer, Camera& camera);
    [[nodiscard]] std::optional<Flick> release(const Snapshot& world, const Camera& camera);
    void cancel();

    /// The pointer has left the window.
    void leave();

    [[nodiscard]] Vec2 pointer() const { return pointer_; }

    /// The arrow runs from the body, wherever it has moved to, to the pointer.
    [[nodiscard]] std::optional<Flick> aim(const Snapshot& world, const Camera& camera) const;

    /// The body that is held, or that a press would take hold of.
    [[nodiscard]] std::optional<BodyId> focus(const Snapshot& world, const Camera& camera) const;

private:
    Vec2 pointer_;
    Vec2 pressed_at_;
    std::optional<BodyId> held_;
    bool panning_ = false;
    bool hovering_ = false;
};

}  // namespace tautline::viewer
