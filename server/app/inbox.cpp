#include "server/app/inbox.hpp"

#include <utility>

namespace tautline::app {

bool Inbox::add(SessionId sender, const v1::Command& command) {
    const std::scoped_lock lock(mutex_);
    if (closed_ || entries_.size() == max_waiting_commands) return false;
    entries_.push_back({sender, command});
    changed_.notify_one();
    return true;
}

std::optional<std::vector<Inbox::Entry>> Inbox::take(Time deadline) {
    std::unique_lock lock(mutex_);
    changed_.wait_until(lock, deadline, [this] { return closed_ || !entries_.empty(); });
    if (closed_ && entries_.empty()) return std::nullopt;
    return std::exchange(entries_, {});
}

void Inbox::close() {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    changed_.notify_one();
}

}  // namespace tautline::app
