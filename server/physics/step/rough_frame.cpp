// How Stepper finishes a frame that has run out of its budget.

#include <algorithm>

#include "server/physics/island/stillness.hpp"
#include "server/physics/ranges.hpp"
#include "server/physics/step/stepper.hpp"

namespace tautline::physics {
namespace {

constexpr double kept_when_stuck = 0.5;  // Of a velocity, so that a later frame may be affordable.

}  // namespace

void Stepper::finish_roughly(double start, double duration) {
    inexact_ = true;
    budget_->allow(Budget::unlimited);
    // A workspace keeps the most room that it has ever needed, so only one is kept.
    for (std::size_t i = 0; i < workspaces_.size(); ++i) {
        if (i != rough_workspace()) workspaces_[i].reset();
    }
    flight_.reset();
    workspace_at(rough_workspace());
    if (share_done_ == 0) {
        step_roughly(start, share_tried_ * duration, false);
        share_done_ = share_tried_;
    }
    if (share_done_ < 1) step_roughly(start + share_done_ * duration, (1 - share_done_) * duration, true);
}

/// Each island is stepped once, on this thread. With `crowds_wait`, those that lack some pairs sit this time out.
void Stepper::step_roughly(double start, double duration, bool crowds_wait) {
    layout_->refresh(*state_);
    if (layout_->awake_bodies.empty()) return wind_reels(duration);
    neighbours_.find_roughly(*state_, *layout_, duration, limits_);
    rigging_.find(*state_, *layout_, limits_, duration, neighbours_);
    const Frame frame = begin_islands(start, duration);
    runs_.resize(partition_.count());
    const auto weight_of = [&](const Members& members) {
        std::size_t parts = members.places.size();
        for (const std::uint32_t path : members.paths) parts += layout_->paths[path].count;
        for (const std::uint32_t coupling : members.couplings) parts += 1 + rigging_.rigs()[coupling].bodies.size() / 4;
        return 4 * parts + members.pairs.size();
    };
    std::size_t total_weight = 0;
    for (std::uint32_t island = 0; island < runs_.size(); ++island)
        total_weight += weight_of(partition_.members(island));
    Rations rations(limits_.rough_work, total_weight);

    for (std::uint32_t island = 0; island < runs_.size(); ++island) {
        Members members = partition_.members(island);
        const std::size_t weight = weight_of(members);
        members.ration = {static_cast<double>(rations.offer(weight))};
        Strain strain = Strain::none;
        for (const std::uint32_t place : members.places) strain = std::max(strain, neighbours_.strains[place]);
        std::uint64_t used = 0;
        if (crowds_wait && strain != Strain::none) {
            stand_still(members, 1);
        } else if (strain == Strain::blind) {
            stand_still(members, kept_when_stuck);
        } else {
            used = step_on_ration(frame, members);
        }
        rations.take(weight, used);
    }
    budget_->allow(Budget::unlimited);
    // A light body that is squeezed can fly out at any speed, and should not be lost for that.
    for (const std::uint32_t body : layout_->awake_bodies) {
        Vec2& velocity = outcome_.motions[body].velocity;
        if (!(length(velocity) <= ranges::max_speed)) velocity = state_->motions[body].velocity * kept_when_stuck;
    }
    end_islands(start, duration);
    if (!neighbours_.disturbed.empty()) wake_disturbed();
}

/// Returns the work that it took.
std::uint64_t Stepper::step_on_ration(const Frame& frame, const Members& members) {
    const auto allowed = static_cast<std::uint64_t>(members.ration.work);
    const std::size_t workspace = rough_workspace();
    const Findings::Counts found_before = workspace_at(workspace).findings.counts();
    const std::uint64_t spent_before = budget_->spent();
    budget_->allow(allowed);
    try {
        run_island(members, workspace, frame, nullptr);
        Budget::settle();
        return budget_->spent() - spent_before;
    } catch (const OverBudget&) {
        workspace_at(workspace).findings.go_back_to(found_before);
        stand_still(members, kept_when_stuck);
        return allowed;
    }
}

/// The bodies stay where they are, with `kept` of their velocities.
void Stepper::stand_still(const Members& members, double kept) {
    abandon_if_stopped();
    runs_[members.island] = {.workspace = rough_workspace()};
    for (const std::uint32_t place : members.places) {
        const std::uint32_t body = neighbours_.bodies[place];
        outcome_.motions[body] = {state_->motions[body].position,
                                  stillness::without_noise(state_->motions[body].velocity * kept)};
        // The forces that it remembers may be what is too dear.
        outcome_.remembered[body] = kept == 1 ? state_->remembered[body] : 0;
        outcome_.memories[body] = state_->memories[body];
    }
    for (const std::uint32_t coupling : members.couplings) outcome_.couplings[coupling].stood_still = true;
    for (const std::uint32_t path : members.paths) {
        for (const Tie& tie : layout_->ties_of(layout_->paths[path])) {
            outcome_.string_memories[tie.string] = state_->string_memories[tie.string];
            outcome_.string_memories[tie.string].tension *= kept * kept;
        }
    }
}

}  // namespace tautline::physics
