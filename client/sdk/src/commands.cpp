#include "client/sdk/src/commands.hpp"

#include <algorithm>
#include <iterator>
#include <tuple>
#include <utility>

#include <tautline/printable.hpp>

#include "client/sdk/src/requests.hpp"
#include "common/generated/verbs.hpp"
#include "common/protocol/framing.hpp"
#include "common/protocol/limits.hpp"
#include "common/protocol/protocol_error.hpp"

namespace tautline {
namespace {

constexpr std::size_t numbering_bytes = 28;  // The most that a command's number, its length and `answered` add.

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
        case v1::Refusal::FORBIDDEN:
            return ErrorCode::forbidden;
        case v1::Refusal::UNKNOWN_ROOM:
            return ErrorCode::unknown_room;
        case v1::Refusal::UNKNOWN_PERSON:
            return ErrorCode::unknown_person;
        case v1::Refusal::CANNOT_STORE:
            return ErrorCode::cannot_store;
        case v1::Refusal::NOT_STORED:
            return ErrorCode::not_stored;
        case v1::Refusal::BARRIER_TIMEOUT:
            return ErrorCode::barrier_timeout;
        case v1::Refusal::UNKNOWN_STATE:
            return ErrorCode::unknown_state;
        case v1::Refusal::NOTHING_TO_UNDO:
            return ErrorCode::nothing_to_undo;
        case v1::Refusal::CHANGED_SINCE:
            return ErrorCode::changed_since;
        case v1::Refusal::NEEDS_FORCE:
            return ErrorCode::needs_force;
        default:
            return ErrorCode::refused;
    }
}

/// What `send` gives, or else a future that holds its refusal.
std::future<Receipt> future_of(const auto& send) {
    try {
        return send();
    } catch (const Refused&) {
        std::promise<Receipt> refused;
        refused.set_exception(std::current_exception());
        return refused.get_future();
    }
}

}  // namespace

Commands::Commands(const v1::Welcome& welcome)
    : window_(welcome.command_window()), max_message_bytes_(welcome.max_message_bytes()) {}

void Commands::submit(Pending pending, const Ticketer& ticketer) {
    const auto refuse = [&pending](ErrorCode code, const std::string& message) {
        pending.fail(std::make_exception_ptr(Refused(code, message)));
    };
    if (ended_) return pending.fail(std::make_exception_ptr(*ended_));
    if (unsent_.size() + sent_.size() >= max_unanswered) {
        return refuse(ErrorCode::busy, std::to_string(max_unanswered) + " commands already await their answers");
    }
    if (pending.command.ByteSizeLong() + numbering_bytes > max_message_bytes_) {
        return refuse(ErrorCode::over_limit,
                      "the command is over the server's limit of " + std::to_string(max_message_bytes_) + " bytes");
    }
    if (pending.command.has_grab()) grab_ = pending.command;
    if (pending.command.has_let_go()) grab_.reset();
    if (ticketer) pending.ticket = ticketer(pending.command);
    unsent_.push_back(std::move(pending));
}

std::future<Receipt> Commands::push(const BodyRef& body, Vec2 impulse, const Ticketer& ticketer) {
    return future_of([&] { return send(request::push(body, impulse), receipt_of, ticketer); });
}

std::future<Receipt> Commands::grab(const BodyRef& body, Vec2 target, const Ticketer& ticketer) {
    return future_of([&] { return send(request::grab(body, target), receipt_of, ticketer); });
}

std::future<Snapshot> Commands::get_state() {
    v1::Command command;
    command.mutable_get_state();
    return send(std::move(command), state_of);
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

std::uint64_t Commands::next_copy() const {
    const auto next = sent_.upper_bound(last_copied_);
    if (next == sent_.end() || next->first > last_sent_ || next->first > answered() + max_copied) return 0;
    const v1::Command& command = next->second.command;
    const bool fits = command.ByteSizeLong() + numbering_bytes + datagram_header_bytes <= limits::max_datagram_bytes;
    const bool is_step = command.has_step() || command.has_step_copies();  // A copy of each would slow a bot.
    return fits && !is_step ? next->first : 0;
}

std::optional<std::string> Commands::take_copy() {
    const std::uint64_t number = next_copy();
    if (number == 0) return std::nullopt;
    return write(last_copied_ = number);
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
    attachment_.reset();
    // If the room still shows it, the server had not noticed the break, and lets go only now.
    const auto& grabs = welcome.room().grabs();
    if (grab_ && std::ranges::count(grabs, welcome.person().id(), &v1::Claim::person) > 0) std::ignore = send(*grab_);
}

void Commands::start_over(const v1::Welcome& welcome, const ConnectionError& error) {
    for (auto& [number, pending] : sent_) pending.fail(std::make_exception_ptr(error));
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

void Commands::hear_attachment(const v1::Attachment& piece) {
    std::string& bytes = attachment_ ? *attachment_ : attachment_.emplace();
    if (bytes.size() + piece.bytes().size() > limits::max_attachment_bytes)
        throw ProtocolError("an attachment is too long");
    bytes += piece.bytes();
}

std::uint64_t Commands::ticket_of(std::uint64_t number) const {
    const auto found = sent_.find(number);
    return found != sent_.end() ? found->second.ticket : 0;
}

void Commands::hear_reply(const v1::Reply& reply) {
    const auto found = sent_.find(reply.number());
    if (found == sent_.end() && reply.number() <= resumed_at_) return;  // It came by the earlier connection too.
    if (found == sent_.end() || reply.number() > last_sent_) throw ProtocolError("a reply answers no command");
    last_reply_ = std::max(last_reply_, reply.number());
    settle(found->second, reply);
    sent_.erase(found);
}

void Commands::settle(Pending& pending, const v1::Reply& reply) {
    if (reply.has_refusal()) {
        const v1::Refusal& refusal = reply.refusal();
        return pending.fail(std::make_exception_ptr(Refused(code_of(refusal.reason()), printable(refusal.message()))));
    }
    v1::Command& command = pending.command;
    const Verb verb = verb_of(command);
    const bool lacks_bulk = verb.answers_with_state ? !state_ : verb.has_long_answer && !attachment_;
    if (lacks_bulk && reply.number() <= resumed_at_) {
        // The server keeps no long answer for a resume. Asking twice is harmless, but stepping twice is not.
        if (command.has_step()) {
            pending.step_reply = reply;
            command.mutable_get_state();
        }
        if (command.has_step_copies()) {
            const std::uint64_t id = command.step_copies().id();
            command.mutable_step_copies()->Clear();
            command.mutable_step_copies()->set_id(id);
        }
        return unsent_.push_front(std::move(pending));
    }
    Answer answer{.reply = pending.step_reply.value_or(reply), .lost_events = pending.step_reply.has_value()};
    if (verb.answers_with_state && state_ && state_->whole())
        answer.state = std::exchange(state_, std::nullopt)->take();
    if (verb.has_long_answer) answer.attachment = std::exchange(attachment_, std::nullopt);
    pending.succeed(std::move(answer));
}

void Commands::end(const ConnectionError& error) {
    ended_ = error;
    for (auto& [number, pending] : sent_) pending.fail(std::make_exception_ptr(error));
    for (Pending& pending : unsent_) pending.fail(std::make_exception_ptr(error));
    sent_.clear();
    unsent_.clear();
    last_sent_ = last_number_;
}

}  // namespace tautline
