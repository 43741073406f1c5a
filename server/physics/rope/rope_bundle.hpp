#pragma once

#include <array>
#include <cstddef>

#include "server/physics/scratch.hpp"
#include "server/physics/step/string_paths.hpp"

namespace tautline::physics {

/// Ropes of as many strings, side by side, so that a kernel takes them all at once. No lane affects another.
struct RopeBundle {
    static constexpr std::size_t width = 4;
    using Numbers = std::array<double, width>;

    struct Vectors {
        Numbers x;
        Numbers y;
    };

    /// A body of each rope, and the string that leads to it. The first knot has no string.
    struct alignas(32) Knot {
        Vectors position;
        Vectors velocity;
        Vectors weight;  ///< Its acceleration from gravity and its own force.
        Numbers inverse_mass;
        Vectors offset;
        Numbers length;
        Numbers tension;  ///< N

        // For the audit.
        Vectors first_position;
        Vectors first_velocity;
        Numbers mass;  ///< 0 if it is fixed.
        Numbers radius;
        Numbers pull;
        Numbers peak_energy;  ///< As in BodyMemory; unloading brings it up to date.

        Vectors acceleration;      ///< In the latest sub-step.
        Numbers top_acceleration;  ///< m/s^2: at least the size of any acceleration that it has had in the frame.

        // The kernels' own.
        Vectors direction;  ///< Of the string, towards this knot.
        Vectors mean_velocity;
        Numbers inverse_length;
        Numbers longest;  ///< m: its length, and any stretch that it began the sub-step with.
        Numbers impulse;
        Numbers inverse_pivot;
        Numbers ratio;
        Numbers change;
        Numbers padding;  ///< At 1 kB each, a rope's knots would all want the same few places in the cache.
    };

    /// What each rope comes to over the whole frame. The first four are as in EnergyBalance.
    struct Audit {
        Numbers gain;
        Numbers debt;
        Numbers allowance;
        Numbers mass;
        Numbers top_pull;
        Numbers deviation;  ///< The greatest of its beads'; see clearance.hpp.
    };

    std::array<const Tie*, width> ties{};  ///< The first of each rope.
    RareScratch<Knot> knots;
    double substep = 0;  ///< s
    double settled = 0;  ///< The share of its length by which a string may miss it.
    Numbers least_pivot{};

    /// A bit for each rope that has done what only an island can follow: gone slack, snapped taut, or been pulled too
    /// hard or too straight. Its numbers then mean nothing.
    unsigned failed = 0;

    // The worst so far, as in RowReport.
    Numbers new_stretch{};
    Numbers turn{};
    Numbers shake{};

    Audit audit{};
};

/// Readies a bundle for its first sub-step.
void start_bundle(RopeBundle& bundle);

/// Takes a bundle through a sub-step of h seconds by RATTLE, as SubstepSolver would. Let string i lead to knot i, with
/// the direction e_i, the line l_i (m) and the greatest length L_i (m). Impulses x (N s) change that knot's velocity by
///
///     dv_i = w_i (x_(i+1) e_(i+1) - x_i e_i)
///
/// Every string pulls, so x is one pass of the Thomas algorithm (see ChainSolver), for the shortfalls (m/s)
///
///     s_i = (e_i.l_i - sqrt(L_i^2 - cross(e_i, l_i)^2)) / h     along the first directions, until the lengths hold
///     s_i = e_i.(v_i - v_(i-1))                                 then once along the last, for tensions of 2 x / h
///
/// The second stage's factorisation serves the first stage of the next sub-step.
void advance_bundle(RopeBundle& bundle);

}  // namespace tautline::physics
