#include "server/net/session/session.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "common/protocol/limits.hpp"
#include "common/security/secrets.hpp"
#include "server/net/session/routing.hpp"

namespace tautline::net {
namespace {

constexpr std::size_t probe_padding_overhead = 4;  // Its tag and length, and a longer length for the message around it.

constexpr std::size_t attachment_piece_bytes = 256 * 1024;

Messages pieces_of(const std::string& attachment) {
    Messages pieces;
    v1::ServerMessage message;
    for (std::size_t at = 0; at < attachment.size() || pieces.empty(); at += attachment_piece_bytes) {
        message.mutable_attachment()->set_bytes(attachment.substr(at, attachment_piece_bytes));
        pieces.push_back(message.SerializeAsString());
    }
    return pieces;
}

}  // namespace

Session::Session(SessionId id, std::shared_ptr<Lobby> lobby, Time now, Origin origin, Referral referral)
    : id_(id),
      lobby_(std::move(lobby)),
      origin_(std::move(origin)),
      deadline_(now + handshake_limit),
      referral_(std::move(referral)) {
    const std::optional<v1::Close> refusal = lobby_->begin_handshake(origin_);
    in_handshake_ = !refusal;
    if (refusal) close(*refusal);
}

void Session::receive(std::string_view bytes, Time now) {
    close_if_dismissed();
    if (close_reason_) return;
    v1::ClientMessage message;
    if (!parse(bytes, message)) return close(v1::Close::MALFORMED, "a message could not be decoded");
    if (message.has_hello() == welcomed()) {
        return close(v1::Close::MALFORMED, "a hello must be the first message, and only the first");
    }
    count_received(bytes.size());
    assert(now >= heard_ && "time never goes back");
    heard_ = now;
    if (message.has_hello()) no_repeats_ = message.hello().no_repeats();
    deadline_ = std::max(deadline_, now + (no_repeats_ ? prompt_interval : limits::silence));
    if (player_) acknowledge(message.answered());
    if (message.has_hello()) greet(message.hello(), message.answered(), now);
    if (message.has_every_tick() && outflow_) want_every_tick(message.every_tick());

    switch (message.kind_case()) {
        case v1::ClientMessage::kHello:
            return;
        case v1::ClientMessage::kCommand:
            return take_command(message.command(), now);
        case v1::ClientMessage::kPing: {
            v1::ServerMessage pong;
            pong.mutable_pong()->set_token(message.ping().token());
            pong_ = pong.SerializeAsString();
            return;
        }
        case v1::ClientMessage::kRoute:
            udp_wanted_ = message.route().udp();
            if (!udp_wanted_) outflow_->drop_datagrams();
            return;
        case v1::ClientMessage::kAck:
            outflow_->acknowledge(message.ack());
            return tell_room_of_repeats();
        case v1::ClientMessage::kPoint: {
            const Vec2 position = from_wire(message.point().position());
            const bool points = message.point().has_position() && is_finite(position);
            return player_->room->point(*player_, points ? std::optional(position) : std::nullopt);
        }
        case v1::ClientMessage::kProbe:
        case v1::ClientMessage::KIND_NOT_SET:
            return close(v1::Close::MALFORMED, "a message is of no kind that this server takes by TCP");
    }
}

void Session::acknowledge(std::uint64_t answered) {
    if (answered <= player_->commands.acknowledged()) return;
    player_->commands.acknowledge(answered);
    const ServedRoom& room = *player_->room;
    if (room.stores(*player_)) room.stored_players->acknowledge(player_->id, player_->commands.acknowledged());
}

void Session::greet(const v1::Hello& hello, std::uint64_t answered, Time now) {
    if (hello.protocol_version() != protocol_version) {
        return close(v1::Close::VERSION_MISMATCH,
                     "the server speaks protocol version " + std::to_string(protocol_version) +
                         " and the client version " + std::to_string(hello.protocol_version()) + "; update the " +
                         (hello.protocol_version() < protocol_version ? "client" : "server"));
    }
    if (referral_.refusal) return close(*referral_.refusal);
    Lobby::Entry entry = lobby_->admit(hello, id_, origin_, now, answered);
    if (entry.refusal) {
        const bool is_absent = entry.refusal->reason() == v1::Close::UNKNOWN_ROOM;
        return close(is_absent ? referral_.if_absent.value_or(*entry.refusal) : *entry.refusal);
    }

    assert(!player_ && "a session is welcomed once");
    end_handshake();
    replaced_ = entry.replaced;
    player_ = std::move(entry.player);
    ServedRoom& room = *player_->room;
    outflow_.emplace(room.feed, no_repeats_);
    if (hello.reports_losses()) outflow_->allow_chain();
    updates_.emplace(room, resumed() ? hello.resume().next_event() : room.events().end(), hello.people_changes());
    write_welcome(hello);
}

void Session::end_handshake() {
    if (std::exchange(in_handshake_, false)) lobby_->end_handshake(origin_);
}

void Session::write_welcome(const v1::Hello& hello) {
    v1::ServerMessage message;
    v1::Welcome& welcome = *message.mutable_welcome();
    welcome.set_protocol_version(protocol_version);
    welcome.set_session_id(number(id_));
    welcome.set_player_id(number(player_->id));
    welcome.set_resume_token(player_->resume_token);
    welcome.set_last_command(player_->commands.last_number());
    if (!referral_.is_passed_on && std::ranges::count(hello.datagram_formats(), v1::DATAGRAM_FORMAT_SEALED) > 0) {
        welcome.set_datagram_format(v1::DATAGRAM_FORMAT_SEALED);
        welcome.set_client_key(unguessable_bytes(datagram_key_bytes));
        welcome.set_server_key(unguessable_bytes(datagram_key_bytes));
        seal_.emplace(id_, welcome.server_key(), welcome.client_key());
    }
    welcome.set_snapshot_rate(player_->room->feed.snapshot_rate());
    welcome.set_snapshot_format(outflow_->choose_format(hello.snapshot_format()));
    welcome.set_command_window(limits::command_window);
    welcome.set_max_message_bytes(static_cast<std::uint32_t>(max_message_bytes()));
    welcome.set_silence_limit(to_seconds(limits::silence));
    *welcome.mutable_person() = player_->person;
    *welcome.mutable_room() = player_->room->info();
    welcome.set_room_name(player_->room->name());
    welcome.set_next_event(updates_->next_event());
    if (lobby_->group) welcome.mutable_servers()->Add(lobby_->group->servers.begin(), lobby_->group->servers.end());
    welcome_ = message.SerializeAsString();
}

std::size_t Session::max_message_bytes() const {
    return player_ && player_->is_host() ? limits::max_host_message_bytes : lobby_->admission().max_message_bytes;
}

void Session::take_command(const v1::Command& command, Time now) {
    assert(has_player() && "only the session that has the player speaks for it");
    // It is sent again, to the server that opens the room next.
    if (player_->room->is_leaving(*player_)) return;
    CommandLedger& ledger = player_->commands;
    if (command.number() != ledger.last_number() + 1) {
        if (command.number() != 0 && command.number() <= ledger.last_number()) return;  // A repeat.
        return close(v1::Close::MALFORMED, "command " + std::to_string(command.number()) + " came where " +
                                               std::to_string(ledger.last_number() + 1) + " was due");
    }
    if (ledger.open_commands() == limits::command_window) {
        return close(v1::Close::MALFORMED,
                     "more than " + std::to_string(limits::command_window) + " commands await their replies");
    }
    ledger.enter(verb_of(command).has_long_answer);
    if (ledger.open_bulky() > max_pending_bulk) {
        return deliver(room::refuse(
            command, v1::Refusal::BUSY,
            std::to_string(max_pending_bulk) + " requests for the state, or other long answers, are already waiting"));
    }
    const auto older = command.has_subscribe() ? std::optional(player_->subscription) : std::nullopt;
    if (std::optional<room::Outcome> outcome = route(command, *player_, *lobby_, now)) {
        deliver(std::move(*outcome));
    } else if (older) {
        updates_->resubscribe(*player_, *older);
    }
}

void Session::want_every_tick(bool wanted) {
    outflow_->want_every_tick(wanted);
    if (std::exchange(player_->wants_every_tick, wanted) != wanted) player_->room->recount(*player_);
}

void Session::tell_room_of_repeats() {
    if (has_player())
        player_->room->want_repeats(*player_, outflow_->wants_repeat() || updates_->awaits_readings(*player_));
}

std::optional<std::string> Session::receive_datagram(std::string_view bytes, const UdpAddress& from) {
    v1::ClientMessage message;
    const std::optional<std::string> opened = seal_ && !close_reason_ ? seal_->open(bytes) : std::nullopt;
    if (!opened || !parse(*opened, message)) return std::nullopt;
    count_received(bytes.size());
    if (message.has_ack()) {
        outflow_->acknowledge(message.ack());
        tell_room_of_repeats();
    }
    if (message.has_command() && has_player() && !player_->dismissal) {
        acknowledge(message.answered());
        // One that is early is no fault here. It will come again, and by TCP in any case.
        if (message.command().number() == player_->commands.last_number() + 1) take_command(message.command(), heard_);
    }
    if (!message.has_probe()) return std::nullopt;

    v1::ServerMessage answer;
    *answer.mutable_probe_answer() = udp_path_.answer(message.probe(), from);
    const std::size_t size = answer.ByteSizeLong();
    if (size > opened->size()) return std::nullopt;
    if (opened->size() > size + probe_padding_overhead) {
        answer.mutable_probe_answer()->mutable_padding()->resize(opened->size() - size - probe_padding_overhead);
    }
    return seal_->seal(answer.SerializeAsString());
}

void Session::deliver(room::Outcome outcome) {
    if (player_) lobby_->deliver(player_->id, std::move(outcome));
}

void Session::advance(Time now) {
    if (now < deadline_) return;
    if (welcomed() && now < heard_ + limits::silence) {
        owes_prompt_ = true;
        deadline_ = std::min(now + prompt_interval, heard_ + limits::silence);
        return;
    }
    close(v1::Close::SILENCE, welcomed()
                                  ? "the client sent nothing for " + std::to_string(limits::silence.count()) + " s"
                                  : "no hello came within " + std::to_string(handshake_limit.count()) + " s");
}

void Session::close(const v1::Close& why) {
    if (close_reason_) return;
    v1::ServerMessage farewell;
    close_reason_ = *farewell.mutable_close() = why;
    lobby_->metrics.count_dismissal(why.reason());
    farewell_ = farewell.SerializeAsString();

    outflow_.reset();
}

void Session::close_if_dismissed() {
    if (player_ && !has_player()) close(v1::Close::REPLACED, "the player has moved to another connection");
    if (player_ && player_->dismissal) close(*player_->dismissal);
}

void Session::count_received(std::size_t bytes) {
    lobby_->metrics.count_received(bytes);
    if (player_) player_->room->traffic.set_bytes_received(player_->room->traffic.bytes_received() + bytes);
}

void Session::count_sent(std::size_t bytes) {
    lobby_->metrics.count_sent(bytes);
    if (player_) player_->room->traffic.set_bytes_sent(player_->room->traffic.bytes_sent() + bytes);
}

void Session::leave(Time now) {
    end_handshake();
    if (has_player()) lobby_->leave(*player_, now);
}

std::optional<std::string> Session::take_outgoing() {
    std::optional<std::string> message = next_outgoing();
    if (message) count_sent(message->size());
    return message;
}

std::optional<std::string> Session::next_outgoing() {
    close_if_dismissed();
    if (welcome_ && player_->awaits_store) return std::exchange(farewell_, std::nullopt);
    if (welcome_) return std::exchange(welcome_, std::nullopt);
    if (pong_) return std::exchange(pong_, std::nullopt);
    if (std::optional<std::string> reply = take_reply()) return reply;
    if (close_reason_) return std::exchange(farewell_, std::nullopt);
    if (!welcomed()) return std::nullopt;
    if (std::exchange(owes_prompt_, false)) {
        v1::ServerMessage prompt;
        prompt.mutable_padding();
        return prompt.SerializeAsString();
    }

    if (outflow_->idle()) {
        outflow_->queue_ahead(updates_->take(*player_, false));
        outflow_->queue_latest(udp_wanted_ && udp_address() != nullptr);
        tell_room_of_repeats();
    }
    if (outflow_->idle()) return std::nullopt;
    return outflow_->take_message();
}

std::optional<std::string> Session::take_reply() {
    const room::Outcome* due = has_player() ? player_->commands.next_due() : nullptr;
    if (due == nullptr) return std::nullopt;
    // Only a state need wait for a long structure or snapshot to end.
    const bool waits_its_turn = outflow_ && (due->is_bulky() || due->follows_updates);
    if (waits_its_turn && !(due->state ? outflow_->idle() : outflow_->lets_pass())) return std::nullopt;

    room::Outcome outcome = player_->commands.take_due();
    // A closing session has no time for bulk. A client that resumes gets the reply alone, and asks again.
    if (outcome.is_bulky() && !outflow_) return take_reply();
    v1::ServerMessage message;
    *message.mutable_reply() = std::move(outcome.reply);
    if (!waits_its_turn) return message.SerializeAsString();

    outflow_->queue_ahead(updates_->take(*player_, true));
    Messages rest = outcome.attachment ? pieces_of(*outcome.attachment) : Messages();
    rest.push_back(message.SerializeAsString());
    if (outcome.state) {
        outflow_->queue_state(*outcome.state, std::move(rest));
    } else {
        outflow_->queue_ahead(std::move(rest));
    }
    return outflow_->take_message();
}

std::shared_ptr<const std::string> Session::take_unsealed_datagram() {
    std::shared_ptr<const std::string> message = outflow_->take_datagram();
    count_sent(message->size() + datagram_header_bytes);
    return message;
}

std::string Session::take_datagram() { return seal_->seal(*take_unsealed_datagram()); }

}  // namespace tautline::net
