#include "server/app/inbox.hpp"

#include <algorithm>
#include <utility>

namespace tautline::app {

Inbox::Queue& Inbox::queue_for(const room::Request& request) {
    if (!request.is_departure()) return request.actor.role == v1::ROLE_HOST ? hosts_ : players_;
    // It must follow that person's commands.
    const auto is_theirs = [&](const Waiting& other) { return other.request.actor.person == request.actor.person; };
    return std::ranges::any_of(hosts_.waiting, is_theirs) ? hosts_ : players_;
}

bool Inbox::add(room::Request request, Time now) {
    const std::size_t bytes = request.command.ByteSizeLong();
    const bool is_urgent = request.is_urgent();
    const std::scoped_lock lock(mutex_);
    Queue& queue = queue_for(request);
    const bool is_full = queue.waiting.size() >= max_waiting_commands || queue.bytes + bytes > max_waiting_bytes;
    if (chores_.closing || (is_full && request.player != SessionId{})) return false;

    const room::Request& added = queue.waiting.emplace_back(Waiting{std::move(request), now, bytes, is_urgent}).request;
    queue.bytes += bytes;
    urgent_ += is_urgent ? 1 : 0;
    departures_ += added.is_departure() ? 1 : 0;
    return true;
}

bool Inbox::add_task(Task task) {
    const std::scoped_lock lock(mutex_);
    if (!chores_.closing) chores_.tasks.push_back(std::move(task));
    return !chores_.closing;
}

void Inbox::attend(const net::Attendance& attendance) {
    const std::scoped_lock lock(mutex_);
    chores_.attendance = attendance;
}

void Inbox::close(Closing closing) {
    const std::scoped_lock lock(mutex_);
    if (!chores_.closing) chores_.closing = closing;
}

void Inbox::expel(PersonId person) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(players_.waiting, [&](const Waiting& waiting) {
        const bool goes = waiting.request.actor.person == person && !waiting.request.is_departure();
        if (goes) players_.bytes -= waiting.bytes;
        return goes;
    });
}

Inbox::Chores Inbox::take_chores() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(chores_, {.closing = chores_.closing});
}

std::optional<Inbox::Waiting> Inbox::take(Time now) {
    const std::scoped_lock lock(mutex_);
    if (urgent_ > 0) {
        Waiting taken = take_from(hosts_, place_of_next_urgent(now));
        if (taken.request.is_pause()) cut_short_steps_before(taken);
        return taken;
    }
    Queue& queue = players_.waiting.empty() || (hosts_are_next_ && !hosts_.waiting.empty()) ? hosts_ : players_;
    hosts_are_next_ = &queue == &players_;
    return queue.waiting.empty() ? std::nullopt : std::optional(take_from(queue, 0));
}

Inbox::Waiting Inbox::take_from(Queue& queue, std::size_t place) {
    Waiting taken = std::move(queue.waiting[place]);
    queue.waiting.erase(queue.waiting.begin() + static_cast<std::ptrdiff_t>(place));
    queue.bytes -= taken.bytes;
    urgent_ -= taken.is_urgent ? 1 : 0;
    departures_ -= taken.request.is_departure() ? 1 : 0;
    return taken;
}

bool Inbox::is_first_of_its_sender(const Waiting& waiting) const {
    const auto is_senders = [&](const Waiting& other) { return other.request.player == waiting.request.player; };
    return &*std::ranges::find_if(hosts_.waiting, is_senders) == &waiting;
}

std::size_t Inbox::place_of_next_urgent(Time now) const {
    const std::deque<Waiting>& all = hosts_.waiting;
    const Waiting& oldest = *std::ranges::find_if(all, &Waiting::is_urgent);
    if (now - oldest.arrival < urgent_patience) return 0;
    auto next =
        std::ranges::find_if(all, [this](const Waiting& one) { return one.is_urgent && is_first_of_its_sender(one); });
    if (next == all.end()) {
        next =
            std::ranges::find_if(all, [&](const Waiting& one) { return one.request.player == oldest.request.player; });
    }
    return static_cast<std::size_t>(next - all.begin());
}

void Inbox::cut_short_steps_before(const Waiting& pause) {
    for (Queue* queue : {&hosts_, &players_}) {
        for (Waiting& passed : queue->waiting) {
            passed.is_cut_short |= passed.request.command.step().ticks() > 1 && passed.arrival <= pause.arrival &&
                                   passed.request.player != pause.request.player;
        }
    }
}

void Inbox::put_back(Waiting waiting) {
    waiting.is_urgent = false;
    const std::scoped_lock lock(mutex_);
    Queue& queue = queue_for(waiting.request);
    const Waiting& first = queue.waiting.emplace_front(std::move(waiting));
    queue.bytes += first.bytes;
    departures_ += first.request.is_departure() ? 1 : 0;
}

bool Inbox::has_commands() const {
    const std::scoped_lock lock(mutex_);
    return !hosts_.waiting.empty() || !players_.waiting.empty();
}

bool Inbox::has_chores() const {
    const std::scoped_lock lock(mutex_);
    return chores_.attendance || !chores_.tasks.empty() || chores_.closing;
}

bool Inbox::has_urgent() const {
    const std::scoped_lock lock(mutex_);
    return urgent_ > 0;
}

bool Inbox::is_overdue(SessionId owner, bool only_first, Time now) const {
    const std::scoped_lock lock(mutex_);
    if (chores_.closing && now - chores_.closing->since >= urgent_patience) return true;
    return urgent_ > 0 && std::ranges::any_of(hosts_.waiting, [&](const Waiting& one) {
               return one.is_urgent && one.request.player != owner && now - one.arrival >= urgent_patience &&
                      (!only_first || is_first_of_its_sender(one));
           });
}

bool Inbox::interrupts(const room::Request& step, Time now) const {
    if (is_overdue(step.player, false, now)) return true;
    const auto ends_it = [&step](const Waiting& one) {
        return one.request.is_departure() ? one.request.actor.person == step.actor.person
                                          : one.request.is_pause() && one.request.player != step.player;
    };
    const std::scoped_lock lock(mutex_);
    return (urgent_ + departures_ > 0 && std::ranges::any_of(hosts_.waiting, ends_it)) ||
           (departures_ > 0 && std::ranges::any_of(players_.waiting, ends_it));
}

}  // namespace tautline::app
