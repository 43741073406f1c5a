#include "client/sdk/src/client_session.hpp"

#include <algorithm>
#include <utility>

#include <tautline/printable.hpp>

#include "common/limits.hpp"
#include "common/protocol_error.hpp"

namespace tautline {
namespace {

constexpr std::chrono::milliseconds ping_interval{500};
constexpr double round_trip_smoothing = 0.25;  // The weight of the latest measurement.

ErrorCode code_of(v1::Close::Reason reason) {
    switch (reason) {
        case v1::Close::VERSION_MISMATCH:
            return ErrorCode::version_mismatch;
        case v1::Close::MALFORMED:
        case v1::Close::MESSAGE_TOO_LARGE:
            return ErrorCode::protocol_error;
        case v1::Close::SILENCE:
            return ErrorCode::connection_lost;
        case v1::Close::SERVER_FULL:
            return ErrorCode::server_full;
        case v1::Close::SERVER_STOPPING:
            return ErrorCode::server_stopped;
        default:
            return ErrorCode::refused;
    }
}

}  // namespace

ClientSession::ClientSession(std::string server, Transport transport)
    : server_(std::move(server)), transport_(transport) {}

void ClientSession::start(Time now) {
    started_ = heard_by_tcp_ = now;
    v1::ClientMessage message;
    message.mutable_hello()->set_protocol_version(protocol_version);
    if (transport_ != Transport::tcp) message.mutable_hello()->add_datagram_formats(v1::DATAGRAM_FORMAT_PLAIN);
    hello_ = message.SerializeAsString();
}

void ClientSession::receive(std::string_view bytes, Time now) {
    if (status_.ended) return;
    heard_by_tcp_ = now;
    try {
        v1::ServerMessage message;
        if (!parse(bytes, message)) throw ProtocolError("a message could not be decoded");
        handle(message, now);
    } catch (const ProtocolError& error) {
        end_as_garbled(error.what());
    }
}

void ClientSession::handle(const v1::ServerMessage& message, Time now) {
    if (message.has_close()) {
        return end(code_of(message.close().reason()), server_ + ": " + printable(message.close().message()));
    }
    if (message.has_welcome() == welcome_.has_value()) throw ProtocolError("the welcome is missing or repeated");

    switch (message.kind_case()) {
        case v1::ServerMessage::kWelcome:
            return hear_welcome(message.welcome(), now);
        case v1::ServerMessage::kStructure:
            return replica_->add(message.structure(), now);
        case v1::ServerMessage::kSnapshot:
            replica_->add(message.snapshot(), now);
            // Probing waits for the first snapshot, which datagrams would otherwise overtake and cut short.
            if (!udp_ && knows_world() && welcome_->datagram_format() == v1::DATAGRAM_FORMAT_PLAIN) {
                udp_.emplace(welcome_->snapshot_rate(), transport_ == Transport::automatic, now);
                heard_by_udp_ = now;
            }
            return;
        case v1::ServerMessage::kState:
            return commands_->hear_state(message.state(), *replica_);
        case v1::ServerMessage::kReply:
            return commands_->hear_reply(message.reply());
        case v1::ServerMessage::kPong:
            return hear_pong(message.pong(), now);
        default:
            return;  // A newer server may send kinds that this client can do without.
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
    if (transport_ == Transport::udp && welcome.datagram_format() != v1::DATAGRAM_FORMAT_PLAIN) {
        return end(ErrorCode::cannot_connect, server_ + " offers this client no UDP; use the transport auto or tcp");
    }
    welcome_ = welcome;
    replica_.emplace(rate);
    commands_.emplace(welcome);
    status_.round_trip = now - started_;
    next_ping_ = now + ping_interval;
}

void ClientSession::hear_pong(const v1::Pong& pong, Time now) {
    const auto age = static_cast<std::uint64_t>((now - started_).count());
    if (pong.token() > age) throw ProtocolError("a pong answers no ping");
    const Duration round_trip(static_cast<Duration::rep>(age - pong.token()));
    status_.round_trip += round_trip_smoothing * (round_trip - status_.round_trip);
}

void ClientSession::receive_datagram(std::string_view bytes, Time now) {
    const std::optional<Datagram> datagram = read_datagram(bytes);
    if (status_.ended || !udp_ || !datagram || number(datagram->session) != welcome_->session_id()) return;
    v1::ServerMessage message;
    if (!parse(datagram->message, message)) return;
    heard_by_udp_ = now;

    if (message.has_probe_answer()) udp_->hear_answer(message.probe_answer(), now);
    if (message.has_snapshot()) {
        const std::uint64_t before = replica_->latest()->sequence;
        try {
            replica_->add(message.snapshot(), now);
        } catch (const ProtocolError&) {
            return;  // A damaged datagram counts as lost.
        }
        if (replica_->latest()->sequence != before) udp_->hear_whole_snapshot(now);
    }
    status_.transport = uses_udp() ? Transport::udp : Transport::tcp;
}

void ClientSession::advance(Time now) {
    if (now >= heard_by_tcp_ + limits::silence) {
        return end_as_lost("it sent nothing for " + std::to_string(limits::silence.count()) + " s");
    }
    if (welcome_ && now >= next_ping_) {
        v1::ClientMessage message;
        message.mutable_ping()->set_token(static_cast<std::uint64_t>((now - started_).count()));
        ping_ = message.SerializeAsString();
        next_ping_ = now + ping_interval;
    }
    if (!udp_) return;
    if (transport_ == Transport::udp && now >= heard_by_udp_ + udp_silence_limit) return end_for_lack_of_udp();
    udp_->advance(now);
    status_.transport = uses_udp() ? Transport::udp : Transport::tcp;
}

Time ClientSession::deadline() const {
    // Pings are frequent enough to serve the limits on silence too.
    if (!welcome_) return heard_by_tcp_ + limits::silence;
    return udp_ ? std::min(next_ping_, udp_->deadline()) : next_ping_;
}

std::optional<std::string> ClientSession::take_outgoing() {
    if (status_.ended) return std::nullopt;
    if (hello_) return std::exchange(hello_, std::nullopt);
    if (ping_) return std::exchange(ping_, std::nullopt);
    if (server_told_udp_ != uses_udp()) {
        server_told_udp_ = uses_udp();
        v1::ClientMessage message;
        message.mutable_route()->set_udp(server_told_udp_);
        return message.SerializeAsString();
    }
    return commands_ ? commands_->take_outgoing() : std::nullopt;
}

std::optional<std::string> ClientSession::take_datagram() {
    const std::optional<std::string> probe = udp_ && !status_.ended ? udp_->take_probe() : std::nullopt;
    if (!probe) return std::nullopt;
    return write_datagram({SessionId{welcome_->session_id()}, *probe});
}

bool ClientSession::joined() const { return knows_world() && (transport_ != Transport::udp || uses_udp()); }

void ClientSession::end(ErrorCode code, const std::string& message) {
    if (status_.ended) return;
    status_.ended.emplace(code, message);
    if (commands_) commands_->end(*status_.ended);
}

void ClientSession::end_as_lost(const std::string& cause) {
    if (welcome_) return end(ErrorCode::connection_lost, "lost the connection to " + server_ + ": " + cause);
    end(ErrorCode::cannot_connect, "cannot join " + server_ + ": " + cause + "; is it a Tautline server?");
}

void ClientSession::end_as_garbled(const std::string& cause) {
    end(ErrorCode::protocol_error, welcome_ ? server_ + " broke the protocol: " + cause
                                            : server_ + " answered, but not as a Tautline server; check the port");
}

void ClientSession::end_for_lack_of_udp() {
    end(joined() ? ErrorCode::connection_lost : ErrorCode::cannot_connect,
        "UDP does not get through to " + server_ + "; open that port for UDP, or use the transport auto or tcp");
}

void ClientSession::give_up_joining() {
    if (knows_world()) return end_for_lack_of_udp();
    end(ErrorCode::cannot_connect,
        "cannot join " + server_ +
            (welcome_ ? ": its world did not arrive in time; allow a longer timeout"
                      : ": no answer in time; check the address, and that no firewall is in the way"));
}

}  // namespace tautline
