#include "server/app/inbox.hpp"

#include <algorithm>
#include <utility>

namespace tautline::app {

template <class Change>
void Inbox::change(const Change& make) {
    {
        const std::scoped_lock lock(mutex_);
        make();
    }
    stirred_ = true;
    changed_.notify_one();
}

bool Inbox::add(room::Request request) {
    const std::size_t bytes = request.command.ByteSizeLong();
    bool fits = false;
    change([&] {
        const bool is_full = contents_.requests.size() >= max_waiting_commands || bytes_ + bytes > max_waiting_bytes;
        fits = !contents_.closed && (!is_full || request.player == SessionId{});
        if (!fits) return;
        bytes_ += bytes;
        if (request.is_pause() || request.is_departure()) interruptions_.push_back(contents_.requests.size());
        contents_.requests.push_back(std::move(request));
    });
    return fits;
}

void Inbox::attend(const net::Attendance& attendance) {
    change([&] { contents_.attendance = attendance; });
}

void Inbox::add_task(std::function<void()> task) {
    change([&] { contents_.tasks.push_back(std::move(task)); });
}

void Inbox::close() {
    change([this] { contents_.closed = true; });
}

Inbox::Contents Inbox::take(Time deadline) {
    std::unique_lock lock(mutex_);
    changed_.wait_until(lock, deadline, [this] {
        return contents_.closed || contents_.attendance || !contents_.tasks.empty() || !contents_.requests.empty();
    });
    bytes_ = 0;
    interruptions_.clear();
    stirred_ = false;
    Contents taken = std::exchange(contents_, {});
    contents_.closed = taken.closed;
    return taken;
}

Inbox::Chores Inbox::take_chores() {
    const std::scoped_lock lock(mutex_);
    return {std::exchange(contents_.attendance, {}), std::exchange(contents_.tasks, {}), contents_.closed};
}

bool Inbox::interrupts(const room::Request& step) {
    const std::scoped_lock lock(mutex_);
    return std::ranges::any_of(interruptions_,
                               [&](std::size_t place) { return contents_.requests[place].interrupts(step); });
}

}  // namespace tautline::app
