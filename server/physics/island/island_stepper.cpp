#include "server/physics/island/island_stepper.hpp"

#include "server/physics/island/pace.hpp"

namespace tautline::physics {
namespace {

constexpr int max_redos = 3;
constexpr double solver_budget = 6e7;  // See Solver; for each second of world time.

constexpr double excess_of_a_gain = 1.5;

constexpr double no_speed = 1e-12;  // m/s
constexpr float sleep_delay = 0.5;  // s
// Shares of sqrt(weight x radius) below which a body counts as still. One lodged in a heap has nowhere to go, while
// one that hangs or slides freely might.
constexpr double still_if_lodged = 2e-3;
constexpr double still_if_loose = 1e-4;
constexpr double still_if_resisted = 1e-6;  // m/s; drag alone would never quite stop it.
constexpr double size_of_a_point = 0.1;     // m

}  // namespace

bool IslandStepper::step(const Frame& frame, const Members& members, Outcome& outcome, Findings& findings,
                         Workers* workers) {
    island_.load(frame, members, workers);
    pace_ = island_.remembered_pace();
    mingles_ = members.mingles;
    for (redos_ = 0;; ++redos_, island_.load(frame, members, workers)) {
        start();
        if (!run_substeps()) continue;
        EnergyLedger ledger(island_);
        if (ledger.overdraft() > 1) {
            excess_ += island_.rows.string_count > 0 ? Excess{.strings = excess_of_a_gain}
                                                     : Excess{.contacts = excess_of_a_gain};
            if (raise_pace()) continue;
        }
        ledger.settle();
        const bool shifted = island_.tangled && untangler_.run();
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

void IslandStepper::start() {
    const double duration = island_.frame().duration;
    const pace::Caps caps(island_);
    const double wanted = std::max<double>(pace_.substeps, std::ceil(island_.top_drag() * duration / max_drag_step));
    pace_.substeps =
        static_cast<std::uint16_t>(std::min(wanted, island_.rows.string_count > 0 ? caps.strings : caps.contacts));
    island_.substep = duration / pace_.substeps;
    excess_ = {};
    for (std::uint32_t i = 1; i < island_.movers.size() && island_.is_resisted(); ++i) {
        if (island_.movers[i].resisted && !island_.movers[i].held()) island_.make_room(i, island_.steer(i));
    }
    impacts_.start();
}

/// False if the frame must be done again at the pace that is now set.
bool IslandStepper::run_substeps() {
    const double duration = island_.frame().duration;
    const bool at_cap = pace_.substeps >= pace::Caps(island_).contacts || redos_ == max_redos;
    const double budget_rate = solver_budget / (redos_ + 1);
    double budget = budget_rate * duration / 2;
    for (int boundary = 1; island_.now < duration;) {
        // After a cut, the sub-step that follows runs to the next boundary that is not just ahead.
        while (boundary < pace_.substeps && (boundary - 0.1) * island_.substep < island_.now) ++boundary;
        const double start = island_.substep_start = island_.now;
        island_.substep_end = boundary < pace_.substeps ? boundary * island_.substep : duration;
        ++island_.substep_number;
        bound_.begin(at_cap);
        impacts_.predict_watched();
        impacts_.run();
        budget += budget_rate * (island_.substep_end - start) / 2;
        excess_ += bound_.finish(budget);
        if (raise_pace()) return false;
    }
    island_.substep_start = duration;
    // With none held and no zones to cross, nothing reads the movers before they are stored.
    if (island_.held_count + 1 == island_.movers.size() ||
        (island_.held_count == 0 && !island_.tangled && !island_.traces_paths()))
        return true;
    island_.rows.for_each_region([&](std::size_t region) {
        for (std::uint32_t i = island_.rows.region_start(region); i < island_.rows.region_start(region + 1); ++i) {
            island_.advance(island_.movers[i], duration);
        }
    });
    return true;
}

bool IslandStepper::raise_pace() {
    if (redos_ == max_redos || std::max(excess_.strings, excess_.contacts) <= pace::redo_excess) return false;
    const pace::Caps caps(island_);
    if (caps.need(excess_, pace_.substeps) <= pace::redo_excess * pace_.substeps) return false;
    pace_ = {caps.substeps_for(excess_, pace_.substeps)};
    return true;
}

bool IslandStepper::store_movers(const EnergyLedger& ledger, bool shifted, Outcome& outcome) {
    const State& state = island_.frame().state;
    const std::uint8_t mark = mingles_ ? remembered_among_flyers : 1;
    const std::size_t restless = island_.rows.sum_over_regions([&](std::size_t region) {
        std::size_t count = 0;
        for (std::uint32_t i = island_.rows.region_start(region); i < island_.rows.region_start(region + 1); ++i) {
            const Mover& mover = island_.movers[i];
            const Parabola end = mover.path_from(island_.now);
            const double speed_squared = length_squared(end.velocity);
            // Stopping ends in rounding, which would otherwise dwindle through the slow subnormal numbers.
            const bool stopped = (mover.resisted || mover.held()) && speed_squared < no_speed * no_speed;
            outcome.motions[mover.body] = {end.position, stopped ? Vec2{} : end.velocity};
            outcome.remembered[mover.body] = mover.held() ? mark : 0;
            if (mover.held()) {
                BodyMemory& memory = outcome.memories[mover.body];
                memory = {.pace = pace_,
                          .still_time = shifted ? 0 : still_time(i),
                          .supports = static_cast<std::uint16_t>(std::min(island_.rows.standings[i].x, 2.0))};
                ledger.remember(mover, memory);
                count += memory.still_time < sleep_delay ? 1 : 0;
                continue;
            }
            const double least = mover.resisted ? still_if_resisted : 0;
            const bool still = speed_squared <= least * least &&
                               length_squared(state.motions[mover.body].velocity) <= least * least &&
                               mover.pull <= state.bodies.parts[mover.body].deceleration;
            count += still ? 0 : 1;
        }
        return count;
    });
    return restless == 0 && !shifted;
}

float IslandStepper::still_time(std::uint32_t index) const {
    const State& state = island_.frame().state;
    const Mover& mover = island_.movers[index];
    const double share = island_.rows.standings[index].x >= 2 ? still_if_lodged : still_if_loose;
    const double least = mover.resisted ? still_if_resisted : no_speed;
    const double limit =
        share * share * island_.top_pull() * (mover.radius > 0 ? mover.radius : size_of_a_point) + least * least;
    if (std::max(length_squared(mover.path.velocity), length_squared(state.motions[mover.body].velocity)) > limit)
        return 0;
    const float before = state.remembered[mover.body] != 0 ? state.memories[mover.body].still_time : 0;
    return std::min(before + static_cast<float>(island_.frame().duration), sleep_delay);
}

void IslandStepper::store_links(Outcome& outcome) {
    island_.rows.sum_over_sections([&](Section& section) {
        section.for_each_row([&](const RowRef& row) {
            const double force = row[&Batch::force];
            if (section.kind() == LinkKind::string) {
                const Link& link = island_.links[row.link()];
                outcome.string_memories[link.source] = {force, link.taut ? 1U : 0U};
            } else if (force > 0) {
                BodyMemory& memory = outcome.memories[island_.movers[row.b()].body];
                if (memory.load_count == BodyMemory::max_loads) return;
                memory.loads[memory.load_count++] = {island_.links[row.link()].source, static_cast<float>(force),
                                                     static_cast<float>(row[&Batch::side_force])};
            }
        });
        return 0;
    });
}

}  // namespace tautline::physics
