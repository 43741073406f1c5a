#include "server/room/copies/copy_sets.hpp"

#include <algorithm>
#include <new>

#include <fmt/format.h>

#include "common/memory.hpp"
#include "server/room/journal/saved_world.hpp"

namespace tautline::room {
namespace {

Outcome done(const v1::Command& command, std::optional<std::string> attachment = {}) {
    Outcome outcome;
    outcome.reply.set_number(command.number());
    if (attachment) outcome.attachment = std::make_shared<const std::string>(std::move(*attachment));
    return outcome;
}

Refusal dropped() { return {v1::Refusal::BUSY, "the copies were dropped before this command's turn"}; }

}  // namespace

CopySets::Set::Set(const Request& request, const Room& room, std::shared_ptr<PartBudget> budget)
    : owner(request.player),
      id(request.command.make_copies().id()),
      descent(room.descent()),
      copies(request.command.make_copies(), room.sandbox().live(), std::move(budget)) {}

void CopySets::Set::answer_first(Outcome outcome, std::vector<Answer>& answers) {
    answers.push_back(answer(waiting.front(), std::move(outcome)));
    waiting.pop_front();
    has_begun = false;
}

void CopySets::take(const Request& request, Room& room, std::vector<Answer>& answers) {
    const v1::Command& command = request.command;
    switch (static_cast<CopiesCommand>(command.action_case())) {
        case CopiesCommand::make_copies:
            return make(request, room, answers);
        case CopiesCommand::step_copies:
            return find(request.player, command.step_copies().id()).waiting.push_back(request);
        case CopiesCommand::show_copy:
            return find(request.player, command.show_copy().id()).waiting.push_back(request);
        case CopiesCommand::drop_copies:
            const std::uint64_t id = command.drop_copies().id();
            drop_if([&](const Set& set) { return set.owner == request.player && (id == 0 || set.id == id); }, dropped(),
                    answers);
            return answers.push_back(answer(request, done(command)));
    }
}

void CopySets::make(const Request& request, Room& room, std::vector<Answer>& answers) {
    const std::uint64_t id = request.command.make_copies().id();
    if (id == 0) throw Refusal(v1::Refusal::INVALID, "copies need an id other than 0");
    if (sets_.size() >= max_copy_sets) {
        throw Refusal(v1::Refusal::OVER_LIMIT,
                      fmt::format("a room has at most {} sets of copies; close some, or make more copies in each",
                                  max_copy_sets));
    }
    room.recover();
    const Set& made = sets_.emplace_back(request, room, budget_);
    drop_if([&](const Set& set) { return &set != &made && set.owner == made.owner && set.id == id; }, dropped(),
            answers);
    Outcome outcome = done(request.command, made.copies.columns().SerializeAsString());
    room.stamp(request.command, outcome);
    answers.push_back(answer(request, std::move(outcome)));
}

CopySets::Set& CopySets::find(SessionId owner, std::uint64_t id) {
    const auto found = std::ranges::find_if(sets_, [=](const Set& set) { return set.owner == owner && set.id == id; });
    if (found != sets_.end()) return *found;
    throw Refusal(v1::Refusal::INVALID,
                  "those copies are gone: they were closed, or the server has started again; make them anew");
}

void CopySets::drop_if(const std::function<bool(const Set&)>& condition, const Refusal& why,
                       std::vector<Answer>& answers) {
    sets_.remove_if([&](const Set& set) {
        if (!condition(set)) return false;
        for (const Request& request : set.waiting) answers.push_back(answer(request, refuse(request.command, why)));
        if (followed_ && followed_->set == &set) followed_.reset();
        return true;
    });
}

std::vector<Answer> CopySets::give_up() {
    std::vector<Answer> answers;
    drop_if([](const Set&) { return true; }, {v1::Refusal::BUSY, "the room stopped, and its copies with it"}, answers);
    return answers;
}

void CopySets::step(const Copies::Slice& slice, std::vector<Answer>& answers) {
    const auto next = std::ranges::find_if(sets_, &Set::waits_to_step);
    if (next == sets_.end()) return;
    sets_.splice(sets_.end(), sets_, next);
    Set& set = sets_.back();
    const v1::Command& command = set.waiting.front().command;
    try {
        if (!std::exchange(set.has_begun, true)) set.copies.begin(command.step_copies());
        if (followed_ && followed_->set == &set) followed_->has_moved = true;
        if (set.copies.advance(slice, now_)) set.answer_first(done(command, set.copies.outputs()), answers);
    } catch (const Refusal& refusal) {
        set.answer_first(refuse(command, refusal), answers);
    } catch (const std::bad_alloc&) {
        drop_if([&](const Set& other) { return &other == &set; },
                {v1::Refusal::OVER_LIMIT, "the server ran out of memory, and has dropped the copies"}, answers);
    }
}

bool CopySets::show(Room& room, Duration interval, bool may_follow, std::vector<Answer>& answers) {
    if (room.epoch() != shown_epoch_ || room.rules().clock_runs())
        followed_.reset();  // A host has taken the room back.
    if (const auto next = std::ranges::find_if(sets_, &Set::waits_to_show); next != sets_.end())
        return show_first(*next, room, answers);
    if (!followed_ || !followed_->has_moved || now_() < followed_->next_showing) return false;
    followed_->next_showing = now_() + interval;
    if (!may_follow) return false;
    room.show(followed_->set->copies.save(followed_->copy), followed_->set->descent, followed_->actor);
    shown_epoch_ = room.epoch();
    followed_->has_moved = false;
    return true;
}

bool CopySets::show_first(Set& set, Room& room, std::vector<Answer>& answers) {
    const Request& request = set.waiting.front();
    const v1::ShowCopy& command = request.command.show_copy();
    const bool shows = command.has_copy();
    const auto refuse_it = [&](v1::Refusal::Reason reason, const char* cause) {
        set.answer_first(refuse(request.command, reason, cause), answers);
        return false;
    };
    make_space_in(answers);
    try {
        shows ? room.show(set.copies.save(command.copy()), set.descent, request.actor) : room.recover();
    } catch (const Refusal& refusal) {
        return refuse_it(refusal.reason(), refusal.what());
    } catch (const BadRecord& error) {
        return refuse_it(v1::Refusal::INVALID, error.what());
    } catch (const std::bad_alloc&) {
        return refuse_it(v1::Refusal::OVER_LIMIT, "the server ran out of memory for that");
    }
    if (shows) shown_epoch_ = room.epoch();
    if (shows && command.follow()) followed_ = {&set, command.copy(), request.actor};
    if (!shows && followed_ && followed_->set == &set) followed_.reset();
    Outcome outcome{.state = room.snapshot()};
    room.stamp(request.command, outcome);
    set.answer_first(std::move(outcome), answers);
    return shows;
}

Time CopySets::next_turn() const {
    if (std::ranges::any_of(sets_, [](const Set& set) { return !set.waiting.empty(); })) return {};
    return followed_ && followed_->has_moved ? followed_->next_showing : Time::max();
}

bool CopySets::are_many() const {
    return std::ranges::any_of(sets_, [](const Set& set) { return set.copies.size() > 1; });
}

}  // namespace tautline::room
