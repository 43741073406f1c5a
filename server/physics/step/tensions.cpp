// How Stepper measures the tensions of strings and rods between frames.

#include "server/physics/step/stepper.hpp"

namespace tautline::physics {
namespace {

constexpr double no_time = 1e-12;  // s: a frame in which bodies meet only what they touch already.

}  // namespace

void Stepper::measure_tensions(Workers& workers, Tensions& tensions) {
    tensions.rods = state_->rod_tensions;
    tensions.strings.clear();
    for (const StringMemory& memory : state_->string_memories) tensions.strings.push_back(memory.tension);
    layout_->refresh(*state_);
    if (layout_->awake_paths.empty() && (layout_->couplings.empty() || layout_->awake_bodies.empty())) return;

    const std::stop_token never_stopped;
    Budget budget(never_stopped);
    const Budget::Scope scope(&budget);
    workers_ = &workers;
    events_ = nullptr;
    limits_ = Limits(*state_);
    if (workspaces_.size() <= rough_workspace()) workspaces_.resize(rough_workspace() + 1);
    neighbours_.find(*state_, *layout_, no_time, limits_, workers);
    // No sleeper may be woken, and only a rough search goes on past one.
    if (neighbours_.too_many || !neighbours_.disturbed.empty())
        neighbours_.find_roughly(*state_, *layout_, no_time, limits_);
    budget.allow(limits_.work);
    try {
        rigging_.find(*state_, *layout_, limits_, no_time, neighbours_);
    } catch (const OverBudget&) {
        return;
    }
    budget.allow(Budget::unlimited);
    const Frame frame = begin_islands(0, no_time);
    budget.allow(limits_.work);
    for (std::uint32_t island = 0; island < partition_.count() && budget.left() > 0; ++island) {
        const Members members = partition_.members(island);
        if (members.paths.empty() && members.couplings.empty()) continue;
        try {
            workspace_at(rough_workspace()).stepper.measure_tensions(frame, members, outcome_);
        } catch (const OverBudget&) {
            continue;
        }
        for (const std::uint32_t path : members.paths) {
            for (const Tie& tie : layout_->ties_of(layout_->paths[path]))
                tensions.strings[tie.string] = outcome_.string_memories[tie.string].tension;
        }
        for (const std::uint32_t index : members.couplings) {
            const Coupling& coupling = layout_->couplings[index];
            if (coupling.kind == Coupling::Kind::rod)
                tensions.rods[coupling.part] = outcome_.couplings[index].memory.tension;
            if (coupling.kind == Coupling::Kind::route)
                tensions.strings[coupling.part] = outcome_.couplings[index].memory.tension;
        }
    }
    budget.allow(Budget::unlimited);
}

}  // namespace tautline::physics
