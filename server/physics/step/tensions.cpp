// How Stepper measures the strings' tensions between frames.

#include "server/physics/step/stepper.hpp"

namespace tautline::physics {
namespace {

constexpr double no_time = 1e-12;  // s: a frame in which bodies meet only what they touch already.

}  // namespace

void Stepper::measure_tensions(Workers& workers, std::vector<double>& tensions) {
    tensions.clear();
    for (const StringMemory& memory : state_.string_memories) tensions.push_back(memory.tension);
    layout_.refresh(state_);
    if (layout_.awake_paths.empty()) return;

    const std::stop_token never_stopped;
    Budget budget(never_stopped);
    const Budget::Scope scope(&budget);
    workers_ = &workers;
    events_ = nullptr;
    limits_ = Limits(state_);
    if (workspaces_.size() <= rough_workspace()) workspaces_.resize(rough_workspace() + 1);
    neighbours_.find(state_, layout_, no_time, limits_, workers);
    // No sleeper may be woken, and only a rough search goes on past one.
    if (neighbours_.too_many || !neighbours_.disturbed.empty())
        neighbours_.find_roughly(state_, layout_, no_time, limits_);
    const Frame frame = begin_islands(0, no_time);
    budget.allow(limits_.work);
    for (std::uint32_t island = 0; island < partition_.count() && budget.left() > 0; ++island) {
        const Members members = partition_.members(island);
        if (members.paths.empty()) continue;
        try {
            workspace_at(rough_workspace()).stepper.measure_tensions(frame, members, outcome_);
        } catch (const OverBudget&) {
            continue;
        }
        for (const std::uint32_t path : members.paths) {
            for (const Tie& tie : layout_.ties_of(layout_.paths[path]))
                tensions[tie.string] = outcome_.string_memories[tie.string].tension;
        }
    }
    budget.allow(Budget::unlimited);
}

}  // namespace tautline::physics
