#include "server/physics/island/island_stepper.hpp"

#include <bit>

#include "server/physics/island/stillness.hpp"
#include "server/physics/prefetch.hpp"

namespace tautline::physics {
namespace {

constexpr int max_redos = 3;
constexpr double solver_budget = 6e7;  // See Solver; for each second of world time.

constexpr double excess_of_a_gain = 1.5;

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
        if (ledger.account().overdraft() > 1) {
            excess_ += island_.rows.string_count > 0 ? Excess{.strings = excess_of_a_gain}
                                                     : Excess{.contacts = excess_of_a_gain};
            if (raise_pace()) continue;
        }
        ledger.settle();
        const bool shifted = island_.tangled && untangler_.run();
        pace_ = pace::next(pace_, island_.workload(), excess_);
        const bool sleepy = store(ledger.account(), shifted, outcome, findings.loads);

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
    const pace::Caps caps(island_.workload());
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
    const bool at_cap = pace_.substeps >= pace::Caps(island_.workload()).contacts || redos_ == max_redos;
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
        (island_.held_count == 0 && !island_.tangled && !island_.frame().traces_paths))
        return true;
    island_.rows.for_each_region([&](std::size_t region) {
        island_.for_each_in(region, [&](std::uint32_t, Mover& mover) { island_.advance(mover, duration); });
    });
    return true;
}

bool IslandStepper::raise_pace() {
    if (redos_ == max_redos || std::max(excess_.strings, excess_.contacts) <= pace::redo_excess) return false;
    const pace::Caps caps(island_.workload());
    if (caps.need(excess_, pace_.substeps) <= pace::redo_excess * pace_.substeps) return false;
    pace_ = {caps.substeps_for(excess_, pace_.substeps)};
    return true;
}

/// Returns whether the island may go to sleep.
bool IslandStepper::store(const EnergyAccount& account, bool shifted, Outcome& outcome, Scratch<NewLoad>& loads) {
    Rows& rows = island_.rows;
    const std::size_t first_load = loads.size();
    const auto start_of = [&](const Section& section) {
        std::size_t start = first_load;
        for (const Section* before = &rows.strings(); before != &section; ++before) start += before->loaded_contacts;
        return start;
    };
    const auto store_loads_of = [&](Section& section) {
        store_loads(section, outcome, loads.data() + start_of(section));
    };
    loads.resize(start_of(rows.walls()) + rows.walls().loaded_contacts);
    const std::size_t restless = rows.sum_over_regions([&](std::size_t region) {
        const std::size_t count = store_movers(region, account, shifted, outcome);
        store_loads_of(rows.contacts_in(region));
        return count;
    });
    store_loads_of(rows.borders());
    store_loads_of(rows.walls());
    rows.strings().for_each_row([&](const RowRef& row) {
        const Tether& tether = island_.tethers[row.link()];
        outcome.string_memories[tether.string] = {row[&Batch::force], tether.taut ? 1U : 0U};
    });
    return restless == 0 && !shifted;
}

/// Returns 0 if all are ready to sleep.
[[gnu::flatten]] std::size_t IslandStepper::store_movers(std::size_t region, const EnergyAccount& account, bool shifted,
                                                         Outcome& outcome) {
    const Frame& frame = island_.frame();
    Motion* const motions = outcome.motions.data();
    std::uint8_t* const remembered = outcome.remembered.data();
    const double now = island_.now;
    const bool mostly_held = 2 * island_.held_count > island_.movers.size();
    std::size_t restless = 0;
    island_.for_each_body_in(
        region,
        [&](std::uint32_t body) {
            prefetch(motions[body]);
            if (!mostly_held) return;
            prefetch(outcome.memories[body]);
            prefetch(frame.layout.traits[body]);
            prefetch(frame.state.motions[body]);
            prefetch(frame.state.memories[body]);
        },
        [&](std::uint32_t, std::uint32_t body, const Mover& mover) {
            const double left = now - mover.clock;
            const Vec2 velocity = mover.path.velocity_at(left);
            motions[body].position = mover.path.position_at(left);
            motions[body].velocity = velocity;
            if (mover.resisted || mover.held()) motions[body].velocity = stillness::without_noise(velocity);
            if (mover.held()) {
                restless += store_memory(mover, account, shifted, outcome) ? 0 : 1;
            } else {
                remembered[body] = 0;
                if (restless == 0 && !stillness::is_still(frame, body, velocity, mover.resisted)) restless = 1;
            }
        });
    return restless;
}

/// Returns whether the mover is ready to sleep.
inline bool IslandStepper::store_memory(const Mover& mover, const EnergyAccount& account, bool shifted,
                                        Outcome& outcome) {
    const Frame& frame = island_.frame();
    const auto supports = static_cast<std::uint16_t>(std::min(island_.rows.standings[island_.index_of(mover)].x, 2.0));
    const float still_time =
        shifted ? 0 : stillness::still_time(frame, mover.body, mover.path.velocity, supports == 2, island_.top_pull());
    outcome.remembered[mover.body] = mingles_ ? remembered_among_flyers : 1;
    BodyMemory& memory = outcome.memories[mover.body];
    memory = {.pace = pace_, .still_time = still_time, .supports = supports};
    account.remember(frame, mover.body, memory);
    return still_time >= stillness::sleep_delay;
}

void IslandStepper::store_loads(Section& section, Outcome& outcome, NewLoad* next) {
    for (const Batch& batch : section.batches()) {
        prefetch(batch, 4);
        for (unsigned bits = batch.loaded; bits != 0; bits &= bits - 1) {
            const auto lane = static_cast<std::size_t>(std::countr_zero(bits));
            const std::uint32_t body = island_.movers[batch.b[lane]].body;
            std::uint16_t& count = outcome.memories[body].load_count;
            *next++ = {body,
                       count,
                       {island_.links[batch.link[lane]].source, static_cast<float>(batch.force[lane]),
                        batch.side_force[lane]}};
            if (count < std::tuple_size_v<Loads>) ++count;
        }
    }
}

}  // namespace tautline::physics
