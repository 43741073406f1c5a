#include "client/sdk/src/commands.hpp"

#include <iterator>
#include <utility>

#include <tautline/printable.hpp>

#include "common/framing.hpp"
#include "common/limits.hpp"
#include "common/protocol_error.hpp"
#include "common/utf8.hpp"

namespace tautline {
namespace {

constexpr std::size_t numbering_bytes = 24;  // The most that a command's number and `answered` add to its message.

constexpr std::uint64_t max_copied = 16;  // The oldest unanswered commands. A longer burst is better left to TCP.

ErrorCode code_of(v1::Refusal::Reason reason) {
    switch (reason) {
        case v1::Refusal::UNKNOWN_BODY:
            return ErrorCode::unknown_body;
        case v1::Refusal::FIXED_BODY:
            return ErrorCode::fixed_body;
        case v1::Refusal::NOT_FINITE:
            return ErrorCode::not_finite;
        case v1::Refusal::OVER_LIMIT:
            return ErrorCode::over_limit;
        case v1::Refusal::BUSY:
            return ErrorCode::busy;
        case v1::Refusal::INVALID:
            return ErrorCode::invalid;
        case v1::Refusal::UNSUPPORTED:
            return ErrorCode::unsupported;
        default:
            return ErrorCode::refused;
    }
}

template <class Result, class Failure>
std::future<Result> failed(const Failure& failure) {
    std::promise<Result> promise;
    promise.set_exception(std::make_exception_ptr(failure));
    return promise.get_future();
}

template <class Promise, class Failure>
void fail(Promise& promise, const Failure& failure) {
    std::visit([&](auto& held) { held.set_exception(std::make_exception_ptr(failure)); }, promise);
}

}  // namespace

Commands::Commands(const v1::Welcome& welcome)
    : window_(welcome.command_window()), max_message_bytes_(welcome.max_message_bytes()) {}

template <class Result>
std::future<Result> Commands::submit(v1::ClientMessage& message) {
    if (ended_) return failed<Result>(*ended_);
    if (unsent_.size() + sent_.size() >= max_unanswered) {
        return failed<Result>(
            Refused(ErrorCode::busy, std::to_string(max_unanswered) + " commands already await their answers"));
    }
    if (message.ByteSizeLong() + numbering_bytes > max_message_bytes_) {
        return failed<Result>(Refused(ErrorCode::over_limit, "the command is over the server's limit of " +
                                                                 std::to_string(max_message_bytes_) + " bytes"));
    }
    std::promise<Result> promise;
    std::future<Result> future = promise.get_future();
    unsent_.push_back({std::move(*message.mutable_command()), std::move(promise)});
    return future;
}

std::future<Receipt> Commands::push(const BodyRef& body, Vec2 impulse) {
    v1::ClientMessage message;
    v1::Push& push = *message.mutable_command()->mutable_push();
    if (const auto* name = std::get_if<std::string>(&body)) {
        if (!is_utf8(*name)) {
            return failed<Receipt>(Refused(ErrorCode::unknown_body, "no body is named \"" + printable(*name) + '"'));
        }
        push.mutable_body()->set_name(*name);
    } else {
        push.mutable_body()->set_id(number(std::get<BodyId>(body)));
    }
    to_wire(impulse, push.mutable_impulse());
    return submit<Receipt>(message);
}

std::future<Snapshot> Commands::get_state() {
    v1::ClientMessage message;
    message.mutable_command()->mutable_get_state();
    return submit<Snapshot>(message);
}

std::future<v1::Reply> Commands::send(v1::Command command) {
    v1::ClientMessage message;
    *message.mutable_command() = std::move(command);
    return submit<v1::Reply>(message);
}

std::optional<std::string> Commands::take_outgoing() {
    if (last_sent_ == last_number_) {
        if (unsent_.empty() || last_number_ - answered() >= window_) return std::nullopt;
        unsent_.front().command.set_number(++last_number_);
        sent_.emplace(last_number_, std::move(unsent_.front()));
        unsent_.pop_front();
    }
    return write(++last_sent_);
}

std::optional<std::string> Commands::take_copy() {
    const auto next = sent_.upper_bound(last_copied_);
    if (next == sent_.end() || next->first > last_sent_ || next->first > answered() + max_copied) return std::nullopt;
    if (next->second.command.ByteSizeLong() + numbering_bytes + datagram_header_bytes > limits::max_datagram_bytes) {
        return std::nullopt;
    }
    last_copied_ = next->first;
    return write(last_copied_);
}

void Commands::repeat_copies() {
    if (answered() < std::exchange(overdue_, last_sent_)) last_copied_ = 0;
}

std::string Commands::write(std::uint64_t number) const {
    v1::ClientMessage message;
    *message.mutable_command() = sent_.at(number).command;
    message.set_answered(answered());
    return message.SerializeAsString();
}

void Commands::resume(const v1::Welcome& welcome) {
    const std::uint64_t received = welcome.last_command();
    const auto unanswered_since = static_cast<std::uint64_t>(std::distance(sent_.upper_bound(received), sent_.end()));
    if (received > last_number_ || unanswered_since != last_number_ - received) {
        throw ProtocolError("the welcome miscounts this player's commands");
    }
    last_sent_ = resumed_at_ = received;
    state_.reset();
}

void Commands::start_over(const v1::Welcome& welcome, const ConnectionError& error) {
    for (auto& [number, pending] : sent_) fail(pending.promise, error);
    std::deque<Pending> waiting = std::move(unsent_);
    *this = Commands(welcome);
    unsent_ = std::move(waiting);
}

void Commands::hear_state(const v1::SnapshotPart& part, const Replica& replica) {
    if (state_) return state_->add(part);
    std::shared_ptr<const Structure> structure = replica.structure(part.structure_version());
    if (!structure) throw ProtocolError("a state came without its structure");
    state_.emplace(part, std::move(structure));
}

void Commands::hear_reply(const v1::Reply& reply) {
    const auto found = sent_.find(reply.number());
    if (found == sent_.end() && reply.number() <= resumed_at_) return;  // It came by the earlier connection too.
    if (found == sent_.end() || reply.number() > last_sent_) throw ProtocolError("a reply answers no command");
    settle(found->second, reply);
    sent_.erase(found);
}

void Commands::settle(Pending& pending, const v1::Reply& reply) {
    Promise& promise = pending.promise;
    if (reply.has_refusal()) {
        fail(promise, Refused(code_of(reply.refusal().reason()), printable(reply.refusal().message())));
    } else if (auto* receipt = std::get_if<std::promise<Receipt>>(&promise)) {
        receipt->set_value({.epoch = reply.epoch(), .tick = reply.tick()});
    } else if (auto* whole = std::get_if<std::promise<v1::Reply>>(&promise)) {
        whole->set_value(reply);
    } else if (!state_ && reply.number() <= resumed_at_) {
        unsent_.push_front(
            std::move(pending));  // The server keeps no state for a resume, and asking twice is harmless.
    } else {
        if (!state_ || !state_->whole()) throw ProtocolError("a reply came without its state");
        std::get<std::promise<Snapshot>>(promise).set_value(state_->take());
        state_.reset();
    }
}

void Commands::end(const ConnectionError& error) {
    ended_ = error;
    for (auto& [number, pending] : sent_) fail(pending.promise, error);
    for (Pending& pending : unsent_) fail(pending.promise, error);
    sent_.clear();
    unsent_.clear();
    last_sent_ = last_number_;
}

}  // namespace tautline
