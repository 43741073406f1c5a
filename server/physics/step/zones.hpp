#pragma once

#include <span>
#include <vector>

#include "server/physics/island/frame.hpp"

namespace tautline::physics {

bool is_inside(const Zone& zone, Vec2 point);

/// Finds each time that a body's centre crossed a zone's edge in a frame, even if it came out again at once.
class ZoneWatcher {
public:
    struct Paths {
        double start = 0;                       ///< World time, s.
        double duration = 0;                    ///< s
        std::span<const std::uint32_t> bodies;  ///< In rising order.
        std::span<const Waypoint*> waypoints;   ///< A body's all lie in one list, in time order. They get sorted.
        std::span<const Motion> ends;           ///< By body.
    };

    /// `state` is from before the frame. Draws on `Limits::zone_work` and `Limits::events`, and returns false if either
    /// ran out.
    bool report(const State& state, const Paths& paths, Limits& limits, Scratch<Event>& events);

private:
    bool report_body(const State& state, const Paths& paths, std::uint32_t body, std::span<const Waypoint*> waypoints,
                     Limits& limits, Scratch<Event>& events);

    RareScratch<Box> boxes_;       ///< By zone.
    Scratch<std::uint32_t> near_;  ///< The zones whose edges one body's path comes near.
};

}  // namespace tautline::physics
