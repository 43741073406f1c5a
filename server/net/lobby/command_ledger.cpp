#include "server/net/lobby/command_ledger.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "common/protocol/limits.hpp"

namespace tautline::net {

std::optional<CommandLedger> CommandLedger::restore(const v1::StoredPlayer& stored, std::uint64_t answered,
                                                    std::uint64_t last_reply) {
    constexpr std::uint64_t beyond_any_client = std::uint64_t{1} << 53U;
    CommandLedger ledger(true);
    ledger.acknowledged_ = std::max(stored.answered(), answered);
    ledger.last_number_ = std::max(ledger.acknowledged_, last_reply);
    for (const v1::Reply& reply : stored.replies()) ledger.last_number_ = std::max(ledger.last_number_, reply.number());
    if (ledger.last_number_ >= beyond_any_client || ledger.last_number_ - ledger.acknowledged_ > limits::command_window)
        return std::nullopt;

    for (std::uint64_t number = ledger.acknowledged_ + 1; number <= ledger.last_number_; ++number) {
        const auto reply = std::ranges::find(stored.replies(), number, &v1::Reply::number);
        v1::Command passed;  // By a later one's reply, so the client will not send it again.
        passed.set_number(number);
        ledger.due_.push_back(
            reply != stored.replies().end()
                ? room::Outcome{*reply}
                : room::refuse(passed, v1::Refusal::BUSY,
                               "the server stopped before this command changed its room; send it again"));
    }
    return ledger;
}

void CommandLedger::enter(bool is_bulky) {
    assert(open_commands() < limits::command_window && "the session keeps a client to its window");
    ++last_number_;
    ++awaited_;
    if (is_bulky) bulky_.insert(last_number_);
}

void CommandLedger::settle(room::Outcome outcome) {
    if (awaited_ == 0 || outcome.reply.number() == 0) return;  // The server's own commands have no number.
    assert(outcome.reply.number() <= last_number_ && "an outcome answers a command that was entered");
    --awaited_;
    if (!outcome.is_bulky()) bulky_.erase(outcome.reply.number());
    due_.push_back(std::move(outcome));
}

room::Outcome CommandLedger::take_due() {
    assert(next_due() != nullptr);
    room::Outcome outcome = std::move(due_.front());
    due_.pop_front();
    bulky_.erase(outcome.reply.number());
    if (keeps_replies_ && outcome.reply.number() > acknowledged_) sent_.push_back(outcome.reply);
    return outcome;
}

void CommandLedger::acknowledge(std::uint64_t number) {
    number = std::min(number, last_number_);
    if (number <= acknowledged_) return;
    acknowledged_ = number;
    std::erase_if(sent_, [number](const v1::Reply& reply) { return reply.number() <= number; });
    // After a rewind, some of those that are due may have arrived the first time.
    std::erase_if(due_, [number](const room::Outcome& due) { return !due.is_bulky() && due.reply.number() <= number; });
}

void CommandLedger::drop_bulk() {
    for (room::Outcome& outcome : due_) {
        outcome.drop_bulk();
        bulky_.erase(outcome.reply.number());
    }
}

void CommandLedger::rewind() {
    for (; !sent_.empty(); sent_.pop_back()) due_.push_front({.reply = std::move(sent_.back())});
}

}  // namespace tautline::net
