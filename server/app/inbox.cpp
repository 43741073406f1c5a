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
    const bool is_servers_own = request.player == SessionId{} || request.is_last_of_player();
    if (chores_.closing || (is_full && !is_servers_own)) return false;

    count_in(queue, queue.waiting.emplace_back(Waiting{std::move(request), now, ++arrivals_, bytes, is_urgent}));
    return true;
}

void Inbox::count_in(Queue& queue, const Waiting& waiting) {
    queue.bytes += waiting.bytes;
    urgent_ += waiting.is_urgent ? 1 : 0;
    departures_ += waiting.request.is_departure() ? 1 : 0;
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
    if (taken_from_ == person) taken_was_expelled_ = true;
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
    const auto is_overdue = [now](const Waiting& one) { return now - one.arrival >= host_patience; };
    if (urgent_ > 0) {
        const Waiting& oldest = *std::ranges::find_if(hosts_.waiting, &Waiting::is_urgent);
        if (is_overdue(oldest)) return take_urgent(oldest);
    }
    if (hosts_.waiting.empty() && players_.waiting.empty()) return std::nullopt;
    const bool is_hosts_turn =
        players_.waiting.empty() ||
        (!hosts_.waiting.empty() && (hosts_.waiting.front().number < players_.waiting.front().number ||
                                     (hosts_are_next_ && is_overdue(hosts_.waiting.front()))));
    hosts_are_next_ = !is_hosts_turn;
    Queue& queue = is_hosts_turn ? hosts_ : players_;
    return take_from(queue, queue.waiting.front());
}

Inbox::Waiting Inbox::take_from(Queue& queue, const Waiting& chosen) {
    const auto place = std::ranges::find(queue.waiting, chosen.number, &Waiting::number);
    Waiting taken = std::move(*place);
    queue.waiting.erase(place);
    queue.bytes -= taken.bytes;
    urgent_ -= taken.is_urgent ? 1 : 0;
    departures_ -= taken.request.is_departure() ? 1 : 0;
    const bool is_players = &queue == &players_ && !taken.request.is_departure();
    taken_from_ = is_players ? std::optional(taken.request.actor.person) : std::nullopt;
    taken_was_expelled_ = false;
    return taken;
}

const Inbox::Waiting& Inbox::first_from(SessionId sender) const {
    return *std::ranges::find_if(hosts_.waiting, [=](const Waiting& one) { return one.request.player == sender; });
}

bool Inbox::is_ready(const Waiting& one) const {
    return one.is_urgent && !one.was_abandoned && &first_from(one.request.player) == &one;
}

Inbox::Waiting Inbox::take_urgent(const Waiting& oldest) {
    const auto ready = std::ranges::find_if(hosts_.waiting, [this](const Waiting& one) { return is_ready(one); });
    Waiting taken = take_from(hosts_, ready != hosts_.waiting.end() ? *ready : first_from(oldest.request.player));
    if (!taken.is_urgent) return taken;
    for (Queue* queue : {&hosts_, &players_}) {
        for (Waiting& passed : queue->waiting) {
            if (passed.number > taken.number) break;
            const v1::Command& command = passed.request.command;
            const bool is_undone =
                taken.request.replaces_world() && (room::touches_world(command) || command.has_step());
            passed.is_outrun |= is_undone || command.step().ticks() > 1;
        }
    }
    return taken;
}

void Inbox::put_back(Waiting waiting) {
    waiting.was_abandoned = true;
    const std::scoped_lock lock(mutex_);
    if (taken_was_expelled_) return;
    Queue& queue = queue_for(waiting.request);
    const auto later =
        std::ranges::find_if(queue.waiting, [&](const Waiting& one) { return one.number > waiting.number; });
    count_in(queue, *queue.waiting.insert(later, std::move(waiting)));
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

bool Inbox::is_stopping() const {
    const std::scoped_lock lock(mutex_);
    return chores_.closing && !chores_.closing->is_for_good;
}

Inbox::Pressure Inbox::pressure_on(SessionId client, PersonId person, Time now) const {
    const std::scoped_lock lock(mutex_);
    Pressure pressure{.closing = chores_.closing && now - chores_.closing->since >= host_patience,
                      .was_expelled = taken_was_expelled_};
    const auto is_their_leaving = [person](const Waiting& one) {
        return one.request.is_departure() && one.request.actor.person == person;
    };
    pressure.has_gone = departures_ > 0 && (std::ranges::any_of(hosts_.waiting, is_their_leaving) ||
                                            std::ranges::any_of(players_.waiting, is_their_leaving));
    if (urgent_ == 0) return pressure;
    for (const Waiting& one : hosts_.waiting) {
        const bool is_overdue = one.is_urgent && now - one.arrival >= host_patience;
        if (one.request.player == client) {
            pressure.own_urgent |= is_overdue;
            continue;
        }
        pressure.other_urgent |= is_overdue;
        pressure.ready_urgent |= is_overdue && is_ready(one);
        pressure.other_pause |= one.request.is_pause();
    }
    return pressure;
}

}  // namespace tautline::app
