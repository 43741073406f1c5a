#include "client/sdk/src/client_session.hpp"

#include <algorithm>
#include <utility>

#include <tautline/printable.hpp>

#include "client/sdk/src/bounded.hpp"
#include "client/sdk/src/requests.hpp"
#include "common/protocol/limits.hpp"
#include "common/protocol/protocol_error.hpp"
#include "common/protocol/subscription.hpp"
#include "common/security/password.hpp"
#include "common/security/secrets.hpp"
#include "common/utf8.hpp"

namespace tautline {
namespace {

constexpr std::chrono::milliseconds ping_interval{1000};
constexpr std::chrono::seconds busy_ping_interval{4};     // While replies show that the connection is alive.
constexpr std::chrono::milliseconds repeat_interval{50};  // For commands by UDP; a quarter of TCP's shortest.
constexpr Duration first_redial_wait = std::chrono::milliseconds(100);  // Doubles with each failure.
constexpr Duration max_redial_wait = std::chrono::seconds(2);
// Another server may have the room by then. It is over the longest wait for a pong, and for a room to be found.
constexpr std::chrono::seconds silence_limit_in_group{5};
constexpr double round_trip_smoothing = 0.25;  // The weight of the latest measurement.

ErrorCode code_of(v1::Close::Reason reason) {
    switch (reason) {
        case v1::Close::VERSION_MISMATCH:
            return ErrorCode::version_mismatch;
        case v1::Close::MALFORMED:
        case v1::Close::MESSAGE_TOO_LARGE:
            return ErrorCode::protocol_error;
        case v1::Close::SILENCE:
        case v1::Close::REPLACED:
            return ErrorCode::connection_lost;
        case v1::Close::SERVER_FULL:
            return ErrorCode::server_full;
        case v1::Close::SERVER_STOPPING:
            return ErrorCode::server_stopped;
        case v1::Close::WRONG_PASSWORD:
            return ErrorCode::wrong_password;
        case v1::Close::TOO_MANY_ATTEMPTS:
            return ErrorCode::too_many_attempts;
        case v1::Close::TLS_REQUIRED:
            return ErrorCode::tls_required;
        case v1::Close::WRONG_TOKEN:
            return ErrorCode::wrong_token;
        case v1::Close::UNKNOWN_ROOM:
            return ErrorCode::unknown_room;
        case v1::Close::ROOM_CLOSED:
            return ErrorCode::room_closed;
        case v1::Close::KICKED:
            return ErrorCode::kicked;
        case v1::Close::BAD_PROFILE:
            return ErrorCode::invalid;
        case v1::Close::LOCKED:
            return ErrorCode::locked;
        case v1::Close::MOVED:
            return ErrorCode::moved;
        case v1::Close::ROOM_FULL:
            return ErrorCode::room_full;
        case v1::Close::WRONG_CODE:
            return ErrorCode::wrong_code;
        default:
            return ErrorCode::refused;
    }
}

bool may_pass(ErrorCode code) {
    return code == ErrorCode::connection_lost || code == ErrorCode::server_full || code == ErrorCode::server_stopped ||
           code == ErrorCode::too_many_attempts;
}

v1::Hello greeting_for(const ClientOptions& options) {
    validate_secrets(options.password, options.host_token);
    const auto check = [](const std::string& what, const std::string& text, bool must_be_text) {
        if (text.size() <= limits::max_password_bytes && (!must_be_text || is_utf8(text))) return;
        throw std::invalid_argument(what + " must be at most " + std::to_string(limits::max_password_bytes) + " bytes" +
                                    (must_be_text ? " of UTF-8" : ""));
    };
    check("a room's name", options.room, true);
    check("a name", options.name, true);
    check("a code", options.code, true);
    check("a key", options.key, false);

    v1::Hello hello;
    hello.set_protocol_version(protocol_version);
    hello.set_password(options.password);
    hello.set_resumable(options.reconnect_limit.count() > 0);
    if (options.transport != Transport::tcp) hello.add_datagram_formats(v1::DATAGRAM_FORMAT_SEALED);
    if (options.snapshots == SnapshotForm::compact) hello.set_snapshot_format(v1::SNAPSHOT_FORMAT_COMPACT);
    hello.set_room(options.room);
    hello.set_code(options.code);
    hello.set_host_token(options.host_token);
    hello.set_spectator(options.spectator);
    hello.set_key(options.key.empty() ? unguessable_token() : options.key);  // The same person after a restart.
    if (!options.name.empty()) hello.mutable_profile()->set_name(options.name);
    if (options.color) hello.mutable_profile()->set_color(*options.color);
    *hello.mutable_subscription() = request::subscription(options.subscription);
    hello.set_people_changes(true);
    hello.set_no_repeats(true);
    hello.set_reports_losses(true);
    hello.set_tells_last_reply(true);
    return hello;
}

}  // namespace

ClientSession::ClientSession(std::string server, const ClientOptions& options)
    : server_(std::move(server)),
      transport_(options.transport),
      history_bytes_(options.history_bytes),
      asks_for_repeats_(options.asks_for_repeats),
      low_latency_(options.low_latency),
      reconnect_limit_(bounded(options.reconnect_limit)),
      greeting_(greeting_for(options)) {}

void ClientSession::start(Time now) {
    if (status_.ended) return;
    connected_ = true;
    welcome_.reset();
    seal_.reset();
    udp_.reset();
    ping_.reset();
    server_told_udp_ = repeat_asked_ = repeat_due_ = false;
    started_ = heard_by_tcp_ = now;

    v1::ClientMessage message;
    *message.mutable_hello() = greeting_;
    message.mutable_hello()->set_follows_redirects(transport_ != Transport::tcp && itinerary_.may_redirect());
    if (draws_) message.set_every_tick(true);
    if (!resume_token_.empty()) {
        message.set_answered(commands_->answered());
        message.mutable_hello()->mutable_resume()->set_last_reply(commands_->last_reply());
        message.mutable_hello()->mutable_resume()->set_player_id(status_.player);
        message.mutable_hello()->mutable_resume()->set_token(resume_token_);
        message.mutable_hello()->mutable_resume()->set_next_event(room_.next_event);
    }
    hello_ = message.SerializeAsString();
}

void ClientSession::receive(std::string_view bytes, Time now) {
    if (!connected_) return;
    heard_by_tcp_ = now;
    try {
        v1::ServerMessage message;
        if (!parse(bytes, message)) throw ProtocolError("a message could not be decoded");
        handle(message, now);
        update_status();
    } catch (const ProtocolError& error) {
        end_as_garbled(error.what());
    }
}

void ClientSession::handle(const v1::ServerMessage& message, Time now) {
    if (message.has_close()) return hear_close(message.close(), now);
    if (message.has_welcome() == welcome_.has_value()) throw ProtocolError("the welcome is missing or repeated");

    switch (message.kind_case()) {
        case v1::ServerMessage::kWelcome:
            return hear_welcome(message.welcome(), now);
        case v1::ServerMessage::kStructure:
            world_has_begun_ = true;
            return replica_->add(message.structure(), now);
        case v1::ServerMessage::kSnapshot:
            return hear_snapshot(message.snapshot(), now);
        case v1::ServerMessage::kState:
            return commands_->hear_state(message.state(), *replica_);
        case v1::ServerMessage::kReply:
            return hear_reply(message.reply(), now);
        case v1::ServerMessage::kPong:
            return hear_pong(message.pong(), now);
        case v1::ServerMessage::kAttachment:
            return commands_->hear_attachment(message.attachment());
        default:
            return room_.hear(message);  // A newer server may send kinds that this client can do without.
    }
}

void ClientSession::hear_welcome(const v1::Welcome& welcome, Time now) {
    if (welcome.protocol_version() != protocol_version) {
        return end(ErrorCode::version_mismatch,
                   server_ + " speaks protocol version " + std::to_string(welcome.protocol_version()) +
                       " and this client version " + std::to_string(protocol_version) + "; update the older one");
    }
    const double rate = welcome.snapshot_rate();
    if (!(rate >= limits::min_snapshot_rate && rate <= limits::max_snapshot_rate) || welcome.command_window() == 0) {
        throw ProtocolError("the welcome has a value out of range");
    }
    if (transport_ == Transport::udp && welcome.datagram_format() != v1::DATAGRAM_FORMAT_SEALED) {
        return end(ErrorCode::cannot_connect, server_ + " offers this client no UDP; use the transport auto or tcp");
    }
    if (transport_ != Transport::tcp && welcome.datagram_format() == v1::DATAGRAM_FORMAT_SEALED) {
        seal_.emplace(SessionId{welcome.session_id()}, welcome.client_key(), welcome.server_key());
    }
    welcome_ = welcome;
    is_in_group_ = welcome.servers_size() > 1;
    itinerary_.arrive({welcome.servers().begin(), welcome.servers().end()});
    take_place(welcome);
    status_.round_trip = now - started_;
    last_ping_ = now;
    next_ping_ = now + ping_interval;
}

void ClientSession::take_place(const v1::Welcome& welcome) {
    const bool resumed = !resume_token_.empty() && welcome.player_id() == status_.player;
    room_.hear_welcome(welcome, replica_ && !resumed && wants_events(greeting_.subscription()));
    // A room counts its snapshots anew on each server that opens it.
    if (replica_ && !replica_->timeline().empty()) former_sequence_ = replica_->timeline().newest().sequence;
    if (!replica_) {
        replica_.emplace(welcome.snapshot_rate(), history_bytes_, cache_);
        commands_.emplace(welcome);
    } else if (resumed) {
        replica_->restart(welcome.snapshot_rate());
        commands_->resume(welcome);
    } else {
        replica_->restart(welcome.snapshot_rate());
        commands_->start_over(welcome, {ErrorCode::outcome_unknown,
                                        server_ + " restarted, or forgot this client, before it answered; the command "
                                                  "may or may not have applied, and was not sent again"});
    }
    if (!welcome.room_name().empty()) greeting_.set_room(welcome.room_name());
    status_.room = greeting_.room();
    status_.player = welcome.player_id();
    resume_token_ = welcome.resume_token();
}

void ClientSession::hear_snapshot(const v1::SnapshotPart& part, Time now) {
    const std::uint64_t before = replica_->snapshots_received();
    replica_->add(part, now);
    if (replica_->snapshots_received() == before) return;
    // Probing waits for the first snapshot, which datagrams would otherwise overtake and cut short.
    if (!udp_ && seal_) {
        udp_.emplace(welcome_->snapshot_rate(), transport_ == Transport::automatic, now);
        heard_by_udp_ = now;
    }
    if (udp_) udp_->expect_snapshots(replica_->latest()->clock_speed != 0, now);
    repeat_asked_ = false;
    if (repeat_watchers > 0) ask_for_repeat();
}

bool ClientSession::ask_for_repeat() {
    if (!asks_for_repeats_ || repeat_asked_ || !knows_world() || replica_->latest()->clock_speed != 0) return false;
    repeat_asked_ = repeat_due_ = true;
    return true;
}

bool ClientSession::note_drawing(Time now) {
    if (!low_latency_ || std::exchange(draws_, true)) return false;
    replica_->expect_every_tick();
    if (connected_ && welcome_) ping(now);
    return true;
}

std::uint64_t ClientSession::guess_at(const v1::Command& command, Time now) {
    return draws_ && connected_ && knows_world() ? guesses_.note(command, *replica_, room_, now) : 0;
}

void ClientSession::hear_reply(const v1::Reply& reply, Time now) {
    next_ping_ = std::min(now + 2 * ping_interval, last_ping_ + busy_ping_interval);
    guesses_.hear_answer(commands_->ticket_of(reply.number()), reply);
    commands_->hear_reply(reply);
}

void ClientSession::ping(Time now) {
    v1::ClientMessage message;
    message.mutable_ping()->set_token(static_cast<std::uint64_t>((now - started_).count()));
    message.set_answered(commands_->answered());
    if (draws_) message.set_every_tick(true);
    ping_ = message.SerializeAsString();
    last_ping_ = now;
    next_ping_ = now + ping_interval;
}

void ClientSession::hear_close(const v1::Close& close, Time now) {
    if (close.reason() == v1::Close::ELSEWHERE && !welcome_ && itinerary_.may_redirect()) {
        try {
            itinerary_.redirect(close.server());
        } catch (const std::invalid_argument& error) {
            throw ProtocolError(error.what());
        }
        connected_ = false;
        is_hurried_ = true;
        return;
    }
    const ConnectionError error(code_of(close.reason()), server_ + ": " + printable(close.message()));
    status_.moved_to = close.room();
    may_pass(error.code()) ? interrupt(error, now) : end(error.code(), error.what());
}

void ClientSession::hear_pong(const v1::Pong& pong, Time now) {
    const auto age = static_cast<std::uint64_t>((now - started_).count());
    if (pong.token() > age) throw ProtocolError("a pong answers no ping");
    const Duration round_trip(static_cast<Duration::rep>(age - pong.token()));
    status_.round_trip += round_trip_smoothing * (round_trip - status_.round_trip);
}

void ClientSession::receive_datagram(std::string_view bytes, Time now) {
    const std::optional<std::string> opened = udp_ && connected_ ? seal_->open(bytes) : std::nullopt;
    v1::ServerMessage message;
    if (!opened || !parse(*opened, message)) return;
    heard_by_udp_ = now;

    if (message.has_probe_answer()) udp_->hear_answer(message.probe_answer(), now);
    if (message.has_snapshot()) {
        const std::uint64_t before = replica_->latest()->sequence;
        // An older server also sends a world that stands still this way.
        if (message.snapshot().sequence() > before) udp_->expect_snapshots(true, now);
        try {
            replica_->add(message.snapshot(), now, /*by_udp=*/true);
        } catch (const ProtocolError&) {
            return;  // A damaged datagram counts as lost.
        }
        if (replica_->latest()->sequence != before) udp_->hear_whole_snapshot(now);
    }
    update_status();
}

void ClientSession::update_status() {
    if (!connected_) return;
    status_.transport = uses_udp() ? Transport::udp : Transport::tcp;
    if (!knows_world() || (transport_ == Transport::udp && !uses_udp())) return;
    joined_ = true;
    status_.reconnecting.reset();
}

std::chrono::seconds ClientSession::silence_limit() const {
    return is_in_group_ ? silence_limit_in_group : limits::silence;
}

void ClientSession::advance(Time now) {
    if (!connected_) return;
    if (now >= heard_by_tcp_ + silence_limit()) {
        return lose_connection("it sent nothing for " + std::to_string(silence_limit().count()) + " s", now);
    }
    if (welcome_ && now >= next_ping_) ping(now);
    if (!udp_) return;
    if (transport_ == Transport::udp && now >= heard_by_udp_ + udp_silence_limit) return interrupt(lack_of_udp(), now);
    if (now >= next_repeat_) {
        commands_->repeat_copies();
        next_repeat_ = now + repeat_interval;
    }
    udp_->advance(now);
    update_status();
}

Time ClientSession::deadline() const {
    // Pings are frequent enough to serve the limits on silence too.
    if (!welcome_) return heard_by_tcp_ + silence_limit();
    if (!udp_) return next_ping_;
    return std::min(
        {next_ping_, udp_->deadline(), sends_copies() && commands_->awaits_replies() ? next_repeat_ : Time::max()});
}

std::optional<std::string> ClientSession::take_outgoing() {
    if (!connected_) return std::nullopt;
    if (hello_) return std::exchange(hello_, std::nullopt);
    if (!welcome_) return std::nullopt;
    if (ping_) return std::exchange(ping_, std::nullopt);
    if (server_told_udp_ != uses_udp()) {
        server_told_udp_ = uses_udp();
        v1::ClientMessage message;
        message.mutable_route()->set_udp(server_told_udp_);
        return message.SerializeAsString();
    }
    if (std::optional<std::string> ack = uses_udp() ? std::nullopt : replica_->take_ack()) return ack;
    if (std::exchange(repeat_due_, false)) {
        v1::ClientMessage message;
        message.mutable_ack();
        return message.SerializeAsString();
    }
    if (point_) return std::exchange(point_, std::nullopt);
    return commands_->take_outgoing();
}

std::optional<std::string> ClientSession::take_datagram() {
    if (!udp_ || !connected_) return std::nullopt;
    std::optional<std::string> message = udp_->take_probe();
    if (!message && sends_copies()) message = commands_->take_copy();
    if (!message && uses_udp()) message = replica_->take_ack();
    if (!message) return std::nullopt;
    return seal_->seal(*message);
}

void ClientSession::point(std::optional<Vec2> position) {
    v1::ClientMessage message;
    message.mutable_point();
    if (position) to_wire(*position, message.mutable_point()->mutable_position());
    point_ = message.SerializeAsString();
}

void ClientSession::remember(const v1::Profile& profile) {
    greeting_.mutable_profile()->MergeFrom(profile);
    if (profile.has_name()) room_.me.name = profile.name();
    if (profile.has_color()) room_.me.color = profile.color();
}

void ClientSession::end(ErrorCode code, const std::string& message) {
    if (status_.ended) return;
    connected_ = false;
    guesses_.give_up();
    status_.reconnecting.reset();
    status_.ended.emplace(code, message);
    if (commands_) commands_->end(*status_.ended);
}

void ClientSession::interrupt(const ConnectionError& cause, Time now) {
    if (status_.ended) return;
    is_hurried_ = itinerary_.is_redirected();
    itinerary_.move_on();
    if (!is_hurried_ && (!joined_ || reconnect_limit_ == Duration{})) return end(cause.code(), cause.what());
    connected_ = false;
    is_hurried_ = is_hurried_ || (itinerary_.detour() && status_.reconnecting);
    if (is_hurried_) return;
    guesses_.give_up();
    if (!status_.reconnecting) {
        status_.reconnecting = cause;
        interrupted_ = now;
        redial_wait_ = first_redial_wait;
    } else if (now - interrupted_ < reconnect_limit_) {
        redial_wait_ = std::min(2 * redial_wait_, max_redial_wait);
    } else {
        end(status_.reconnecting->code(),
            std::string(status_.reconnecting->what()) + "; gave up reconnecting (" + cause.what() + ')');
    }
}

void ClientSession::lose_connection(const std::string& cause, Time now) {
    if (welcome_)
        return interrupt({ErrorCode::connection_lost, "lost the connection to " + server_ + ": " + cause}, now);
    interrupt({ErrorCode::cannot_connect, "cannot join " + server_ + ": " + cause + "; is it a Tautline server?"}, now);
}

void ClientSession::fail_to_connect(const std::string& cause, Time now) {
    interrupt({ErrorCode::cannot_connect, "cannot connect to " + server_ + ": " + cause}, now);
}

void ClientSession::fail_tls(const std::string& cause, Time now) {
    // A stream that was damaged on the way is worth another try, but a server that cannot be trusted is not.
    if (welcome_) return lose_connection(cause, now);
    if (itinerary_.detour()) return fail_to_connect(cause, now);  // Its certificate may be for another name.
    end(ErrorCode::tls_failed, "cannot join " + server_ + ": " + cause);
}

void ClientSession::end_as_garbled(const std::string& cause) {
    end(ErrorCode::protocol_error, welcome_ ? server_ + " broke the protocol: " + cause
                                            : server_ + " answered, but not as a Tautline server; check the port");
}

ConnectionError ClientSession::lack_of_udp() const {
    return {joined_ ? ErrorCode::connection_lost : ErrorCode::cannot_connect,
            "UDP does not get through to " + server_ + "; open that port for UDP, or use the transport auto or tcp"};
}

void ClientSession::give_up_joining() {
    if (knows_world()) return end(ErrorCode::cannot_connect, lack_of_udp().what());
    end(ErrorCode::cannot_connect,
        "cannot join " + server_ +
            (welcome_ ? ": its world did not arrive in time; allow a longer timeout"
                      : ": no answer in time; check the address, and that no firewall is in the way"));
}

}  // namespace tautline
