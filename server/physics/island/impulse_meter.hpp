#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "server/physics/island/holds.hpp"
#include "server/physics/scratch.hpp"

namespace tautline::physics {

/// Completes the events of a sub-step with the part of each blow that the solver gave. That is all of it for a link
/// that closes too slowly to bounce, and most of it where a light body is struck against its support.
///
/// Say that a link closes r seconds before the end of a sub-step of h, takes a blow B (N s) and then carries a steady
/// force F (N). The two impulses of SubstepSolver undo the overlap and the speed that would have followed without them:
///
///     p1 h = B r + F r^2 / 2,    p1 + p2 = B + F r,    so    B = 2 p1 h / r - (p1 + p2)
///
/// It only runs while events are reported, so it must neither change the motion nor draw on the frame's Budget.
class ImpulseMeter {
public:
    ImpulseMeter(const FrameClock& clock, const Movers& movers, Links& links, Rows& rows, const Holds& holds,
                 Scratch<Event>& events)
        : clock_(clock), movers_(movers), links_(links), rows_(rows), holds_(holds), events_(events) {}

    /// For a new sub-step whose rows have been sorted: looks for the links that will close without an impact.
    void begin();

    /// A link with a row has just taken `impulse` (N s), and has reported it from `first_event` on.
    void note_impact(std::uint32_t link, double impulse, std::size_t first_event);

    /// Call while the rows hold p1.
    void note_first_impulses();

    /// Call while they hold p2, once their forces have been read.
    void report();

private:
    struct Blow {
        std::uint32_t link = 0;
        double time = 0;                   ///< s into the frame.
        std::optional<std::size_t> event;  ///< The latest that has the link's impulse.
        double impulse = 0;                ///< N s that no event has yet.
        double carried = 0;                ///< N s of p1, and of p2, that come of the force that it had before.
        double first_impulse = 0;
        double least = 0;  ///< N s; a landing that was foreseen but brought no more did not take place.
        Vec2 normal;
    };

    void look_for_landing(std::uint32_t index);
    Blow& blow_on(std::uint32_t link);
    [[nodiscard]] double passed_on(const Blow& blow, double second_impulse) const;

    const FrameClock& clock_;
    const Movers& movers_;
    Links& links_;
    Rows& rows_;
    const Holds& holds_;
    Scratch<Event>& events_;
    Scratch<Blow> blows_;
    Scratch<std::uint32_t> blow_of_;  ///< By link; counts only where the blow points back.
    double substep_ = 0;              ///< s
};

}  // namespace tautline::physics
