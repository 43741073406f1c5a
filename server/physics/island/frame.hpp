#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "server/physics/events.hpp"
#include "server/physics/scratch.hpp"
#include "server/physics/step/layout.hpp"

namespace tautline::physics {

/// Set in a Pair's `thing` unless that is a free body too.
constexpr std::uint32_t dormant_bit = 1U << 30U;

/// The most that drag (1/s) times a step may come to. A body with more is held, and takes sub-steps.
constexpr double max_drag_step = 0.1;

/// A free body, and a thing near enough for it to touch within the frame.
struct Pair {
    std::uint32_t body = 0;
    std::uint32_t thing = 0;
};

/// Where an awake body is being stepped.
struct Seat {
    std::uint32_t island = 0;
    std::uint32_t mover = 0;
};

/// What one island is made of: indices of bodies and of ties, and its pairs.
struct Members {
    std::uint32_t island = 0;
    std::span<const std::uint32_t> bodies;
    std::span<const std::uint32_t> ties;
    std::span<const Pair> pairs;
    bool mingles = false;  ///< Its held bodies should be stepped with those in flight next time too.
};

/// The state at the end of a frame, kept apart until every island is known to have stayed clear of the others.
struct Outcome {
    std::vector<Motion> motions;
    std::vector<std::uint8_t> remembered;
    std::vector<BodyMemory> memories;
    std::vector<StringMemory> string_memories;
};

/// A stretch of time, a tick or a part of one, as every island sees it.
struct Frame {
    const State& state;
    const Layout& layout;
    double start;                 ///< World time, s.
    double duration;              ///< s
    const BoxGrid& awake;         ///< Of the bodies' reaches at the start.
    std::span<const Seat> seats;  ///< By body.
    bool reports_events;
};

/// A point on a body's path, and the acceleration with which it came there.
struct Waypoint {
    std::uint32_t body = 0;
    double time = 0;  ///< s into the frame.
    Vec2 position;
    Vec2 acceleration;
};

/// What stepping an island turned up, besides its Outcome.
struct Findings {
    Scratch<Event> events;
    Scratch<Waypoint> waypoints;        ///< Only if zones are being watched.
    Scratch<BoxGrid::Entry> reaches;    ///< Those that bodies took on after leaving their first.
    Scratch<std::uint32_t> trespasses;  ///< Bodies outside the island that such a reach overlaps.
};

/// Where a body's centre may go in `duration`: within `box`, which holds its path, and some way beyond, since a push
/// may turn it. Widened by its radius, this is its *reach*.
inline Box room_of(const Box& box, const Parabola& path, double radius, double duration) {
    constexpr double skin = 0.05;  // Of the radius.
    constexpr double turn = 0.1;   // Of the distance that it travels.
    const double travel = (std::abs(path.velocity.x) + std::abs(path.velocity.y)) * duration;
    const double fall = (std::abs(path.acceleration.x) + std::abs(path.acceleration.y)) * duration * duration;
    return widened(box, skin * radius + std::min(turn * travel + fall, 2 * radius));
}

}  // namespace tautline::physics
