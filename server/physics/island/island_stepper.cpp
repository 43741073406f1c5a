#include "server/physics/island/island_stepper.hpp"

#include <cassert>

#include "server/physics/budget.hpp"
#include "server/physics/island/conservation.hpp"
#include "server/physics/island/island_outcome.hpp"

namespace tautline::physics {
namespace {

constexpr int max_redos = 3;
constexpr double solver_budget = 6e7;  // See Solver; for each second of world time.

constexpr double excess_of_a_gain = 1.5;

// Of what errors have left in springs, which would come out as speed. It fades, since some may stay there for good.
constexpr double still_owed = 0.9;

}  // namespace

IslandStepper::Result IslandStepper::step(const Frame& frame, const Members& members, Outcome& outcome,
                                          Workers* workers) {
    EnergyBalance balance;
    ration_ = members.ration;
    const Findings::Counts before = findings_.counts();
    for (redos_ = 0;; ++redos_) {
        findings_.go_back_to(before);
        start(frame, members, workers);
        if (!run_substeps()) continue;
        balance = holds_.held_count() > 0 ? energy_balance_of(movers_, couplings_.energy_balance()) : EnergyBalance{};
        if (!(balance.share_of_allowance() > 1)) break;
        excess_ += workload().strings > 0 ? Excess{.strings = excess_of_a_gain} : Excess{.contacts = excess_of_a_gain};
        if (!raise_pace()) break;
    }
    if (holds_.held_count() > 0 && !anchored_ && !needs_.resisted) restore_momentum(movers_, balance);
    const double unpaid = remove_gain(movers_, balance, anchored_);
    const double sprung = couplings_.springs.energies().second;
    bool shifted = false;
    if (has_old_errors()) {
        shifted = positions_.run(ration_);
        couplings_.routes.follow_correction(findings_.events);
    }
    if (sprung > 0)
        balance.debt += still_owed * (unpaid + std::max(couplings_.springs.energies().second - sprung, 0.0));
    assert(holds_.is_consistent() && "the rows are those of the held movers");

    const auto append = [](auto& to, const auto& from) { to.insert(to.end(), from.begin(), from.end()); };
    append(findings_.reaches, search_.reaches());
    append(findings_.outsiders, search_.outsiders());
    const Pace next_pace = pace::next(pace_, workload(), excess_);
    const bool is_still = store_outcome(
        {movers_, links_, rows_, holds_, balance, next_pace, shifted, members.among_flyers}, outcome, findings_.loads);
    couplings_.for_each([&](auto& kind) { kind.store(outcome); });
    const bool may_sleep = is_still && !couplings_.is_running() && !couplings_.springs.is_creeping();
    // A sleeper is not measured again, and the step has already found any tensions that mechanics settles.
    if (may_sleep && tensions_.may_be_redundant()) store_tensions(outcome);
    return {may_sleep, impacts_.ran_out() || couplings_.routes.overflowed()};
}

void IslandStepper::measure_tensions(const Frame& frame, const Members& members, Outcome& outcome) {
    clock_ = {};
    loader_.load(frame, members, nullptr);
    couplings_.load(members.couplings);
    store_tensions(outcome);
}

void IslandStepper::store_tensions(Outcome& outcome) {
    tensions_.measure();
    links_.strings().store(rows_.strings(), outcome);
    couplings_.for_each([&](auto& kind) { kind.store(outcome); });
}

void IslandStepper::start(const Frame& frame, const Members& members, Workers* workers) {
    clock_ = {};
    excess_ = {};
    past_slop_ = anchored_ = false;
    needs_ = loader_.load(frame, members, workers);
    search_.reset(members.island, ration_);
    couplings_.load(members.couplings);
    assert(holds_.is_consistent() && "the rows are those of the held movers");

    if (redos_ == 0) pace_ = needs_.pace;
    const pace::Caps caps(workload());
    const double wanted = std::max<double>(pace_.substeps, std::ceil(needs_.drag * frame.duration / max_drag_step));
    double allowed = std::min(wanted, workload().strings > 0 ? caps.strings : caps.contacts);
    if (workload().strings > 0 && allowed == caps.strings) allowed = caps.for_whirl(fastest_whirl() * frame.duration);
    pace_.substeps = static_cast<std::uint16_t>(
        std::min(allowed, ration_.substeps(movers_.size(), links_.size(), workload().strings)));
    assert(pace_.substeps >= 1 && pace_.substeps <= pace::max_whirl_substeps && "the sub-steps are within their cap");
    clock_.substep = frame.duration / pace_.substeps;
    for (std::uint32_t i = 1; i < movers_.size() && needs_.resisted; ++i) {
        if (movers_[i].resisted && !movers_[i].held()) search_.make_room(i, holds_.steer(i, movers_[i]));
    }
    impacts_.start(loader_.first_impacts(), ration_);
}

/// rad/s at which the fastest of the rods and taut strings turns, at the start of the frame.
double IslandStepper::fastest_whirl() const {
    double fastest = std::max(couplings_.rods.fastest_whirl(), couplings_.routes.fastest_whirl());
    for (const Link& link : links_.all().first(rows_.string_count)) {
        const Parabola line = links_.settled_line_of(link);
        const double squared = length_squared(line.position);
        const double nearly_taut = 0.99 * links_.shape(link).span;
        if (squared >= nearly_taut * nearly_taut)
            fastest = std::max(fastest, std::abs(cross(line.position, line.velocity)) / squared);
    }
    return fastest;
}

/// False if the frame must be done again at the pace that is now set.
bool IslandStepper::run_substeps() {
    const Frame& frame = movers_.frame();
    const bool at_cap = pace_.substeps >= pace::Caps(workload()).contacts || !may_redo();
    const double budget_rate = std::min(solver_budget / (redos_ + 1), ration_.solver_work() / frame.duration);
    double budget = budget_rate * frame.duration / 2;
    for (int boundary = 1; clock_.now < frame.duration;) {
        // After a cut, the sub-step that follows runs to the next boundary that is not just ahead.
        while (boundary < pace_.substeps && (boundary - 0.1) * clock_.substep < clock_.now) ++boundary;
        const double start = clock_.substep_start = clock_.now;
        clock_.substep_end = boundary < pace_.substeps ? boundary * clock_.substep : frame.duration;
        ++clock_.substep_number;
        spend(150);
        substeps_.begin(at_cap, needs_.braked);
        impulses_.begin();
        impacts_.predict_due();
        const ImpactSolver::Result struck = impacts_.run();
        assert(clock_.now > start && clock_.now <= frame.duration && "a sub-step moves on, within its frame");
        budget += budget_rate * (clock_.now - start) / 2;
        const SubstepSolver::Result solved = substeps_.finish(struck.struck_midway, budget);
        impulses_.report();
        links_.strings().report_forces(rows_.strings(), frame.start + clock_.now, findings_.events);
        couplings_.routes.report(findings_.events);
        excess_ += solved.excess;
        past_slop_ = past_slop_ || solved.past_slop;
        anchored_ = anchored_ || struck.anchored || solved.anchored;
        if (raise_pace()) return false;
    }
    clock_.substep_start = frame.duration;
    // With none held and no zones to cross, nothing reads the movers before they are stored.
    const std::size_t held = holds_.held_count();
    if (held + 1 < movers_.size() && (held > 0 || has_old_errors() || frame.traces_paths))
        movers_.for_each([&](Mover& mover) { movers_.advance(mover, frame.duration); });
    return true;
}

bool IslandStepper::may_redo() const { return redos_ < max_redos && !ration_.is_rough(); }

bool IslandStepper::raise_pace() {
    if (!may_redo() || std::max(excess_.strings, excess_.contacts) <= pace::redo_excess) return false;
    const pace::Caps caps(workload());
    if (caps.need(excess_, pace_.substeps) <= pace::redo_excess * pace_.substeps) return false;
    pace_ = {caps.substeps_for(excess_, pace_.substeps)};
    return true;
}

}  // namespace tautline::physics
