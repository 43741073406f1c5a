#include "server/physics/rope/rope_stepper.hpp"

#include <algorithm>
#include <cassert>
#include <cstring>

#include "server/physics/island/energy_balance.hpp"
#include "server/physics/island/pace.hpp"
#include "server/physics/island/stillness.hpp"
#include "server/physics/prefetch.hpp"
#include "server/physics/rope/clearance.hpp"
#include "server/physics/rope/rope_transfer.hpp"

namespace tautline::physics {
namespace {

Vec2 lane_of(const RopeBundle::Vectors& vectors, std::size_t lane) { return {vectors.x[lane], vectors.y[lane]}; }

/// Calls `visit(knot's number, body)` for each free body of a path. Only its ends can be fixed.
template <class Visit>
void for_each_bead(const Layout& layout, const Path& path, Visit visit) {
    const std::span<const Tie> ties = layout.ties_of(path);
    const auto is_free = [&](std::uint32_t body) { return layout.traits[body].inverse_mass > 0; };
    const std::size_t last = is_free(ties.back().b) ? ties.size() : ties.size() - 1;
    for (std::size_t i = is_free(ties.front().a) ? 0 : 1; i <= last; ++i) visit(i, i == 0 ? ties[0].a : ties[i - 1].b);
}

/// A bundle goes through four short runs of each list at once, which the processor does not foresee. Most ropes' parts
/// lie in order, several to a cache line.
void fetch(const Frame& frame, const Path& path, const Outcome& outcome) {
    const std::span<const Tie> ties = frame.layout.ties_of(path);
    for (std::size_t i = 0; i < ties.size(); i += 2) {
        prefetch_part<1>(frame.state.motions[ties[i].b]);
        prefetch_part<1>(outcome.motions[ties[i].b]);
        prefetch_part<1>(outcome.memories[ties[i].b]);
        if (i % 4 != 0) continue;
        prefetch_part<1>(frame.layout.string_traits[ties[i].string]);
        prefetch_part<1>(frame.state.string_memories[ties[i].string]);
        prefetch_part<1>(outcome.string_memories[ties[i].string]);
    }
}

/// The anchored end is counted as held too, which makes no odds.
pace::Workload workload_of(const Path& path, double duration) { return {path.count, path.count, path.count, duration}; }

/// Returns whether the rope is ready to sleep. One bead that is not still keeps it awake for the whole delay, so those
/// after it need not count.
bool count_still_time(const Frame& frame, const Path& path, double top_pull, Outcome& outcome) {
    float least = stillness::sleep_delay;
    for_each_bead(frame.layout, path, [&](std::size_t, std::uint32_t body) {
        if (least == 0) return;
        BodyMemory& memory = outcome.memories[body];
        stillness::count_still_time(frame, body, outcome.motions[body].velocity, false, top_pull, memory);
        least = std::min(least, memory.still_time);
    });
    return least == stillness::sleep_delay;
}

}  // namespace

void RopeStepper::step(const Frame& frame, std::span<const Members> islands, Outcome& outcome) {
    attempts_.clear();
    ropes_.clear();
    waypoints_.clear();
    for (const Members& members : islands) {
        const std::size_t known = ropes_.size();
        attempts_.push_back({.first_waypoint = waypoints_.size()});
        if (take_in(frame, members, outcome)) {
            attempts_.back().last_waypoint = waypoints_.size();
        } else {
            attempts_.back().failed = true;
            ropes_.resize(known);
        }
    }
    const auto kind_of = [](const Rope& rope) { return std::pair(rope.path->count, rope.pace.substeps); };
    std::ranges::sort(ropes_, {}, [&](const Rope& rope) { return std::pair(kind_of(rope), rope.path->first); });
    for (std::size_t first = 0, last = 1; first < ropes_.size(); first = last++) {
        while (last < std::min(first + RopeBundle::width, ropes_.size()) &&
               kind_of(ropes_[last]) == kind_of(ropes_[first]))
            ++last;
        step_bundle(frame, std::span(ropes_).subspan(first, last - first), outcome);
    }
}

/// False unless the island is all ropes that pulled at the end of the last frame and that nothing else loaded.
bool RopeStepper::take_in(const Frame& frame, const Members& members, const Outcome& outcome) {
    const State& state = frame.state;
    if (members.among_flyers || !members.couplings.empty()) return false;
    std::size_t all_beads = 0;
    for (const std::uint32_t number : members.paths) {
        const Path& path = frame.layout.paths[number];
        if (!path.alone) return false;
        fetch(frame, path, outcome);
        Pace pace;
        bool fit = true;
        std::size_t beads = 0;
        for_each_bead(frame.layout, path, [&](std::size_t, std::uint32_t body) {
            const BodyMemory& memory = state.memories[body];
            fit = fit && state.remembered[body] != 0 && memory.supports == 0 && !frame.layout.traits[body].resisted;
            pace = pace::finer(pace, memory.pace);
            ++beads;
        });
        if (!fit) return false;
        if (pace.substeps > 1) {
            const double cap = pace::Caps(workload_of(path, frame.duration)).strings;
            pace.substeps = static_cast<std::uint16_t>(std::min<double>(pace.substeps, cap));
        }
        ropes_.push_back({&path, attempts_.size() - 1, waypoints_.size(), pace});
        if (frame.traces_paths) waypoints_.resize(waypoints_.size() + beads * pace.substeps);
        all_beads += beads;
    }
    return all_beads == members.places.size();
}

void RopeStepper::step_bundle(const Frame& frame, std::span<Rope> ropes, Outcome& outcome) {
    const std::size_t strings = ropes[0].path->count;
    const int substeps = ropes[0].pace.substeps;
    assert(ropes.size() <= RopeBundle::width && substeps > 0 && "a bundle has a lane for each rope, and takes a step");
    bundle_.knots.resize(strings + 1);
    bundle_.substep = frame.duration / substeps;
    bundle_.settled = pace::settled_error(strings);
    for (std::size_t lane = 0; lane < RopeBundle::width; ++lane)
        bundle_.ties[lane] = frame.layout.ties_of(*ropes[std::min(lane, ropes.size() - 1)].path).data();
    spend(300 * strings);
    load_bundle(frame, bundle_);
    start_bundle(bundle_);
    for (int done = 1; done <= substeps && bundle_.failed != (1U << RopeBundle::width) - 1; ++done) {
        spend(100 + 80 * strings);
        advance_bundle(bundle_);
        for (std::size_t lane = 0; lane < ropes.size() && frame.traces_paths; ++lane)
            note_waypoints(frame, ropes[lane], lane, done < substeps ? done * bundle_.substep : frame.duration);
    }
    unload_bundle(frame, bundle_, outcome);
    for (std::size_t lane = 0; lane < ropes.size(); ++lane) {
        bool& failed = attempts_[ropes[lane].attempt].failed;
        failed = failed || ((bundle_.failed >> lane) & 1U) != 0 || !store(frame, ropes[lane], lane, outcome);
    }
}

void RopeStepper::note_waypoints(const Frame& frame, Rope& rope, std::size_t lane, double time) {
    for_each_bead(frame.layout, *rope.path, [&](std::size_t i, std::uint32_t body) {
        const RopeBundle::Knot& knot = bundle_.knots[i];
        waypoints_[rope.next_waypoint++] = {body, time, lane_of(knot.position, lane), lane_of(knot.acceleration, lane)};
    });
}

/// False if the rope needed more sub-steps, or gained energy that it must give back.
[[gnu::flatten]] bool RopeStepper::store(const Frame& frame, const Rope& rope, std::size_t lane, Outcome& outcome) {
    const Path& path = *rope.path;
    const pace::StringErrors errors{bundle_.new_stretch[lane], bundle_.turn[lane], bundle_.shake[lane]};
    const Excess excess{.strings = pace::string_excess(errors, path.count, bundle_.substep)};
    if (excess.strings > pace::redo_excess) return false;

    const RopeBundle::Audit& audit = bundle_.audit;
    EnergyBalance balance{audit.gain[lane], audit.debt[lane], audit.allowance[lane], audit.mass[lane]};
    balance.close();
    if (!(std::max(balance.gain, balance.debt) <= balance.allowance)) return false;

    const BodyMemory shared{.pace = pace::next(rope.pace, workload_of(path, frame.duration), excess)};
    // In locals, which the stores below cannot be suspected of changing.
    BodyMemory* const memories = outcome.memories.data();
    std::uint8_t* const remembered = outcome.remembered.data();
    const RopeBundle::Knot* const knots = bundle_.knots.data();
    for_each_bead(frame.layout, path, [&](std::size_t i, std::uint32_t body) {
        std::memcpy(&memories[body], &shared, sizeof shared);  // An assignment goes field by field.
        memories[body].energy_debt = balance.debt_of(knots[i].mass[lane]);
        memories[body].peak_energy = static_cast<float>(knots[i].peak_energy[lane]);
        remembered[body] = 1;
    });
    Attempt& attempt = attempts_[rope.attempt];
    attempt.restless |= !count_still_time(frame, path, audit.top_pull[lane], outcome);
    attempt.deviation = std::max(attempt.deviation, audit.deviation[lane]);
    return true;
}

std::optional<bool> RopeStepper::finish(const Frame& frame, std::size_t index, const Members& members,
                                        const Outcome& outcome, Findings& findings) const {
    const Attempt& attempt = attempts_[index];
    if (attempt.failed || !pairs_kept_apart(frame, members, outcome, attempt.deviation)) return std::nullopt;
    for (std::size_t i = attempt.first_waypoint; i < attempt.last_waypoint; ++i) {
        if (findings.waypoints.size() <= frame.limits.waypoints) findings.waypoints.add(waypoints_[i]);
    }
    return !attempt.restless;
}

}  // namespace tautline::physics
