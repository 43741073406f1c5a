#pragma once

#include <algorithm>
#include <cmath>

#include "server/physics/island/bound_links.hpp"

/// How many sub-steps an island takes: as many as its errors call for, within a budget of work that is counted and
/// never timed.
namespace tautline::physics::pace {

constexpr double max_substeps = 64;
constexpr double redo_excess = 1.35;  ///< Past this the frame is done again; short of it, the next takes more.
constexpr double headroom = 1.15;

/// The most sub-steps that an island may take for the sake of its strings, and of its contacts.
struct Caps {
    double strings;
    double contacts;

    explicit Caps(const Island& island) {
        // Most of the cost lies in the rows that act, of which a held body has two or so.
        const double links = static_cast<double>(1 + island.held_count + island.rows.string_count) +
                             static_cast<double>(island.rows.count) / 4;
        const double share = std::min(island.frame().duration * 60, 1.0);
        strings = std::ceil(std::clamp(std::floor(8'000 / links), 8.0, max_substeps) * share);
        contacts = std::ceil(std::clamp(std::floor(9'000 / links), 2.0, max_substeps / 2) * share);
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
inline Pace next(const Pace& pace, const Island& island, const Excess& excess) {
    const Caps caps(island);
    const std::uint16_t wanted = caps.substeps_for(excess, pace.substeps);
    if (caps.need(excess, pace.substeps) > pace.substeps) return {wanted};
    if (wanted >= pace.substeps) return {pace.substeps};
    const Pace easy{pace.substeps, static_cast<std::uint16_t>(pace.easy_frames + 1),
                    std::max<float>(pace.easy_need, wanted)};
    const double cost = static_cast<double>(island.rows.count + 1) * pace.substeps;
    if (easy.easy_frames < std::clamp(2400 / cost, 4.0, 600.0)) return easy;
    return {static_cast<std::uint16_t>(std::max<float>(easy.easy_need, std::floor(pace.substeps / 2.0F)))};
}

}  // namespace tautline::physics::pace
