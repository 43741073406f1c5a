#include "server/room/lock_step.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "common/memory.hpp"
#include "common/protocol/limits.hpp"

namespace tautline::room {

void LockStep::take(const Request& request, Room& room, Time now, std::vector<Answer>& answers) {
    const v1::Command& command = request.command;
    try {
        if (command.has_set_barrier()) std::ranges::move(set(command.set_barrier()), std::back_inserter(answers));
        if (request.is_departure()) std::ranges::move(withdraw(request.actor.person), std::back_inserter(answers));
        if (touches_world(command) && find(request.actor) != nullptr) {
            throw Refusal(v1::Refusal::INVALID,
                          "a barrier's member sends its pushes and edits with its step, so that their order is fixed");
        }
        if (!command.has_step()) {
            make_space_in(answers);  // Or a command that has applied could lack the memory for its answer.
            answers.push_back(answer(request, room.apply(command, request.actor)));
        } else if (members_.empty()) {
            require_host(request.actor);
            round_.emplace(std::vector{request});
        } else {
            hold(request, now);
            if (std::ranges::all_of(members_, has_asked)) round_.emplace(end_round());
        }
    } catch (const Refusal& refusal) {
        answers.push_back(answer(request, refuse(command, refusal)));
    }
}

std::vector<Answer> LockStep::set(const v1::Barrier& barrier) {
    if (!(barrier.timeout() >= 0 && barrier.timeout() <= to_seconds(max_barrier_timeout))) {
        throw Refusal(v1::Refusal::INVALID, fmt::format("a barrier's timeout must be from 0 to {:g} s, not {}",
                                                        to_seconds(max_barrier_timeout), barrier.timeout()));
    }
    if (std::cmp_greater(barrier.members_size(), max_barrier_members)) {
        throw Refusal(v1::Refusal::OVER_LIMIT, fmt::format("a barrier has at most {} members", max_barrier_members));
    }
    std::set<std::string> names;
    for (const std::string& name : barrier.members()) {
        check_name("a member's name", name, limits::max_person_name_bytes);
        if (!names.insert(name).second) throw Refusal(v1::Refusal::INVALID, quoted_name(name) + " is listed twice");
    }
    std::vector<Answer> answers = give_up(v1::Refusal::BUSY, "the host changed the barrier during the round");
    members_.clear();
    for (const std::string& name : barrier.members()) members_.push_back({name});
    timeout_ = barrier.timeout() > 0 ? from_seconds(barrier.timeout()) : default_barrier_timeout;
    return answers;
}

void LockStep::hold(const Request& step, Time now) {
    Member* member = find(step.actor);
    const std::string who = quoted_name(step.actor.name);
    if (member == nullptr) {
        throw Refusal(v1::Refusal::FORBIDDEN, "the room has a barrier, and " + who + " is not one of its members");
    }
    if (member->step) throw Refusal(v1::Refusal::BUSY, who + " is already waiting at the barrier");
    const std::uint64_t ticks = step.command.step().ticks();
    for (const Member& other : members_) {
        if (!other.step || other.step->command.step().ticks() == ticks) continue;
        throw Refusal(v1::Refusal::INVALID, fmt::format("{} asks for {} ticks, but {} has asked for {}", who, ticks,
                                                        quoted_name(other.name), other.step->command.step().ticks()));
    }
    member->step = step;
    deadline_ = std::min(deadline_, now + timeout_);
}

std::vector<Answer> LockStep::withdraw(PersonId person) {
    std::vector<Answer> answers;
    for (Member& member : members_) {
        if (!member.step || member.step->actor.person != person) continue;
        const Request step = *std::exchange(member.step, std::nullopt);
        answers.push_back(
            answer(step, refuse(step.command, v1::Refusal::BUSY, "the connection broke during the round; step again")));
    }
    if (std::ranges::none_of(members_, has_asked)) deadline_ = Time::max();
    return answers;
}

std::vector<Answer> LockStep::advance(Time now) {
    if (now < deadline_) return {};
    std::string missing;
    for (const Member& member : members_) {
        if (!member.step) missing += (missing.empty() ? "" : ", ") + quoted_name(member.name);
    }
    return give_up(v1::Refusal::BARRIER_TIMEOUT,
                   fmt::format("{} did not reach the barrier within {:g} s, so the world did not move", missing,
                               to_seconds(timeout_)));
}

std::vector<Answer> LockStep::give_up(v1::Refusal::Reason reason, const std::string& message) {
    std::vector<Answer> answers;
    for (const Request& step : end_round()) answers.push_back(answer(step, refuse(step.command, reason, message)));
    return answers;
}

void LockStep::drop_resent_steps() {
    for (Member& member : members_) {
        if (member.step && member.step->is_resent) member.step.reset();
    }
}

LockStep::Member* LockStep::find(const Actor& actor) {
    const auto found = std::ranges::find(members_, actor.name, &Member::name);
    return found != members_.end() ? &*found : nullptr;
}

std::vector<Request> LockStep::end_round() {
    std::vector<Request> steps;
    for (Member& member : members_) {
        if (member.step) steps.push_back(*std::exchange(member.step, std::nullopt));
    }
    deadline_ = Time::max();
    return steps;
}

}  // namespace tautline::room
