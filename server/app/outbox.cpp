#include "server/app/outbox.hpp"

#include <algorithm>
#include <new>

namespace tautline::app {
namespace {

/// Turns the answer to a command that applied into the warning that it is not stored.
void warn_not_stored(room::Answer& answer, const std::string& trouble) {
    if (!answer.changed_room || trouble.empty()) return;
    answer.outcome.drop_bulk();
    v1::Refusal& refusal = *answer.outcome.reply.mutable_refusal();
    refusal.set_reason(v1::Refusal::NOT_STORED);
    refusal.set_message("the command applied, but is lost if the server stops before it can be stored: " + trouble);
}

}  // namespace

bool Outbox::Parcel::holds_up_updates() const {
    return !update.empty() ||
           std::ranges::any_of(answers, [](const room::Answer& answer) { return answer.outcome.state != nullptr; });
}

void Outbox::send(Output& output) {
    const bool has_answers = !output.answers.empty();
    const bool awaits_disk =
        has_answers && !output.records.empty() &&
        (std::ranges::any_of(output.answers, &room::Answer::changed_room) || journal_->trouble().empty());
    const std::scoped_lock lock(mutex_);
    if (is_closed_) return;
    if (has_answers) held_.push_back({.awaits_disk = awaits_disk});
    try {
        if (!output.records.empty()) store(output, awaits_disk);
    } catch (const std::bad_alloc&) {
        if (has_answers) held_.pop_back();
        throw;
    }
    if (has_answers) held_.back().answers.swap(output.answers);
    if (std::ranges::any_of(held_, &Parcel::holds_up_updates) || (!held_.empty() && !held_.front().awaits_disk)) {
        held_.back().update.merge(std::exchange(output.update, {}));
    } else if (!output.update.empty()) {
        listener_.publish(served_room_, {}, std::exchange(output.update, {}));
    }
    release();
}

void Outbox::store(Output& output, bool awaits_disk) {
    Journal::Done done;
    if (awaits_disk) done = [self = shared_from_this()](const auto& trouble) { self->hear_from_disk(trouble); };
    if (output.starts_afresh) journal_->erase(served_room_->name(), {});
    journal_->append(served_room_->name(), output.records, std::move(done));
}

void Outbox::close(room::Answer last_answer) {
    const auto tell = [&listener = listener_, room = served_room_, last = std::move(last_answer)](const auto& trouble) {
        room::Answer answer = last;
        warn_not_stored(answer, trouble);
        listener.close(room, std::move(answer));
    };
    const std::scoped_lock lock(mutex_);
    is_closed_ = true;
    if (journal_ == nullptr) return tell(std::string());
    journal_->erase(served_room_->name(), tell);
}

void Outbox::hear_from_disk(const std::string& trouble) {
    const std::scoped_lock lock(mutex_);
    Parcel& parcel = held_.front();  // The disk answers in order, and all before this one have left.
    parcel.awaits_disk = false;
    for (room::Answer& answer : parcel.answers) warn_not_stored(answer, trouble);
    release();
}

void Outbox::release() {
    for (; !held_.empty() && !held_.front().awaits_disk; held_.pop_front()) {
        listener_.publish(served_room_, std::move(held_.front().answers), std::move(held_.front().update));
    }
}

}  // namespace tautline::app
