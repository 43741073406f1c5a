#pragma once

#include <algorithm>
#include <cstdint>

#include "server/physics/island/frame.hpp"

namespace tautline::physics {

/// Whether the straight way from one line to another keeps them longer than `distance`.
inline bool keeps_apart(Vec2 before, Vec2 after, double distance) {
    return std::min({length_squared(before), dot(before, after), length_squared(after)}) > distance * distance;
}

// The next two are for bodies that were stepped in the hope that they would touch nothing. The path of each left the
// straight way to its end by no more than its *deviation* (m).

/// A body that did can have met only what it was paired with.
inline bool kept_to_room(const Frame& frame, std::uint32_t place, const Box& way, double deviation) {
    return place >= frame.awake.items().size() || encloses(frame.awake.rooms()[place].exact(), widened(way, deviation));
}

/// `deviation` is the greatest of the members'.
inline bool pairs_kept_apart(const Frame& frame, const Members& members, const Outcome& outcome, double deviation) {
    const auto start = [&](std::uint32_t body) { return frame.state.motions[body].position; };
    const auto end = [&](std::uint32_t body) { return outcome.motions[body].position; };
    for (const Pair& pair : members.pairs) {
        const std::uint32_t body = frame.bodies[pair.place];
        const double reach = frame.layout.traits[body].radius + deviation;
        bool clear = false;
        if (!pair.is_dormant()) {
            const std::uint32_t other = frame.bodies[pair.other];
            clear = keeps_apart(start(body) - start(other), end(body) - end(other),
                                reach + frame.layout.traits[other].radius + deviation);
        } else if ((pair.thing() & wall_bit) == 0) {
            clear = keeps_apart(start(body) - start(pair.thing()), end(body) - start(pair.thing()),
                                reach + frame.layout.traits[pair.thing()].radius);
        } else {
            clear = frame.layout.walls.stays_clear(pair.thing(), {start(body), end(body) - start(body)}, reach, 1);
        }
        if (!clear) return false;
    }
    return true;
}

}  // namespace tautline::physics
