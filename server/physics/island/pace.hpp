#pragma once

#include <algorithm>
#include <cmath>

#include "server/physics/state.hpp"

namespace tautline::physics {

/// How many times too long a sub-step was, by its worst string and its worst contact. Up to 1 is good.
struct Excess {
    double strings = 0;
    double contacts = 0;

    void operator+=(const Excess& other) {
        *this = {std::max(strings, other.strings), std::max(contacts, other.contacts)};
    }
};

}  // namespace tautline::physics

/// How many sub-steps an island takes: as many as its errors call for, within a budget of work that is counted and
/// never timed.
namespace tautline::physics::pace {

constexpr double max_substeps = 64;
constexpr double max_whirl_substeps = 1024;
constexpr double redo_excess = 1.35;  ///< Past this the frame is done again; short of it, the next takes more.
constexpr double headroom = 1.15;

struct Workload {
    std::size_t held = 0;
    std::size_t strings = 0;
    std::size_t rows = 0;
    double duration = 0;  ///< s, of the frame.
};

/// The share of its size by which a link may miss its place at the end of a sub-step.
constexpr double settled_error(std::size_t rows) { return std::min(2e-7 * static_cast<double>(rows), 1e-5); }

/// The worst of a sub-step's strings; see RowReport.
struct StringErrors {
    double new_stretch = 0;
    double turn = 0;
    double shake = 0;
};

inline double string_excess(const StringErrors& errors, std::size_t strings, double substep) {
    constexpr double max_new_stretch = 3e-4;
    constexpr double max_phase = 1.7;  // rad a sub-step of a rope's fastest sideways shake; it is unstable past 2.
    // rad a sub-step. A lone pendulum shows every error and costs nothing to get right; in a rope one link's turn
    // matters less.
    const double max_turn = std::clamp(0.01 * static_cast<double>(strings), 0.02, 0.2);
    return std::max({std::sqrt(errors.new_stretch / max_new_stretch), errors.turn / max_turn,
                     std::sqrt(2 * errors.shake) * substep / max_phase});
}

/// rad that count as a routed string's turn in a sub-step, however gently it swings. A pendulum that meets a peg then
/// needs few changes of pace. `shake` is as in RowReport.
inline double swing_turn(double shake, double substep) { return 0.7 * std::sqrt(shake) * substep; }

/// Of a radius: the farthest that the solver should move a body. More could carry it past another's centre.
constexpr double max_correction = 0.4;

/// The worst of a sub-step's contacts and walls; see RowReport.
struct ContactErrors {
    double new_overlap = 0;
    double turn = 0;
    double fall = 0;
    double correction = 0;
};

inline double contact_excess(const ContactErrors& errors, double substep) {
    constexpr double max_new_overlap = 1e-3;
    constexpr double max_turn = 0.2;   // rad a sub-step
    constexpr double max_fall = 0.05;  // Of a link's size, under its own weight, in a sub-step squared.
    return std::max({std::sqrt(errors.new_overlap / max_new_overlap), errors.turn / max_turn,
                     std::sqrt(errors.fall / max_fall) * substep, errors.correction / max_correction});
}

/// For discs that go round arcs by `turn` (rad a sub-step). Each is a pendulum, which shows every error if it is alone.
inline double arc_excess(double turn, std::size_t held) {
    return turn / std::clamp(0.01 * static_cast<double>(held), 0.02, 0.2);
}

/// The one with more sub-steps, and of equals the one that has been easy for the shorter time.
constexpr Pace finer(const Pace& a, const Pace& b) {
    return b.substeps > a.substeps || (b.substeps == a.substeps && b.easy_frames < a.easy_frames) ? b : a;
}

/// The most sub-steps that an island may take for the sake of its strings, and of its contacts.
struct Caps {
    double strings;
    double contacts;
    double whirl;  ///< See `for_whirl`.

    explicit Caps(const Workload& load) {
        // Most of the cost lies in the rows that act, of which a held body has two or so.
        const double links = static_cast<double>(1 + load.held + load.strings) + static_cast<double>(load.rows) / 4;
        const double share = std::min(load.duration * 60, 1.0);
        strings = std::ceil(std::clamp(std::floor(8'000 / links), 8.0, max_substeps) * share);
        contacts = std::ceil(std::clamp(std::floor(9'000 / links), 2.0, max_substeps / 2) * share);
        whirl = std::ceil(std::min(std::floor(8'000 / links), max_whirl_substeps) * share);
    }

    /// For an island at its cap, in which a string turns through `angle` (rad) in the frame. A sub-step cannot follow a
    /// turn of a radian, so a small island takes more of them, if that is enough.
    [[nodiscard]] double for_whirl(double angle) const {
        constexpr double good_turn = 0.5;  // rad a sub-step
        constexpr double max_turn = 0.8;
        return angle > max_turn * whirl ? strings : std::max(strings, std::min(std::ceil(angle / good_turn), whirl));
    }

    /// The sub-steps that would have done, where `substeps` left this excess.
    [[nodiscard]] double need(const Excess& excess, double substeps) const {
        return std::max(std::min(excess.strings * substeps, strings), std::min(excess.contacts * substeps, contacts));
    }

    [[nodiscard]] std::uint16_t substeps_for(const Excess& excess, double substeps) const {
        return static_cast<std::uint16_t>(std::max(std::ceil(need(excess, substeps * headroom)), 1.0));
    }
};

/// The pace for the next frame. Each change of pace shifts a pendulum's energy a little, so a cheap island waits
/// through many swings before it slackens; a dear one cannot afford to.
inline Pace next(const Pace& pace, const Workload& load, const Excess& excess) {
    if (pace.substeps == 1 && std::max(excess.strings, excess.contacts) <= 1) return {};  // A short cut for most.
    const Caps caps(load);
    const std::uint16_t wanted = caps.substeps_for(excess, pace.substeps);
    if (caps.need(excess, pace.substeps) > pace.substeps) return {wanted};
    if (wanted >= pace.substeps) return {pace.substeps};
    const Pace easy{pace.substeps, static_cast<std::uint16_t>(pace.easy_frames + 1),
                    std::max<float>(pace.easy_need, wanted)};
    const double cost = static_cast<double>(load.rows + 1) * pace.substeps;
    if (easy.easy_frames < std::clamp(2400 / cost, 4.0, 600.0)) return easy;
    return {static_cast<std::uint16_t>(std::max<float>(easy.easy_need, std::floor(pace.substeps / 2.0F)))};
}

}  // namespace tautline::physics::pace
