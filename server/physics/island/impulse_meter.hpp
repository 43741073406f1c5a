#pragma once

#include <cstddef>
#include <cstdint>

#include "server/physics/island/blow.hpp"
#include "server/physics/island/holds.hpp"
#include "server/physics/scratch.hpp"

namespace tautline::physics {

/// Completes the events of a sub-step with the part of each Blow that the solver gave. That is all of it for a link
/// that closes too slowly to bounce, and most of it where a light body is struck against its support.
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
    struct LinkBlow : Blow {
        std::uint32_t link = 0;
        Vec2 normal;
    };

    void look_for_landing(std::uint32_t index);
    LinkBlow& blow_on(std::uint32_t link);

    const FrameClock& clock_;
    const Movers& movers_;
    Links& links_;
    Rows& rows_;
    const Holds& holds_;
    Scratch<Event>& events_;
    RareScratch<LinkBlow> blows_;
    RareScratch<std::uint32_t> blow_of_;  ///< By link; counts only where the blow points back.
};

}  // namespace tautline::physics
