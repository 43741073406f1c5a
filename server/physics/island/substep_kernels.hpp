#pragma once

#include <algorithm>

#include "server/physics/solver/rows.hpp"

/// The passes that SubstepSolver makes over its rows, in the order of a sub-step.
namespace tautline::physics {

struct SubstepSettings {
    double usual_length = 0;  ///< s
    double length = 0;        ///< s; shorter if an impact cut it.
    double rounding = 0;      ///< m: the noise in a position.
    bool heap = false;
};

/// The worst that a pass saw. Each pass fills in its own part.
struct RowReport {
    double fall = 0;       ///< 1/s^2: weight over size, of a contact that carries force.
    double depth = 0;      ///< The share of its size by which a link was off at the start, or a coupling at the end.
    double off = 0;        ///< The share of its size by which a row misses its place.
    double new_error = 0;  ///< The share of its size that a link sank or stretched by in this sub-step.
    double turn = 0;       ///< rad, of a link that carries force.
    double shake = 0;      ///< 1/s^2: a string's tension times its ends' inverse masses, over its length.
    bool past_slop = false;
    bool newly_loaded = false;
    bool anchored = false;

    void operator+=(const RowReport& other) {
        fall = std::max(fall, other.fall);
        depth = std::max(depth, other.depth);
        off = std::max(off, other.off);
        new_error = std::max(new_error, other.new_error);
        turn = std::max(turn, other.turn);
        shake = std::max(shake, other.shake);
        past_slop = past_slop || other.past_slop;
        newly_loaded = newly_loaded || other.newly_loaded;
        anchored = anchored || other.anchored;
    }
};

/// A link is bound if it carries force and is not leaving, or if it would arrive slower than its rest speed.
/// Adds the bound links' forces to `Rows::sums`, and lists in `Section::due` those that may have an impact.
RowReport sort_rows(Section& section, Rows& rows, const SubstepSettings& settings);

/// Sets each row's target to the mean velocity at which its gap would just hold at the end of the sub-step.
/// The first round starts the impulses from the forces that the paths already allow for.
RowReport aim_rows(Section& section, Rows& rows, const SubstepSettings& settings, bool first_round);

/// Turns the rows to their normals at the end of the sub-step, where those that are closed must stop closing.
/// Their impulses are kept as a first guess, and added to `Rows::sums`.
RowReport turn_rows(Section& section, Rows& rows);

/// What a sub-step's impulses say about the forces to come.
enum class Reading : std::uint8_t {
    steady,
    shocked,      ///< Part of them was a blow that will not come again, so a force may only grow gradually.
    unconverged,  ///< Blow or not, the next solve needs all the head start that it can get.
};

/// What a shocked reading allows: the force before, the load that presses the link shut, and the force that was read.
namespace sudden {
constexpr double growth = 1.5;
constexpr double weights = 2;
constexpr double foothold = 1e-3;  ///< So that the link counts as loaded.
}  // namespace sudden

/// The share of a rise in force that is believed. What is left of the last solve's error looks like a great force when
/// it is stopped in a short time.
constexpr double trust_in(const SubstepSettings& settings, Reading reading) {
    constexpr double sliver = 0.02;  // Of a sub-step.
    constexpr double whole = 0.99;
    const double share = settings.length / settings.usual_length;
    return share < (reading == Reading::unconverged ? whole : sliver) ? share : 1;
}

/// Turns the impulses into forces, and counts the loaded contacts in `Rows::supports`.
RowReport read_forces(Section& section, Rows& rows, const SubstepSettings& settings, Reading reading);

}  // namespace tautline::physics
