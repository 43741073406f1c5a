#pragma once

#include <cstdint>
#include <span>

#include "server/physics/island/frame.hpp"
#include "server/physics/island/pace.hpp"

namespace tautline::physics {

/// Steps a frame in which only one body is awake, and that hangs from a fixed one by a rod or a taut string, clear of
/// everything. There is then nothing to search for or to sort into islands, which would take five times as long as the
/// swing. Any other frame is left to the islands, as is one in which the body would slacken its string, sleep or be
/// lost.
///
/// With the direction e from the pivot, the length L (m) and the body's own acceleration a, RATTLE has a closed form
/// for a sub-step of h seconds:
///
///     s  = h cross(e, v + a h / 2)                   the way that it goes across the tie
///     d  = -s^2 / (L + sqrt(L^2 - s^2))              and along it, which keeps the length
///     v' = (s perp(e) + d e) / h + a h / 2, less its part along the new direction
class PendulumStepper {
public:
    /// Works a frame out, with waypoints if it `traces` the path. False if it must be left to the islands.
    bool swing(const State& state, const Layout& layout, double start, double duration, bool traces);

    // These three are for after a `swing` that succeeded.
    [[nodiscard]] const Motion& motion() const { return motion_; }
    [[nodiscard]] std::span<const Waypoint> waypoints() const { return waypoints_; }
    void commit(State& state, const Layout& layout, double duration) const;

private:
    bool take_in(const Frame& frame);
    bool advance(const Frame& frame);
    [[nodiscard]] bool stayed_clear(const Frame& frame) const;
    bool remember(const Frame& frame);

    std::uint32_t body_ = 0;
    std::uint32_t tie_ = 0;  ///< The rod's index, or the string's.
    bool is_rod_ = false;
    Vec2 line_;          ///< m from the pivot to the body.
    double length_ = 0;  ///< m, with any stretch that it began the frame with.
    Motion motion_;
    Pace pace_;
    double pressing_ = 0;  ///< m/s^2 with which the tie pulls the body.
    pace::StringErrors errors_;
    BodyMemory memory_;
    RareScratch<Waypoint> waypoints_;
};

}  // namespace tautline::physics
