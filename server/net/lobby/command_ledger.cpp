#include "server/net/lobby/command_ledger.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "common/protocol/limits.hpp"

namespace tautline::net {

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
