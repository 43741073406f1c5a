#include "client/sdk/src/commands.hpp"

#include <utility>

#include <tautline/printable.hpp>

#include "common/protocol_error.hpp"
#include "common/utf8.hpp"

namespace tautline {
namespace {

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
    if (unanswered_.size() == max_unanswered) {
        return failed<Result>(
            Refused(ErrorCode::busy, std::to_string(max_unanswered) + " commands already await their answers"));
    }
    message.mutable_command()->set_number(last_number_ + 1);
    if (message.ByteSizeLong() > max_message_bytes_) {
        return failed<Result>(Refused(ErrorCode::over_limit, "the command is over the server's limit of " +
                                                                 std::to_string(max_message_bytes_) + " bytes"));
    }
    unsent_.push_back(message.SerializeAsString());
    std::promise<Result> promise;
    std::future<Result> future = promise.get_future();
    unanswered_.emplace(++last_number_, std::move(promise));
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

std::optional<std::string> Commands::take_outgoing() {
    if (unsent_.empty() || unanswered_.size() - unsent_.size() >= window_) return std::nullopt;
    std::string message = std::move(unsent_.front());
    unsent_.pop_front();
    return message;
}

void Commands::hear_state(const v1::SnapshotPart& part, const Replica& replica) {
    if (state_) return state_->add(part);
    std::shared_ptr<const Structure> structure = replica.structure(part.structure_version());
    if (!structure) throw ProtocolError("a state came without its structure");
    state_.emplace(part, std::move(structure));
}

void Commands::hear_reply(const v1::Reply& reply) {
    const auto found = unanswered_.find(reply.number());
    if (found == unanswered_.end() || reply.number() > last_number_ - unsent_.size()) {
        throw ProtocolError("a reply answers no command");
    }
    Promise& promise = found->second;
    if (reply.has_refusal()) {
        fail(promise, Refused(code_of(reply.refusal().reason()), printable(reply.refusal().message())));
    } else if (auto* receipt = std::get_if<std::promise<Receipt>>(&promise)) {
        receipt->set_value({.epoch = reply.epoch(), .tick = reply.tick()});
    } else {
        if (!state_ || !state_->whole()) throw ProtocolError("a reply came without its state");
        std::get<std::promise<Snapshot>>(promise).set_value(state_->take());
        state_.reset();
    }
    unanswered_.erase(found);
}

void Commands::end(const ConnectionError& error) {
    ended_ = error;
    for (auto& [number, promise] : unanswered_) fail(promise, error);
    unanswered_.clear();
    unsent_.clear();
}

}  // namespace tautline
