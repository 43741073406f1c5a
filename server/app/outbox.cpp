#include "server/app/outbox.hpp"

#include <algorithm>
#include <utility>

namespace tautline::app {

bool Outbox::Parcel::holds_up_updates() const {
    return !update.empty() ||
           std::ranges::any_of(answers, [](const room::Answer& answer) { return answer.outcome.state != nullptr; });
}

void Outbox::send(std::vector<v1::Record> records, std::vector<room::Answer> answers, net::RoomUpdate update) {
    const bool awaits_disk = !records.empty() && !answers.empty();
    {
        const std::scoped_lock lock(mutex_);
        if (!answers.empty()) held_.push_back({std::move(answers), {}, awaits_disk});
        if (std::ranges::any_of(held_, &Parcel::holds_up_updates) || (!held_.empty() && !held_.front().awaits_disk)) {
            held_.back().update.merge(std::move(update));
        } else if (!update.empty()) {
            services_.listener.publish(served_room_, {}, std::move(update));
        }
        release();
    }
    if (records.empty()) return;
    store::Writer::Report done;
    if (awaits_disk) done = [self = shared_from_this()](const std::string& trouble) { self->hear_from_disk(trouble); };
    services_.writer->submit({served_room_->name(), std::move(records)}, std::move(done));
}

void Outbox::hear_from_disk(const std::string& trouble) {
    const std::scoped_lock lock(mutex_);
    Parcel& parcel = held_.front();  // The disk answers in order, and all before this one have left.
    parcel.awaits_disk = false;
    for (room::Answer& answer : parcel.answers) {
        if (answer.changed_room && !trouble.empty()) warn_not_stored(answer.outcome, trouble);
    }
    release();
}

void Outbox::release() {
    for (; !held_.empty() && !held_.front().awaits_disk; held_.pop_front()) {
        services_.listener.publish(served_room_, std::move(held_.front().answers), std::move(held_.front().update));
    }
}

}  // namespace tautline::app
