#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "server/physics/events.hpp"
#include "server/physics/geometry/size_sum.hpp"
#include "server/physics/island/ration.hpp"
#include "server/physics/scratch.hpp"
#include "server/physics/step/layout.hpp"
#include "server/physics/step/limits.hpp"

namespace tautline::physics {

constexpr std::uint32_t dormant_bit = 1U << 30U;

/// The most that drag (1/s) times a step may come to. A body with more is held, and takes sub-steps.
constexpr double max_drag_step = 0.1;

/// The place of an awake body (see Neighbours), and that of another near enough for it to touch within the frame.
/// With `dormant_bit`, `other` is a thing instead.
struct Pair {
    std::uint32_t place = 0;
    std::uint32_t other = 0;

    [[nodiscard]] bool is_dormant() const { return (other & dormant_bit) != 0; }
    [[nodiscard]] std::uint32_t thing() const { return other & ~dormant_bit; }
};

/// Where an awake body is being stepped.
struct Location {
    std::uint32_t island = 0;
    std::uint32_t mover = 0;
};

/// What one island is made of.
struct Members {
    std::uint32_t island = 0;
    std::span<const std::uint32_t> places;
    std::span<const std::uint32_t> paths;
    std::span<const Pair> pairs;  ///< Mostly in the order of `places`.
    std::span<const std::uint32_t> couplings;
    bool among_flyers = false;  ///< Its held bodies should be stepped with those in flight next time too.
    Ration ration{};
};

/// The state at the end of a frame, kept apart until every island is known to have stayed clear of the others.
struct Outcome {
    std::vector<Motion> motions;
    std::vector<std::uint8_t> remembered;
    std::vector<BodyMemory> memories;
    std::vector<StringMemory> string_memories;
    std::vector<CouplingOutcome> couplings;
};

/// A stretch of time, a tick or a part of one, as every island sees it.
struct Frame {
    const State& state;
    const Layout& layout;
    const Limits& limits;
    double start;                           ///< World time, s.
    double duration;                        ///< s
    const BoxGrid& awake;                   ///< Of the bodies' reaches at the start.
    std::span<const std::uint32_t> bodies;  ///< By place.
    std::span<const Location> locations;    ///< By place.
    std::span<const std::uint32_t> places;  ///< By body; kept only for strings and couplings.
    std::span<const Rig> rigs;              ///< By coupling.
    bool reports_events;
    bool traces_paths;  ///< Zones are being watched, which takes Waypoints.

    [[nodiscard]] bool wants_more(const Scratch<Event>& events) const {
        return reports_events && events.size() <= limits.events;
    }
};

/// How far an island has come. Times are in s from the start of the frame.
struct FrameClock {
    double now = 0;
    double substep = 0;  ///< The usual length; an impact may cut one short.
    double substep_start = 0;
    double substep_end = 0;
    std::uint16_t substep_number = 0;
};

/// A point on a body's path, and the acceleration with which it came there.
struct Waypoint {
    std::uint32_t body = 0;
    double time = 0;  ///< s into the frame.
    Vec2 position;
    Vec2 acceleration;
};

/// A Load on its way to `State::loads`.
struct NewLoad {
    std::uint32_t body : 29 = 0;
    std::uint32_t slot : 3 = 0;  ///< Past the last of the body's Loads if those were full.
    Load load;
};

/// What stepping islands turned up, besides their Outcome. Events and waypoints stop at one past their Limits.
struct Findings {
    struct Counts {
        std::size_t events = 0;
        std::size_t loads = 0;
        std::size_t waypoints = 0;
        std::size_t reaches = 0;
        std::size_t outsiders = 0;
    };

    Scratch<Event> events;
    Scratch<NewLoad> loads;
    Scratch<Waypoint> waypoints;       ///< Only if zones are being watched.
    Scratch<BoxGrid::Entry> reaches;   ///< Those that bodies took on after leaving their first, with their places.
    Scratch<std::uint32_t> outsiders;  ///< What such a reach overlaps outside the island, as in `Pair::other`.

    [[nodiscard]] Counts counts() const {
        return {events.size(), loads.size(), waypoints.size(), reaches.size(), outsiders.size()};
    }

    void go_back_to(const Counts& earlier) {
        events.resize(earlier.events);
        loads.resize(earlier.loads);
        waypoints.resize(earlier.waypoints);
        reaches.resize(earlier.reaches);
        outsiders.resize(earlier.outsiders);
    }
};

/// Where a body's centre may go in a frame is its *room*: the box of its path, and some way beyond, since a push may
/// turn it.
namespace room {
constexpr double held_skin = 0.05;   ///< Of the radius.
constexpr double flying_skin = 0.2;  ///< One in flight is turned further, and its links cost less, having no rows.
constexpr double turn = 0.1;         ///< Of the distance that it travels.
constexpr double most_radii = 2;     ///< For turning and falling.
}  // namespace room

/// For a body whose `path` lies within `box` for the rest of the frame, which lasts `duration` (s).
/// `WidePath::room_until` must agree with it.
inline Reach reach_of(const Box& box, const Parabola& path, double radius, double duration) {
    const double travel = size_sum(path.velocity) * duration;
    const double fall = size_sum(path.acceleration) * duration * duration;
    const double margin = room::held_skin * radius + std::min(room::turn * travel + fall, room::most_radii * radius);
    return Reach::of(widened(box, margin), radius);
}

}  // namespace tautline::physics
