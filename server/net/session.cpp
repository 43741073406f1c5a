#include "server/net/session.hpp"

#include <algorithm>
#include <utility>

#include "common/limits.hpp"

namespace tautline::net {
namespace {

constexpr std::size_t padding_overhead = 4;  // Its tag and length, and a longer length for the message around it.

}  // namespace

Session::Session(SessionId id, Feed& feed, SubmitCommand submit, Time now)
    : id_(id), feed_(&feed), submit_(std::move(submit)), deadline_(now + handshake_limit), outflow_(feed) {}

void Session::receive(std::string_view bytes, Time now) {
    if (close_reason_) return;
    v1::ClientMessage message;
    if (!parse(bytes, message)) return close(v1::Close::MALFORMED, "a message could not be decoded");
    if (message.has_hello() == welcomed_) {
        return close(v1::Close::MALFORMED, "a hello must be the first message, and only the first");
    }
    deadline_ = now + limits::silence;

    switch (message.kind_case()) {
        case v1::ClientMessage::kHello:
            return greet(message.hello());
        case v1::ClientMessage::kCommand:
            return take_command(message.command());
        case v1::ClientMessage::kPing: {
            v1::ServerMessage pong;
            pong.mutable_pong()->set_token(message.ping().token());
            pong_ = pong.SerializeAsString();
            return;
        }
        case v1::ClientMessage::kRoute:
            udp_wanted_ = message.route().udp();
            if (!udp_wanted_) outflow_.drop_datagrams();
            return;
        case v1::ClientMessage::kProbe:
        case v1::ClientMessage::KIND_NOT_SET:
            return close(v1::Close::MALFORMED, "a message is of no kind that this server takes by TCP");
    }
}

void Session::greet(const v1::Hello& hello) {
    if (hello.protocol_version() != protocol_version) {
        return close(v1::Close::VERSION_MISMATCH,
                     "the server speaks protocol version " + std::to_string(protocol_version) +
                         " and the client version " + std::to_string(hello.protocol_version()) + "; update the " +
                         (hello.protocol_version() < protocol_version ? "client" : "server"));
    }
    welcomed_ = true;
    datagrams_agreed_ = std::ranges::count(hello.datagram_formats(), v1::DATAGRAM_FORMAT_PLAIN) > 0;

    v1::ServerMessage message;
    v1::Welcome& welcome = *message.mutable_welcome();
    welcome.set_protocol_version(protocol_version);
    welcome.set_session_id(number(id_));
    welcome.set_datagram_format(datagrams_agreed_ ? v1::DATAGRAM_FORMAT_PLAIN : v1::DATAGRAM_FORMAT_NONE);
    welcome.set_snapshot_rate(feed_->snapshot_rate());
    welcome.set_command_window(limits::command_window);
    welcome.set_max_message_bytes(limits::max_client_message_bytes);
    welcome.set_silence_limit(to_seconds(limits::silence));
    welcome_ = message.SerializeAsString();
}

void Session::take_command(const v1::Command& command) {
    if (command.number() != last_command_ + 1) {
        return close(v1::Close::MALFORMED, "command " + std::to_string(command.number()) + " came where " +
                                               std::to_string(last_command_ + 1) + " was due");
    }
    if (pending_commands_ == limits::command_window) {
        return close(v1::Close::MALFORMED,
                     "more than " + std::to_string(limits::command_window) + " commands await their replies");
    }
    ++last_command_;
    ++pending_commands_;

    if (command.has_get_state() && pending_states_ == max_pending_states) {
        deliver(room::refuse(command, v1::Refusal::BUSY,
                             std::to_string(max_pending_states) + " requests for the state already await answers"));
    } else if (!submit_(id_, command)) {
        deliver(room::refuse(command, v1::Refusal::BUSY, "the room cannot take more commands now; try again"));
    } else if (command.has_get_state()) {
        ++pending_states_;
    }
}

std::optional<std::string> Session::receive_datagram(std::string_view bytes, const UdpAddress& from) {
    v1::ClientMessage message;
    if (close_reason_ || !datagrams_agreed_ || !parse(bytes, message) || !message.has_probe()) return std::nullopt;

    v1::ServerMessage answer;
    *answer.mutable_probe_answer() = udp_path_.answer(message.probe(), from);
    const std::size_t size = answer.ByteSizeLong();
    if (size > bytes.size()) return std::nullopt;
    if (bytes.size() > size + padding_overhead) {
        answer.mutable_probe_answer()->mutable_padding()->resize(bytes.size() - size - padding_overhead);
    }
    return write_datagram({id_, answer.SerializeAsString()});
}

void Session::deliver(room::Outcome outcome) {
    if (!close_reason_) outcomes_.push_back(std::move(outcome));
}

void Session::advance(Time now) {
    if (now < deadline_) return;
    close(v1::Close::SILENCE, welcomed_
                                  ? "the client sent nothing for " + std::to_string(limits::silence.count()) + " s"
                                  : "no hello came within " + std::to_string(handshake_limit.count()) + " s");
}

void Session::close(v1::Close::Reason reason, const std::string& message) {
    if (close_reason_) return;
    v1::ServerMessage farewell;
    farewell.mutable_close()->set_reason(reason);
    farewell.mutable_close()->set_message(message);
    close_reason_ = farewell.close();
    farewell_ = farewell.SerializeAsString();

    std::erase_if(outcomes_, [](const room::Outcome& outcome) { return outcome.state != nullptr; });
    outflow_ = Outflow(*feed_);
}

std::optional<std::string> Session::take_outgoing() {
    if (welcome_) return std::exchange(welcome_, std::nullopt);
    if (pong_) return std::exchange(pong_, std::nullopt);
    if (std::optional<std::string> reply = take_reply()) return reply;
    if (close_reason_) return std::exchange(farewell_, std::nullopt);
    if (!welcomed_) return std::nullopt;

    if (outflow_.idle()) outflow_.queue_latest(udp_wanted_ && udp_address() != nullptr);
    if (outflow_.idle()) return std::nullopt;
    return outflow_.take_message();
}

std::optional<std::string> Session::take_reply() {
    // A plain reply need not wait for a long snapshot to end, but a state does.
    if (outcomes_.empty() || (outcomes_.front().state && !outflow_.idle())) return std::nullopt;

    room::Outcome outcome = std::move(outcomes_.front());
    outcomes_.pop_front();
    --pending_commands_;
    v1::ServerMessage message;
    *message.mutable_reply() = std::move(outcome.reply);
    if (!outcome.state) return message.SerializeAsString();

    --pending_states_;
    outflow_.queue_state(*outcome.state, message.SerializeAsString());
    return outflow_.take_message();
}

std::string Session::take_datagram() { return write_datagram({id_, outflow_.take_datagram()}); }

}  // namespace tautline::net
