#include "server/app/work_in_hand.hpp"

namespace tautline::app {

WorkInHand::Kind WorkInHand::kind_of(const room::Request& command) {
    if (command.command.has_step()) return Kind::step;
    if (command.command.has_rewind()) return Kind::rewind;
    if (command.is_urgent()) return Kind::urgent;
    return command.actor.role == v1::ROLE_HOST && !command.is_departure() ? Kind::hosts_command : Kind::players_command;
}

bool WorkInHand::must_give_way(Kind kind, Duration age, const Inbox::Pressure& pressure) {
    if (pressure.closing) return true;
    switch (kind) {
        case Kind::rooms_own:
            return pressure.other_urgent;
        case Kind::players_command:
            return pressure.other_urgent || pressure.was_expelled;
        case Kind::step:
            return pressure.other_urgent || (pressure.own_urgent && age >= own_tick_patience);
        case Kind::rewind:
            return pressure.ready_urgent || age >= rewind_patience;
        case Kind::hosts_command:
        case Kind::urgent:
            break;
    }
    return pressure.ready_urgent;  // For any other, this one might only be chosen again.
}

std::stop_token WorkInHand::begin(const room::Request* command, Time now) {
    const std::scoped_lock lock(mutex_);
    if (stop_.stop_requested()) stop_ = std::stop_source();
    gave_way_ = false;
    work_ = command != nullptr ? Work{now, kind_of(*command), command->player} : Work{now};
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
    gave_way_ = gave_way_ || must_give_way(work_->kind, age, inbox.pressure_on(work_->client, {}, now));
    const bool may_yield = work_->kind != Kind::urgent && work_->kind != Kind::rewind;
    if (gave_way_ || (must_yield && may_yield)) stop_.request_stop();
}

bool WorkInHand::gave_way() const {
    const std::scoped_lock lock(mutex_);
    return gave_way_;
}

Duration WorkInHand::age(Time now) const {
    const std::scoped_lock lock(mutex_);
    return work_ ? now - work_->start : Duration{};
}

}  // namespace tautline::app
