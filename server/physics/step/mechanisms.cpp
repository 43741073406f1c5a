// How Stepper takes couplings and winches to the end of a frame.

#include <utility>

#include "server/physics/drive.hpp"
#include "server/physics/reel.hpp"
#include "server/physics/routing.hpp"
#include "server/physics/step/stepper.hpp"

namespace tautline::physics {
namespace {

/// `Drives` has moved the body already, unless its island stood still.
void commit_drive(Drive& drive, Motion& motion, double duration, bool stood_still) {
    const Vec2 before = motion_of(drive).position;
    drive = advanced(drive, duration);
    if (stood_still) motion.position += motion_of(drive).position - before;
    motion.velocity = motion_of(drive).velocity;
}

}  // namespace

void Stepper::commit_couplings(double duration) {
    if (layout_->couplings.empty()) return;  // After a flight, the rigging is an earlier frame's.
    for (const std::uint32_t index : rigging_.active()) {
        const auto [kind, part, a, b] = layout_->couplings[index];
        CouplingOutcome& outcome = outcome_.couplings[index];
        const bool stood_still = std::exchange(outcome.stood_still, false);
        if (kind == Coupling::Kind::drive) {
            commit_drive(state_->bodies.parts[part].drive.value(), state_->motions[part], duration, stood_still);
        } else if (kind == Coupling::Kind::rod && !stood_still) {
            state_->rod_tensions[part] = outcome.memory.tension;
        } else if (kind == Coupling::Kind::route && stood_still) {
            refresh_angles(state_->strings.parts[part], [this](BodyId body) { return state_->circle_of(body); });
        } else if (kind == Coupling::Kind::route) {
            state_->string_memories[part] = outcome.memory;
            state_->strings.parts[part].over.assign(outcome.over.begin(), outcome.over.end());
            if (!state_->strings.parts[part].is_routed()) layout_->note_ties_changed();
        }
    }
}

/// A winch runs even if no body is awake.
void Stepper::wind_reels(double duration) {
    for (const std::uint32_t index : layout_->reels) {
        String& string = state_->strings.parts[index];
        string.length = length_after(string, duration);
    }
}

}  // namespace tautline::physics
