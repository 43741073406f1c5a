#include <algorithm>

#include <fmt/format.h>

#include "server/room/events.hpp"
#include "server/room/room.hpp"

// The Step command, from one sender or several.
namespace tautline::room {
namespace {

bool has_edits(const Request& step) { return step.command.step().edits().edits_size() > 0; }

v1::Command edits_of(const Request& step) {
    v1::Command command;
    *command.mutable_batch() = step.command.step().edits();
    return command;
}

/// Null if there are none.
std::shared_ptr<const std::string> wanted_of(const std::vector<v1::Event>& events, const v1::Subscription& wanted) {
    v1::Events chosen;
    for (const v1::Event& event : events) {
        if (wants(wanted, event)) *chosen.add_events() = event;
    }
    return chosen.events().empty() ? nullptr : std::make_shared<const std::string>(chosen.SerializeAsString());
}

}  // namespace

std::vector<Outcome> Room::step_together(std::span<const Request> steps, const BetweenTicks& between) {
    std::vector<Outcome> outcomes(steps.size());
    try {
        const std::uint64_t ticks = steps.front().command.step().ticks();
        if (ticks > max_ticks_per_step) {
            throw Refusal(v1::Refusal::OVER_LIMIT, fmt::format("one step is at most {} ticks", max_ticks_per_step));
        }
        edit_together(steps, outcomes);
        v1::Subscription wanted;
        for (const Request& step : steps) widen(wanted, step.command.step().events());
        const std::vector<v1::Event> events = step_by(ticks, wanted, between);
        const std::shared_ptr<const Snapshot> state = snapshot();
        for (std::size_t i = 0; i < steps.size(); ++i) {
            stamp(steps[i].command, outcomes[i]);
            outcomes[i].state = state;
            outcomes[i].attachment = wanted_of(events, steps[i].command.step().events());
        }
    } catch (const Refusal& refusal) {
        for (std::size_t i = 0; i < steps.size(); ++i) {
            outcomes[i] = refuse(steps[i].command, refusal.reason(), refusal.what());
        }
    }
    return outcomes;
}

void Room::edit_together(std::span<const Request> steps, std::vector<Outcome>& outcomes) {
    const auto for_each_batch = [&](const auto& apply_batch) {
        for (std::size_t i = 0; i < steps.size(); ++i) {
            if (!has_edits(steps[i])) continue;
            try {
                const v1::Command batch = edits_of(steps[i]);
                apply_batch(batch, rules_.permit(batch, steps[i].actor), outcomes[i].reply);
            } catch (const Refusal& refusal) {
                if (steps.size() == 1) throw;
                throw Refusal(refusal.reason(), "from " + quoted_name(steps[i].actor.name) + ": " + refusal.what());
            }
        }
    };
    if (std::ranges::count_if(steps, has_edits) > 1) {
        Sandbox trial(sandbox_.save());
        v1::Reply unsent;
        for_each_batch(
            [&](const v1::Command& batch, const Permit& permit, v1::Reply&) { trial.apply(batch, permit, unsent); });
    }
    for_each_batch(
        [this](const v1::Command& batch, const Permit& permit, v1::Reply& reply) { do_deed(batch, permit, reply); });
}

std::vector<v1::Event> Room::step_by(std::uint64_t ticks, const v1::Subscription& wanted, const BetweenTicks& between) {
    pause();
    std::vector<v1::Event> events;
    scene::Witness collect;
    if (wants_world_events(wanted)) {
        collect = [&](const scene::Scene& scene) { collect_events(scene, epoch_, wanted, events); };
    }
    std::uint64_t done = 0;
    for (; done < ticks && (done == 0 || !between || between()); ++done) {
        if (events.size() == max_kept_events) collect = nullptr;
        step(collect);
    }
    record_progress();
    if (done == ticks) return events;
    throw Refusal(v1::Refusal::BUSY, fmt::format("the room was stopped after {} of the {} ticks", done, ticks));
}

}  // namespace tautline::room
