#include "server/physics/island/island_stepper.hpp"

#include "server/physics/island/pace.hpp"

namespace tautline::physics {
namespace {

constexpr int max_redos = 3;
constexpr double direct_budget = 6e7;  // Block products for each second of world time.
constexpr double max_drag_step = 0.1;  // Drag times the sub-step.

constexpr float sleep_delay = 0.5;  // s
// Shares of sqrt(weight x radius) below which a body counts as still. One lodged in a heap has nowhere to go, while
// one that hangs or slides freely might.
constexpr double still_if_lodged = 2e-3;
constexpr double still_if_loose = 1e-4;
constexpr double still_if_resisted = 1e-6;  // m/s; drag alone would never quite stop it.
constexpr double size_of_a_point = 0.1;     // m

}  // namespace

bool IslandStepper::step(const Frame& frame, const Members& members, Outcome& outcome, Findings& findings) {
    pace_ = {};
    for (const std::uint32_t body : members.bodies) {
        if (frame.state.remembered[body] == 0) continue;
        const Pace& own = frame.state.memories[body].pace;
        if (std::pair(own.substeps, pace_.easy_frames) > std::pair(pace_.substeps, own.easy_frames)) pace_ = own;
    }
    for (redos_ = 0;; ++redos_) {
        start(frame, members);
        if (!run_substeps()) continue;
        EnergyLedger ledger(island_);
        if (ledger.overdraft() > 1) {
            double& excess = island_.string_count > 0 ? excess_.strings : excess_.contacts;
            excess = std::max(excess, 1.5);
            if (raise_pace()) continue;
        }
        if (bound_.take_steadied()) ledger.restore_momentum(island_);
        ledger.collect(island_);
        const bool shifted = island_.tangled && untangler_.run();
        note_slack_strings();
        pace_ = pace::next(pace_, island_, excess_);
        const bool sleepy = store_movers(ledger, shifted, outcome);
        store_links(outcome);

        const auto append = [](auto& to, const auto& from) { to.insert(to.end(), from.begin(), from.end()); };
        append(findings.events, island_.events);
        append(findings.waypoints, island_.waypoints);
        append(findings.reaches, island_.later_reaches());
        append(findings.trespasses, island_.trespasses);
        return sleepy;
    }
}

void IslandStepper::start(const Frame& frame, const Members& members) {
    island_.load(frame, members);
    bound_.take_steadied();
    excess_ = {};
    double drag = 0;
    for (std::uint32_t i = 1; i < island_.movers.size(); ++i) {
        if (!island_.movers[i].resisted) continue;
        const double own = island_.traits(island_.movers[i]).drag * frame.duration / max_drag_step;
        if (own > 1) island_.hold(i);
        if (!island_.movers[i].held()) island_.aim(i);
        drag = std::max(drag, own);
    }
    const pace::Caps caps(island_);
    pace_.substeps =
        static_cast<std::uint16_t>(std::min(std::max<double>(pace_.substeps, std::ceil(drag)),
                                            std::max(caps.contacts, island_.string_count > 0 ? caps.strings : 1)));
    island_.substep = frame.duration / pace_.substeps;
    impacts_.start();
}

/// False if the frame must be done again at the pace that is now set.
bool IslandStepper::run_substeps() {
    const double duration = island_.frame().duration;
    const pace::Caps caps(island_);
    const bool at_cap = pace_.substeps >= std::min(caps.contacts, caps.strings) || redos_ == max_redos;
    const double budget_rate = direct_budget / (redos_ + 1);
    double budget = budget_rate * duration / 2;
    for (int boundary = 1; island_.now < duration;) {
        // After a cut, the sub-step that follows runs to the next boundary that is not just ahead.
        while (boundary < pace_.substeps && (boundary - 0.1) * island_.substep < island_.now) ++boundary;
        island_.substep_start = island_.now;
        island_.substep_end = boundary < pace_.substeps ? boundary * island_.substep : duration;
        bound_.begin(at_cap);
        impacts_.predict_watched();
        impacts_.run();
        budget += budget_rate * (island_.substep_end - island_.substep_start) / 2;
        const Excess excess = bound_.finish(budget);
        excess_ = {std::max(excess_.strings, excess.strings), std::max(excess_.contacts, excess.contacts)};
        if (raise_pace()) return false;
    }
    for (Mover& mover : std::span(island_.movers).subspan(1)) island_.advance(mover, duration);
    return true;
}

bool IslandStepper::raise_pace() {
    if (redos_ == max_redos || std::max(excess_.strings, excess_.contacts) <= pace::redo_excess) return false;
    const pace::Caps caps(island_);
    if (caps.need(excess_, pace_.substeps) <= pace::redo_excess * pace_.substeps) return false;
    pace_ = {caps.substeps_for(excess_, pace_.substeps)};
    return true;
}

/// The solver sees to the strings of held movers; the others go slack by drifting.
void IslandStepper::note_slack_strings() {
    constexpr double slack = 1e-5;  // Of the length.
    for (Link& link : std::span(island_.links).first(island_.string_count)) {
        if (link.taut && !link.watched && length(island_.settled_line_of(link)) < link.span * (1 - slack)) {
            island_.set_taut(link, false);
        }
    }
}

bool IslandStepper::store_movers(const EnergyLedger& ledger, bool shifted, Outcome& outcome) {
    const State& state = island_.frame().state;
    const double duration = island_.frame().duration;
    float weight = 0;
    for (const Hold& hold : island_.holds) weight = std::max(weight, island_.movers[hold.mover].pull);

    bool sleepy = !shifted;
    for (const Mover& mover : std::span(island_.movers).subspan(1)) {
        const Motion& start = state.motions[mover.body];
        const Vec2 velocity = mover.path.velocity;
        const double fastest = std::max(length_squared(velocity), length_squared(start.velocity));
        const double least = mover.resisted ? still_if_resisted : 0;
        // Braking ends in rounding, which would otherwise dwindle through the slow subnormal numbers.
        const bool stopped = mover.resisted && length_squared(velocity) < 1e-24;
        outcome.motions[mover.body] = {mover.path.position, stopped ? Vec2{} : velocity};
        outcome.remembered[mover.body] = mover.held() ? 1 : 0;
        if (!mover.held()) {
            sleepy = sleepy && fastest <= least * least && mover.pull <= island_.traits(mover).deceleration;
            continue;
        }
        const double radius = island_.traits(mover).radius;
        const double share = mover.loads >= 2 ? still_if_lodged : still_if_loose;
        const bool still = !shifted && fastest <= share * share * weight * (radius > 0 ? radius : size_of_a_point) +
                                                      least * least + 1e-24;
        const float before = state.remembered[mover.body] != 0 ? state.memories[mover.body].still_time : 0;
        BodyMemory& memory = outcome.memories[mover.body];
        memory = {pace_, still ? std::min(before + static_cast<float>(duration), sleep_delay) : 0};
        ledger.remember(island_, mover, memory);
        sleepy = sleepy && memory.still_time >= sleep_delay;
    }
    return sleepy;
}

void IslandStepper::store_links(Outcome& outcome) const {
    for (const Link& link : std::span(island_.links).first(island_.string_count)) {
        outcome.string_memories[link.source] = {link.force, link.taut ? 1U : 0U};
    }
    for (const std::uint32_t index : island_.watched) {
        const Link& link = island_.links[index];
        if (link.force == 0 || link.is_string()) continue;
        BodyMemory& memory = outcome.memories[island_.movers[link.b].body];
        if (memory.load_count == BodyMemory::max_loads) continue;
        memory.loads[memory.load_count++] = {link.source, static_cast<float>(link.force),
                                             static_cast<float>(link.side_force)};
    }
}

}  // namespace tautline::physics
