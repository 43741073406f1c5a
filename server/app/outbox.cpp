#include "server/app/outbox.hpp"

#include <algorithm>
#include <new>

namespace tautline::app {
namespace {

void overrule(room::Answer& answer, const room::Refusal& refusal) {
    answer.outcome.drop_bulk();
    answer.outcome.reply.mutable_refusal()->set_reason(refusal.reason());
    answer.outcome.reply.mutable_refusal()->set_message(refusal.what());
}

/// Turns the answer to a command that applied into the warning that it is not stored.
void warn_not_stored(room::Answer& answer, const std::string& trouble) {
    if (!answer.changed_room || trouble.empty() || answer.outcome.reply.has_refusal()) return;
    overrule(answer, room::not_stored(trouble));
}

bool has_state(const room::Answer& answer) { return answer.outcome.state != nullptr; }

}  // namespace

Outbox::Outbox(const Services& services, std::int64_t term, net::Listener& listener,
               std::shared_ptr<net::ServedRoom> served_room)
    : journal_(services.journal),
      is_in_group_(services.is_in_group()),
      term_(term),
      listener_(listener),
      served_room_(std::move(served_room)),
      players_(served_room_->stored_players) {}

bool Outbox::Parcel::holds_up_updates() const { return !update.empty() || std::ranges::any_of(answers, has_state); }

void Outbox::send(Output& output) {
    const bool is_well = journal_ == nullptr || journal_->trouble().empty();
    const std::scoped_lock lock(mutex_);
    if (is_closed_) return;
    const bool is_blocked = !is_well && journal_->outwaits_trouble() && !held_.empty();
    if (is_blocked) clear_the_way(output.answers);
    has_unsent_ = true;
    const bool awaits_disk = journal_ != nullptr && add_players(output, is_well);
    if (is_blocked && !awaits_disk) listener_.publish(served_room_, std::exchange(output.answers, {}), {});
    const bool has_answers = !output.answers.empty();
    if (has_answers) held_.push_back({.awaits_disk = awaits_disk});
    try {
        if (!output.records.empty() || awaits_disk) store(output, awaits_disk);
    } catch (const std::bad_alloc&) {
        if (has_answers) held_.pop_back();
        throw;
    }
    has_unsent_ = false;
    if (has_answers) held_.back().answers.swap(output.answers);
    if (std::ranges::any_of(held_, &Parcel::holds_up_updates) || (!held_.empty() && !held_.front().awaits_disk)) {
        held_.back().update.merge(std::exchange(output.update, {}));
    } else if (!output.update.empty()) {
        listener_.publish(served_room_, {}, std::exchange(output.update, {}));
    }
    release();
}

bool Outbox::add_players(Output& output, bool is_well) {
    is_stored_ = is_stored_ || !output.records.empty() || players_->was_restored();
    if (output.starts_afresh) players_->rewrite_all();
    for (room::Answer& answer : output.answers_if_lost) players_->enter(answer);
    // A folder that is in trouble holds up only the changes that are being made.
    bool must_wait = std::ranges::any_of(output.answers, &room::Answer::changed_room);
    for (room::Answer& answer : output.answers) {
        must_wait |= players_->enter(answer) && journal_->outwaits_trouble();
        // Only on a lone server can it be for another room's player.
        if (is_in_group_ && answer.outcome.reply.number() != 0) answer.outcome.is_kept = true;
    }
    if (is_stored_ && (is_well || must_wait || !output.answers_if_lost.empty())) players_->write(output.records);
    if (output.answers.empty()) return false;
    return journal_->is_in_doubt(term_) || (!output.records.empty() && (is_well || must_wait));
}

void Outbox::store(Output& output, bool awaits_disk) {
    Journal::Done done;
    if (awaits_disk) done = [self = shared_from_this()](const auto& trouble) { self->hear_from_disk(trouble); };
    if (output.starts_afresh) journal_->erase(served_room_->name(), term_, {});
    journal_->append(served_room_->name(), term_, output.records, std::move(done));
}

/// A database may be away for long. A look at the world would show changes that wait for it, and holding that back
/// would hold up everyone's snapshots, so it is refused.
void Outbox::clear_the_way(std::vector<room::Answer>& answers) {
    const auto refuse_looks = [](std::vector<room::Answer>& some) {
        for (room::Answer& answer : some) {
            if (answer.changed_room || !answer.outcome.is_bulky()) continue;
            overrule(answer, {v1::Refusal::BUSY,
                              "the room's latest changes are waiting for the database; try again when it is back"});
        }
    };
    refuse_looks(answers);
    for (Parcel& parcel : held_) {
        refuse_looks(parcel.answers);
        if (std::ranges::any_of(parcel.answers, has_state)) return;
        if (!parcel.update.empty()) listener_.publish(served_room_, {}, std::exchange(parcel.update, {}));
    }
}

bool Outbox::keep(room::Answer* answer) {
    const bool is_in_doubt = answer != nullptr && journal_->is_in_doubt(term_);
    if (answer != nullptr && !is_in_doubt && !players_->contains(answer->player)) return false;
    const bool is_well = journal_->trouble().empty();
    const std::scoped_lock lock(mutex_);
    if (is_closed_) return false;

    bool must_wait = is_in_doubt;
    if (answer != nullptr) {
        answer->changed_room = answer->changed_room && is_well;
        const bool is_welcome = answer->outcome.reply.number() == 0;
        must_wait |=
            is_welcome ? answer->changed_room : players_->enter(*answer) && (is_well || journal_->outwaits_trouble());
    }
    if (!is_stored_ || has_unsent_ || (!is_well && !must_wait)) return false;
    std::vector<v1::Record> records;
    players_->write(records);
    Journal::Done done;
    if (must_wait) {
        answer->outcome.is_kept = true;
        done = [&listener = listener_, kept = *answer](const std::string&) { listener.deliver(kept); };
    }
    if (must_wait || !records.empty()) journal_->append(served_room_->name(), term_, records, std::move(done));
    return must_wait;
}

void Outbox::shut() {
    const std::scoped_lock lock(mutex_);
    is_closed_ = true;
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
    journal_->erase(served_room_->name(), term_, tell);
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
