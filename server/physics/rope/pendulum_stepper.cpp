#include "server/physics/rope/pendulum_stepper.hpp"

#include <algorithm>
#include <cmath>

#include "server/physics/coupling/rods.hpp"
#include "server/physics/island/energy_balance.hpp"
#include "server/physics/island/rest_speed.hpp"
#include "server/physics/island/stillness.hpp"
#include "server/physics/ranges.hpp"

namespace tautline::physics {
namespace {

// Walls and bodies that stay put. Each is tested, where a grid would be searched.
constexpr std::size_t most_things = 32;
constexpr double most_turn = 0.5;  // rad a sub-step

pace::Workload workload_of(const Frame& frame) { return {1, 1, 1, frame.duration}; }

}  // namespace

[[gnu::flatten]] bool PendulumStepper::swing(const State& state, const Layout& layout, double start, double duration,
                                             bool traces) {
    if (layout.awake_bodies.size() != 1 || layout.awake_paths.size() + layout.couplings.size() != 1 ||
        layout.dormant.items().size() > most_things)
        return false;
    static const BoxGrid no_reaches;
    static constexpr Limits limits;
    const Frame frame{state, layout, limits, start, duration, no_reaches, {}, {}, {}, {}, false, traces};
    return take_in(frame) && advance(frame) && stayed_clear(frame) && remember(frame);
}

void PendulumStepper::commit(State& state, const Layout& layout, double duration) const {
    state.moved_since_rest = state.moved_since_rest || stillness::has_moved(state.motions[body_], motion_, duration);
    state.motions[body_] = motion_;
    state.memories[body_] = memory_;
    const double tension = pressing_ * layout.traits[body_].mass;
    if (is_rod_) {
        state.rod_tensions[tie_] = tension;
    } else {
        state.string_memories[tie_] = {tension, 1};
    }
}

/// False unless the tie is at its length and was holding the body, and nothing else was.
bool PendulumStepper::take_in(const Frame& frame) {
    const State& state = frame.state;
    const Layout& layout = frame.layout;
    body_ = layout.awake_bodies[0];
    const Traits& traits = layout.traits[body_];
    if (state.remembered[body_] != 1 || state.memories[body_].supports > 0 || traits.resisted) return false;

    Tie tie;
    double length = 0;
    is_rod_ = layout.awake_paths.empty();
    if (is_rod_) {
        const Coupling& coupling = layout.couplings[0];
        if (coupling.kind != Coupling::Kind::rod) return false;
        const Rod& rod = state.rods.parts[coupling.part];
        tie = {coupling.part, coupling.a, coupling.b, false, rod.offset_b - rod.offset_a};
        length = rod.length;
        pressing_ = state.rod_tensions[tie.string] * traits.inverse_mass;
    } else {
        const Path& path = layout.paths[layout.awake_paths[0]];
        if (path.count != 1) return false;
        tie = layout.ties[path.first];
        length = state.strings.parts[tie.string].length;
        pressing_ = state.string_memories[tie.string].tension * traits.inverse_mass;
    }
    if ((tie.a != body_ && tie.b != body_) || layout.traits[tie.a == body_ ? tie.b : tie.a].moves()) return false;

    tie_ = tie.string;
    motion_ = state.motions[body_];
    pace_ = state.memories[body_].pace;
    line_ = (state.motions[tie.b].position - state.motions[tie.a].position + tie.offset) * (tie.b == body_ ? 1 : -1);
    length_ = tautline::length(line_);
    if (!(std::abs(length_ - length) <= Rods::slop * length) ||
        pace_.substeps >= pace::Caps(workload_of(frame)).strings)
        return false;
    // A rod stops any speed along it at once, where a string would slacken or snap.
    const double lengthening = dot(line_, motion_.velocity) / length_;
    if (is_rod_) return std::abs(lengthening) <= rest::relative_noise * tautline::length(motion_.velocity);
    return length_ >= length * (1 - rest::closed / 10) &&
           std::abs(lengthening) < pressing_ * frame.duration / pace_.substeps * rest::least_share;
}

/// False if a string would have had to push, or the sub-steps were far too long. A NaN fails too.
bool PendulumStepper::advance(const Frame& frame) {
    const double h = frame.duration / pace_.substeps;
    const double rate = 1 / h;
    const double inverse_length = 1 / length_;
    const Vec2 gain = frame.layout.traits[body_].acceleration * (h / 2);
    const Vec2 first_line = line_;
    const Vec2 pivot = motion_.position - line_;
    errors_ = {};
    waypoints_.clear();
    for (int done = 1; done <= pace_.substeps; ++done) {
        const Vec2 along = line_ * inverse_length;
        const Vec2 free = motion_.velocity + gain;
        const double aside = cross(along, free) * h;
        if (!(std::abs(aside) < most_turn * length_)) return false;
        const double inward = aside * aside / (length_ + std::sqrt(length_ * length_ - aside * aside));
        const Vec2 way = perpendicular(along) * aside - along * inward;
        line_ += way;

        const Vec2 unheld = way * rate + gain;
        const double first_pull = dot(along, free) + inward * rate;  // m/s, as is the next.
        const double second_pull = dot(line_, unheld) * inverse_length;
        if (!is_rod_ && !(first_pull > 0 && second_pull > 0)) return false;
        const Vec2 velocity = unheld - line_ * (second_pull * inverse_length);
        if (frame.traces_paths) {
            waypoints_.add({body_, done < pace_.substeps ? done * h : frame.duration, pivot + line_,
                            (velocity - motion_.velocity) * rate});
        }
        motion_.velocity = velocity;
        pressing_ = 2 * second_pull * rate;
        errors_.turn = std::max(errors_.turn, std::abs(aside) * inverse_length);
        errors_.shake = std::max(errors_.shake, std::abs(pressing_) * inverse_length);
    }
    motion_ = {motion_.position + (line_ - first_line), stillness::without_noise(motion_.velocity)};
    return true;
}

/// Of all that stays put, and of the world's bounds.
bool PendulumStepper::stayed_clear(const Frame& frame) const {
    const Traits& traits = frame.layout.traits[body_];
    const double deviation = (traits.pull + errors_.shake * length_) * frame.duration * frame.duration / 4;
    const Box path = widened(box_around(frame.state.motions[body_].position, motion_.position), deviation);
    const Box bounds = frame.state.settings.bounds.value_or(widened({}, ranges::max_coordinate));
    if (!encloses(bounds, path) || !(length_squared(motion_.velocity) <= ranges::max_speed * ranges::max_speed))
        return false;
    const Reach reach = Reach::of(path, traits.radius);
    for (std::uint32_t place = 0; traits.radius > 0 && place < frame.layout.dormant.items().size(); ++place) {
        if (overlap(reach, frame.layout.dormant.reach(place))) return false;
    }
    return true;
}

/// False if the frame needed more sub-steps, gained energy that it must give back, or would end in sleep.
bool PendulumStepper::remember(const Frame& frame) {
    const Excess excess{.strings = pace::string_excess(errors_, 1, frame.duration / pace_.substeps)};
    EnergyBalance balance;
    balance.add(frame, body_, motion_, true);
    balance.close();
    if (excess.strings > pace::redo_excess || std::max(balance.gain, balance.debt) > balance.allowance) return false;

    memory_ = {.pace = pace::next(pace_, workload_of(frame), excess)};
    stillness::count_still_time(frame, body_, motion_.velocity, false, frame.layout.traits[body_].pull, memory_);
    balance.remember(frame, body_, memory_);
    return memory_.still_time < stillness::sleep_delay;
}

}  // namespace tautline::physics
