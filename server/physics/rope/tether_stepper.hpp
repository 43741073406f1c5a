#pragma once

#include <optional>

#include "server/physics/coupling/route.hpp"
#include "server/physics/island/pace.hpp"

namespace tautline::physics {

/// Steps an island that is one body on one routed string, such as a pendulum among pegs, in the hope that the string
/// stays taut and the body touches nothing. RATTLE then has one unknown. An island where that proves wrong is left to
/// IslandStepper. Each thread has its own.
class TetherStepper {
public:
    /// Returns whether the island may sleep. If it returns nothing, the island has yet to be stepped, and the findings
    /// are as they were.
    std::optional<bool> step(const Frame& frame, const Members& members, Outcome& outcome, Findings& findings);

private:
    bool take_in(const Frame& frame, const Members& members);
    [[nodiscard]] double time_of_change(double end);
    bool advance(const Frame& frame, double time, Findings& findings);
    std::optional<bool> store(const Frame& frame, const Members& members, Outcome& outcome);
    void follow(double time);

    Route route_;
    Route trial_;
    std::uint32_t body_ = 0;
    Motion motion_;
    Vec2 weight_;  ///< m/s^2
    Vec2 pull_;    ///< Of a unit tension.
    Pace pace_;
    double now_ = 0;      ///< s into the frame.
    double substep_ = 0;  ///< s
    double length_ = 0;   ///< m, with any stretch that it began the frame with.
    double inverse_mass_ = 0;
    double tension_ = 0;           ///< N
    double top_acceleration_ = 0;  ///< m/s^2
    pace::StringErrors errors_;
};

}  // namespace tautline::physics
