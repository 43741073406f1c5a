#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <variant>

#include "server/physics/island/frame.hpp"

namespace tautline::physics {

/// An impact or a snap in the sub-step in hand, part of whose impulse the solver may give.
///
/// Say that a link closes r seconds before the end of a sub-step of h, takes a blow B (N s) and then carries a steady
/// force F (N). The two impulses of SubstepSolver undo the overlap and the speed that would have followed without them:
///
///     p1 h = B r + F r^2 / 2,    p1 + p2 = B + F r,    so    B = 2 p1 h / r - (p1 + p2)
struct Blow {
    double time = 0;                   ///< s into the frame.
    std::optional<std::size_t> event;  ///< The latest that has its impulse.
    double impulse = 0;                ///< N s that no event has yet.
    double carried = 0;                ///< N s of p1, and of p2, that come of the force that it had before.
    double first_impulse = 0;
    double substep = 0;  ///< s: h.
    double least = 0;    ///< N s; a landing that was foreseen but brought no more did not take place.

    /// Of the impulses: so much of a blow may be only a force that is changing.
    static constexpr double wavering = 0.01;

    /// m/s: a link that closes more slowly has only lain apart by a rounding. `pull` is in m/s^2.
    static double least_speed(bool touches, double size, double pull) {
        constexpr double least_drop = 1e-5;  // Of a size, as is the next.
        constexpr double least_slack = 1e-6;
        return std::sqrt(2 * pull * (touches ? least_drop : least_slack) * size);
    }

    /// It will close without an impact at that time, with about that impulse (N s).
    void expect_landing(double when, double expected) {
        time = when;
        least = wavering * expected;
    }

    /// It has just taken `taken` (N s), and has reported that from `first_event` on, if at all.
    void note_impact(double now, double taken, std::span<Event> events, std::size_t first_event) {
        time = now;
        if (first_event < events.size() && impulse_of(events[first_event]) != nullptr) {
            event = first_event;
        } else {
            impulse += taken;
        }
    }

    void note_first_impulse(const FrameClock& clock, double force, double p1) {
        substep = clock.substep_end - clock.substep_start;
        carried = force * substep / 2;
        first_impulse = p1;
    }

    /// Adds B to `impulse`.
    void note_second_impulse(const FrameClock& clock, double p2) {
        constexpr double sliver = 0.02;  // Of a sub-step: too short a time to tell a force from a blow in.
        const double first = first_impulse - carried;
        const double both = first + p2 - carried;
        const double left = clock.substep_end - time;
        const double blow = left > sliver * clock.substep ? std::min(2 * first * substep / left - both, both) : both;
        if (blow > wavering * (first_impulse + p2)) impulse += blow;
    }

    /// Adds `impulse` to its event. False if it has none.
    [[nodiscard]] bool complete(std::span<Event> events) const {
        if (event) *impulse_of(events[*event]) += impulse;
        return event.has_value();
    }

private:
    /// Null if events of its kind have none.
    static double* impulse_of(Event& of) {
        return std::visit(
            [](auto& what) -> double* {
                if constexpr (requires { what.impulse; }) return &what.impulse;
                return nullptr;
            },
            of.what);
    }
};

}  // namespace tautline::physics
