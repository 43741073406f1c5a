#pragma once

#include <cstdint>

#include "server/physics/island/holds.hpp"

namespace tautline::physics {

/// Moves the support of a disc that slides along a track (see WallShapes) from each wall to the next, at the instant
/// that it passes.
///
/// A held disc's path allows for its links' last forces all through a sub-step. On a track of short walls it passes
/// many joints in that time, and a force left on the first wall would push it along the others. So a wall *lets go*
/// when the disc strikes another or runs off it, and the wall that it comes to rest on *takes up* what presses on it.
/// Each joint is then an ordinary impact, and the solver finds next to nothing to correct.
class Handover {
public:
    Handover(const FrameClock& clock, Movers& movers, const Links& links, Rows& rows, Holds& holds)
        : clock_(clock), movers_(movers), links_(links), rows_(rows), holds_(holds) {}

    /// For a new sub-step: adds to `Section::due` the bound walls that discs slide along. Those that carry no force are
    /// unbound, so that the disc meets them as impacts.
    void start_substep();

    /// Whether a disc that meets this link is sliding onto a wall of a track.
    [[nodiscard]] bool applies(const Link& link, Vec2 normal) const {
        return is_track(link) && is_sliding(link, normal) && !is_loaded(link);
    }

    /// Whether what is about to befall this link needs no cut. One would leave a joint to the solver, which has no
    /// restitution. A force on an arc turns with the disc, so it does best to start with a sub-step.
    [[nodiscard]] bool is_enough(const Link& link) const {
        return is_track(link) && WallShapes::is_straight(link.source) && is_passing(link);
    }

    /// s until the disc runs off a bound link's wall.
    [[nodiscard]] double time_to_run_off(const Link& link) const {
        return is_track(link) ? time_on_track(link) : never;
    }

    /// The share of a sub-step, at most 1, for which the disc stays by this wall. A longer bounce is a real one.
    [[nodiscard]] double stay(const Link& link, Vec2 normal) const;

    /// Takes the force off each wall that bears the link's disc in about this direction, and unbinds the link. The disc
    /// must then be steered, as after the next.
    void let_go(const Link& link, Vec2 normal);

    /// Settles the disc on the wall of a bound link, and gives that the force which keeps it there.
    void take_up(const Link& link, Vec2 normal);

private:
    [[nodiscard]] bool is_track(const Link& link) const {
        return link.kind == LinkKind::wall && links_.walls().course(link).is_track;
    }
    [[nodiscard]] bool is_loaded(const Link& link) const {
        return link.has_row() && row_of(link, rows_)[&RowBlock::force] > 0;
    }
    [[nodiscard]] bool is_passing(const Link& link) const;
    [[nodiscard]] bool is_sliding(const Link& link, Vec2 normal) const;
    [[nodiscard]] double time_on_track(const Link& link) const;
    void set_force(const Link& link, double force, double side_force);

    const FrameClock& clock_;
    Movers& movers_;
    const Links& links_;
    Rows& rows_;
    Holds& holds_;
};

}  // namespace tautline::physics
