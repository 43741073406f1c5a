#include "server/physics/rope/tether_stepper.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "server/physics/geometry/size_sum.hpp"
#include "server/physics/island/energy_balance.hpp"
#include "server/physics/island/links/strings.hpp"
#include "server/physics/island/rest_speed.hpp"
#include "server/physics/island/stillness.hpp"
#include "server/physics/reel.hpp"
#include "server/physics/rope/clearance.hpp"

namespace tautline::physics {
namespace {

constexpr int max_rounds = 4;
constexpr double sliver = 0.01;     // Of a sub-step.
constexpr double least_pull = 0.1;  // Of a unit tension. A string that is nearly straight needs an island's care.
constexpr double last_miss = 1e-4;  // Of the shortest span: one of Newton's steps then leaves nothing that counts.

pace::Workload workload_of(const Frame& frame) { return {1, 1, 1, frame.duration}; }

}  // namespace

[[gnu::flatten]] std::optional<bool> TetherStepper::step(const Frame& frame, const Members& members, Outcome& outcome,
                                                         Findings& findings) {
    if (!take_in(frame, members)) return std::nullopt;
    const Findings::Counts before = findings.counts();
    bool holds = true;
    for (int done = 1; holds && done <= pace_.substeps; ++done) {
        const double time = done < pace_.substeps ? done * substep_ : frame.duration;
        // The tension jumps where the string catches or leaves, and a sub-step that straddled that would lose energy.
        const double change = time_of_change(time);
        if (change > now_ + sliver * substep_ && change < time - sliver * substep_)
            holds = advance(frame, change, findings);
        holds = holds && advance(frame, time, findings);
    }
    const std::optional<bool> may_sleep = holds ? store(frame, members, outcome) : std::nullopt;
    if (!may_sleep) {
        findings.go_back_to(before);
    } else if (frame.reports_events) {
        route_.report(frame, frame.state.strings.ids[frame.layout.couplings[members.couplings[0]].part],
                      findings.events);
    }
    return may_sleep;
}

/// False unless the island is such a body, whose string pulled at the end of the last frame and which nothing else
/// loaded.
bool TetherStepper::take_in(const Frame& frame, const Members& members) {
    if (members.couplings.size() != 1 || members.places.size() != 1 || !members.paths.empty() || members.among_flyers)
        return false;
    const State& state = frame.state;
    const Coupling& coupling = frame.layout.couplings[members.couplings[0]];
    body_ = frame.bodies[members.places[0]];
    const Traits& traits = frame.layout.traits[body_];
    if (coupling.kind != Coupling::Kind::route || state.remembered[body_] == 0 || traits.resisted) return false;
    const String& string = state.strings.parts[coupling.part];
    tension_ = state.string_memories[coupling.part].tension;
    if (tension_ == 0 || state.memories[body_].supports > 0 || growth_after(string, 0) != 0) return false;

    route_.load(frame, members.couplings[0]);
    pull_ = route_.total_pull();
    motion_ = state.motions[body_];
    weight_ = traits.acceleration;
    inverse_mass_ = traits.inverse_mass;
    length_ = std::max(route_.length(), string.length);
    pace_ = state.memories[body_].pace;
    if (pace_.substeps >= pace::Caps(workload_of(frame)).strings) return false;
    substep_ = frame.duration / pace_.substeps;
    now_ = top_acceleration_ = 0;
    errors_ = {};
    const double pressing = tension_ * inverse_mass_ * length_squared(pull_);
    return route_.length() >= string.length * (1 - rest::closed / 10) &&
           route_.length() <= string.length * (1 + Strings::law.slop) &&
           std::abs(dot(pull_, motion_.velocity)) < pressing * substep_ * rest::least_share;
}

void TetherStepper::follow(double time) {
    route_.follow(time, [this](std::uint32_t mover) { return mover == 0 ? Vec2{} : motion_.position; });
}

double TetherStepper::time_of_change(double end) {
    const double h = end - now_;
    const Vec2 way = (motion_.velocity + (weight_ + pull_ * (tension_ * inverse_mass_)) * (h / 2)) * h;
    const auto at_end = [&](std::uint32_t mover) { return mover == 0 ? Vec2{} : motion_.position + way; };
    return route_.time_of_change(end, at_end, size_sum(way), trial_);
}

/// One sub-step, as in SubstepSolver. Every test is written so that a NaN fails it.
bool TetherStepper::advance(const Frame& frame, double time, Findings& findings) {
    spend(100);
    const double h = time - std::exchange(now_, time);
    const Vec2 first_pull = pull_;
    double push = tension_ * inverse_mass_ * h / 2;  // m/s along `first_pull`.
    Vec2 mean = motion_.velocity + weight_ * (h / 2) + first_pull * push;
    motion_.position += mean * h;
    Route::Swing swing;
    for (int round = 1;; ++round) {
        follow(time);
        pull_ = route_.total_pull();
        const double effect = dot(first_pull, pull_);
        if (!(effect > least_pull * least_pull) || round > max_rounds) return false;
        const double over = (route_.length() - length_) / effect;
        motion_.position += first_pull * over;
        mean += first_pull * (over / h);
        push += over / h;
        swing = route_.swing([&](std::uint32_t mover) { return mover == 0 ? Vec2{} : mean; });
        if (std::abs(over) <= last_miss * swing.shortest) break;
    }
    const Vec2 unheld = mean + weight_ * (h / 2);
    const double second_push = -dot(pull_, unheld) / length_squared(pull_);
    const Vec2 velocity = unheld + pull_ * second_push;
    if (frame.traces_paths && findings.waypoints.size() <= frame.limits.waypoints)
        findings.waypoints.add({body_, time, motion_.position, (velocity - motion_.velocity) / h});
    motion_.velocity = velocity;
    tension_ = second_push * 2 / (h * inverse_mass_);
    const double pressing = std::max(push, second_push) * 2 / h;
    top_acceleration_ = std::max(top_acceleration_, size_sum(weight_) + pressing * size_sum(pull_));
    errors_.turn = std::max(errors_.turn, swing.rate * h);
    errors_.shake = std::max(errors_.shake, pressing / swing.shortest);
    return push > 0 && second_push > 0;
}

/// Empty if the island needed more sub-steps, gained energy that it must give back, or may have touched something.
std::optional<bool> TetherStepper::store(const Frame& frame, const Members& members, Outcome& outcome) {
    errors_.turn = std::max(errors_.turn, pace::swing_turn(errors_.shake, substep_));
    const Excess excess{.strings = pace::string_excess(errors_, 1, substep_)};
    follow(frame.duration);
    const Motion end{motion_.position, stillness::without_noise(motion_.velocity)};
    outcome.motions[body_] = end;
    EnergyBalance balance;
    balance.add(frame, body_, end, true);
    balance.close();
    const double deviation = top_acceleration_ * frame.duration * frame.duration / 8;
    const Box way = box_around(frame.state.motions[body_].position, end.position);
    if (excess.strings > pace::redo_excess || std::max(balance.gain, balance.debt) > balance.allowance ||
        route_.overflowed() || !kept_to_room(frame, members.places.front(), way, deviation) ||
        !pairs_kept_apart(frame, members, outcome, deviation))
        return std::nullopt;

    BodyMemory& memory = outcome.memories[body_];
    memory = {.pace = pace::next(pace_, workload_of(frame), excess)};
    stillness::count_still_time(frame, body_, end.velocity, false, frame.layout.traits[body_].pull, memory);
    balance.remember(frame, body_, memory);
    outcome.remembered[body_] = 1;
    CouplingOutcome& own = outcome.couplings[members.couplings[0]];
    own.memory = {tension_, 1};
    route_.store(frame.state, own);
    return memory.still_time >= stillness::sleep_delay;
}

}  // namespace tautline::physics
