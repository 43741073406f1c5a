#include "server/app/work_in_hand.hpp"

namespace tautline::app {

std::stop_token WorkInHand::begin(const room::Request* command, Time now) {
    const std::scoped_lock lock(mutex_);
    if (stop_.stop_requested()) stop_ = std::stop_source();
    Work& work = work_.emplace(Work{now});
    if (command != nullptr) {
        work.owner = command->player;
        work.is_hosts_command =
            command->actor.role == v1::ROLE_HOST && !command->command.has_step() && !command->is_departure();
        work.is_urgent = command->is_urgent();
        work.is_rewind = command->command.has_rewind();
    }
    return stop_.get_token();
}

void WorkInHand::end() {
    const std::scoped_lock lock(mutex_);
    work_.reset();
}

void WorkInHand::watch(const Inbox& inbox, bool must_yield, Time now) {
    const std::scoped_lock lock(mutex_);
    if (!work_) return;
    const Duration age = now - work_->start;
    // A host's command gives way only to one that can follow at once, since it might be chosen again otherwise.
    if (inbox.is_overdue(work_->owner, work_->is_hosts_command, now) || (work_->is_rewind && age >= rewind_patience) ||
        (must_yield && !work_->is_urgent && age >= urgent_patience)) {
        stop_.request_stop();
    }
}

Duration WorkInHand::age(Time now) const {
    const std::scoped_lock lock(mutex_);
    return work_ ? now - work_->start : Duration{};
}

}  // namespace tautline::app
