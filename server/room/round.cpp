#include "server/room/round.hpp"

#include <algorithm>
#include <cassert>

#include <fmt/format.h>

#include "common/protocol/subscription.hpp"
#include "server/room/events.hpp"

namespace tautline::room {

Round::Round(std::vector<Request> steps) : steps_(std::move(steps)) {
    assert(std::ranges::all_of(steps_, [this](const Request& step) { return step.command.step().ticks() == ticks(); }));
    for (const Request& step : steps_) widen(wanted_, step.command.step().events());
}

void Round::begin(Room& room) {
    if (ticks() > max_ticks_per_step) {
        throw Refusal(v1::Refusal::OVER_LIMIT, fmt::format("one step is at most {} ticks", max_ticks_per_step));
    }
    outcomes_ = room.edit_together(steps_);
    room.pause();
}

std::vector<Answer> Round::advance(Room& room) try {
    room.recover();
    if (!has_begun()) begin(room);
    if (done_ < ticks()) {
        TickObserver collect;
        if (wants_world_events(wanted_) && events_.size() < max_kept_events) {
            collect = [&](const scene::Scene& scene) { collect_events(scene, room.epoch(), wanted_, events_); };
        }
        room.step(collect);
        if (++done_ < ticks()) return {};
    }
    room.record_progress();
    const std::shared_ptr<const Snapshot> state = room.snapshot();
    std::vector<Answer> answers;
    for (std::size_t i = 0; i < steps_.size(); ++i) {
        room.stamp(steps_[i].command, outcomes_[i]);
        outcomes_[i].state = state;
        outcomes_[i].attachment = attachment_of(events_, steps_[i].command.step().events());
        answers.push_back(answer(steps_[i], std::move(outcomes_[i])));
    }
    return answers;
} catch (const Refusal& refusal) {
    return refuse_all(refusal.reason(), refusal.what());
}

std::vector<Answer> Round::finish(Room& room) {
    std::vector<Answer> answers;
    while (answers.empty()) answers = advance(room);
    return answers;
}

std::vector<Answer> Round::cut_short(Room& room, const std::string& cause) const {
    room.record_progress();
    const auto has_edits = [](const Request& step) { return !step.command.step().edits().edits().empty(); };
    const bool made_edits = has_begun() && std::ranges::any_of(steps_, has_edits);
    return end_early(
        fmt::format("{} after {} of the {} ticks{}", cause, done_, ticks(), made_edits ? "; the edits were made" : ""));
}

std::vector<Answer> Round::answers_if_lost() const {
    return end_early("the server stopped during the step; its edits and some of its ticks stand");
}

std::vector<Answer> Round::end_early(const std::string& message) const {
    std::vector<Answer> answers = refuse_all(v1::Refusal::BUSY, message);
    for (Answer& one : answers) one.changed_room = has_begun();
    return answers;
}

std::vector<Answer> Round::refuse_all(v1::Refusal::Reason reason, const std::string& message) const {
    std::vector<Answer> answers;
    answers.reserve(steps_.size());
    for (const Request& step : steps_) answers.push_back(answer(step, refuse(step.command, reason, message)));
    return answers;
}

}  // namespace tautline::room
