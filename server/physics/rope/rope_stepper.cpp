#include "server/physics/rope/rope_stepper.hpp"

#include <algorithm>
#include <cassert>

#include "server/physics/island/energy_balance.hpp"
#include "server/physics/island/pace.hpp"
#include "server/physics/island/stillness.hpp"
#include "server/physics/rope/clearance.hpp"
#include "server/physics/solver/string_law.hpp"

namespace tautline::physics {
namespace {

Vec2 lane_of(const RopeBundle::Vectors& vectors, std::size_t lane) { return {vectors.x[lane], vectors.y[lane]}; }

void set_lane(RopeBundle::Vectors& vectors, std::size_t lane, Vec2 value) {
    vectors.x[lane] = value.x;
    vectors.y[lane] = value.y;
}

/// Calls `visit(knot's number, body)` for each free body of a path. Only its ends can be fixed.
template <class Visit>
void for_each_bead(const Layout& layout, const Path& path, Visit visit) {
    const std::span<const Tie> ties = layout.ties_of(path);
    const auto is_free = [&](std::uint32_t body) { return layout.traits[body].inverse_mass > 0; };
    const std::size_t last = is_free(ties.back().b) ? ties.size() : ties.size() - 1;
    for (std::size_t i = is_free(ties.front().a) ? 0 : 1; i <= last; ++i) visit(i, i == 0 ? ties[0].a : ties[i - 1].b);
}

/// The anchored end is counted as held too, which makes no odds.
pace::Workload workload_of(const Path& path, double duration) { return {path.count, path.count, path.count, duration}; }

/// Returns whether the rope is ready to sleep. One bead that is not still keeps it awake for the whole delay, so those
/// after it need not count.
bool count_still_time(const Frame& frame, const Path& path, float top_pull, Outcome& outcome) {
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
        if (take_in(frame, members)) {
            attempts_.back().last_waypoint = waypoints_.size();
        } else {
            attempts_.back().failed = true;
            ropes_.resize(known);
        }
    }
    if (!ropes_.empty() && deviations_.size() < frame.bodies.size()) deviations_.resize(frame.bodies.size());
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
bool RopeStepper::take_in(const Frame& frame, const Members& members) {
    const State& state = frame.state;
    if (members.among_flyers || !members.couplings.empty()) return false;
    std::size_t all_beads = 0;
    for (const std::uint32_t number : members.paths) {
        const Path& path = frame.layout.paths[number];
        bool fit = path.alone;
        Pace pace;
        std::size_t beads = 0;
        for_each_bead(frame.layout, path, [&](std::size_t, std::uint32_t body) {
            const BodyMemory& memory = state.memories[body];
            fit = fit && state.remembered[body] != 0 && memory.supports == 0 && !frame.layout.traits[body].resisted;
            pace = pace::finer(pace, memory.pace);
            ++beads;
        });
        if (!fit) return false;
        const double cap = pace::Caps(workload_of(path, frame.duration)).strings;
        pace.substeps = static_cast<std::uint16_t>(std::min<double>(pace.substeps, cap));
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
        load(frame, *ropes[std::min(lane, ropes.size() - 1)].path, lane);
    spend(300 * strings);
    start_bundle(bundle_);
    for (int done = 1; done <= substeps && bundle_.failed != (1U << RopeBundle::width) - 1; ++done) {
        spend(100 + 80 * strings);
        advance_bundle(bundle_);
        for (std::size_t lane = 0; lane < ropes.size() && frame.traces_paths; ++lane)
            note_waypoints(frame, ropes[lane], lane, done < substeps ? done * bundle_.substep : frame.duration);
    }
    for (std::size_t lane = 0; lane < ropes.size(); ++lane) {
        bool& failed = attempts_[ropes[lane].attempt].failed;
        failed = failed || ((bundle_.failed >> lane) & 1U) != 0 || !store(frame, ropes[lane], lane, outcome);
    }
}

void RopeStepper::load(const Frame& frame, const Path& path, std::size_t lane) {
    const State& state = frame.state;
    double mass = 0;
    RopeBundle::Knot* knot = bundle_.knots.data();
    const auto load_body = [&](std::uint32_t body) {
        const Traits& traits = frame.layout.traits[body];
        set_lane(knot->position, lane, state.motions[body].position);
        set_lane(knot->velocity, lane, state.motions[body].velocity);
        set_lane(knot->weight, lane, traits.acceleration);
        knot->inverse_mass[lane] = traits.inverse_mass;
        mass += traits.inverse_mass > 0 ? traits.mass : 0;
    };
    load_body(frame.layout.ties[path.first].a);
    knot->tension[lane] = 0;
    for (const Tie& tie : frame.layout.ties_of(path)) {
        ++knot;
        load_body(tie.b);
        set_lane(knot->offset, lane, tie.offset);
        knot->length[lane] = state.strings.parts[tie.string].length;
        knot->tension[lane] = state.string_memories[tie.string].tension;
    }
    bundle_.least_pivot[lane] = 1 / stiffness_for(mass);
}

void RopeStepper::note_waypoints(const Frame& frame, Rope& rope, std::size_t lane, double time) {
    for_each_bead(frame.layout, *rope.path, [&](std::size_t i, std::uint32_t body) {
        const RopeBundle::Knot& knot = bundle_.knots[i];
        waypoints_[rope.next_waypoint++] = {body, time, lane_of(knot.position, lane), lane_of(knot.acceleration, lane)};
    });
}

/// False if the rope needed more sub-steps, gained energy that it must give back, or left its room.
[[gnu::flatten]] bool RopeStepper::store(const Frame& frame, const Rope& rope, std::size_t lane, Outcome& outcome) {
    const Layout& layout = frame.layout;
    const Path& path = *rope.path;
    const pace::StringErrors errors{bundle_.new_stretch[lane], bundle_.turn[lane], bundle_.shake[lane]};
    const Excess excess{.strings = pace::string_excess(errors, path.count, bundle_.substep)};
    if (excess.strings > pace::redo_excess) return false;

    const Pace pace = pace::next(rope.pace, workload_of(path, frame.duration), excess);
    const double deviation_per_acceleration = frame.duration * frame.duration / 8;
    EnergyBalance balance;
    float top_pull = 0;
    bool in_room = true;
    for_each_bead(layout, path, [&](std::size_t i, std::uint32_t body) {
        const RopeBundle::Knot& knot = bundle_.knots[i];
        const Motion end{lane_of(knot.position, lane), stillness::without_noise(lane_of(knot.velocity, lane))};
        const auto peak = static_cast<float>(balance.add(frame, body, end, true));
        top_pull = std::max(top_pull, layout.traits[body].pull);
        const std::uint32_t place = frame.places[body];
        const auto deviation = static_cast<float>(knot.top_acceleration[lane] * deviation_per_acceleration);
        in_room &= kept_to_room(frame, place, box_around(frame.state.motions[body].position, end.position), deviation);
        deviations_[place] = deviation;
        outcome.motions[body] = end;
        outcome.memories[body] = {.pace = pace, .peak_energy = peak};
    });
    balance.close();
    if (!in_room || std::max(balance.gain, balance.debt) > balance.allowance) return false;

    for_each_bead(layout, path, [&](std::size_t, std::uint32_t body) {
        outcome.memories[body].energy_debt = balance.debt_of(layout.traits[body].mass);
        outcome.remembered[body] = 1;
    });
    attempts_[rope.attempt].restless |= !count_still_time(frame, path, top_pull, outcome);
    const RopeBundle::Knot* knot = bundle_.knots.data();
    for (const Tie& tie : layout.ties_of(path)) outcome.string_memories[tie.string] = {(++knot)->tension[lane], 1};
    return true;
}

std::optional<RopeStepper::Result> RopeStepper::result(const Frame& frame, std::size_t index, const Members& members,
                                                       const Outcome& outcome) const {
    const Attempt& attempt = attempts_[index];
    if (attempt.failed) return std::nullopt;
    if (!pairs_kept_apart(frame, members, outcome, [&](std::uint32_t place) { return deviations_[place]; }))
        return std::nullopt;
    return Result{
        !attempt.restless,
        std::span(waypoints_).subspan(attempt.first_waypoint, attempt.last_waypoint - attempt.first_waypoint)};
}

}  // namespace tautline::physics
