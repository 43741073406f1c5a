#include "client/sdk/src/channel_stack.hpp"

#include <algorithm>
#include <utility>

#include "common/protocol/protocol_error.hpp"

namespace tautline {

ChannelStack::ChannelStack(const std::optional<LinkConditions>& simulated, std::optional<TlsChannel> tls)
    : tls_(std::move(tls)) {
    if (!simulated) return;
    inward_.emplace(*simulated, SimulatedLink::Direction::to_client);
    outward_.emplace(*simulated, SimulatedLink::Direction::to_server);
}

void ChannelStack::receive(ClientSession& session, Packet::Kind kind, std::string_view bytes, Time now) {
    if (inward_) return inward_->send({kind, std::string(bytes)}, now);
    deliver(session, kind, bytes, now);
}

void ChannelStack::deliver(ClientSession& session, Packet::Kind kind, std::string_view bytes, Time now) {
    if (!session.connected()) return;
    switch (kind) {
        case Packet::Kind::stream:
            return deliver_stream(session, bytes, now);
        case Packet::Kind::stream_end:
            return session.lose_connection(std::string(bytes), now);
        case Packet::Kind::datagram:
            return session.receive_datagram(bytes, now);
    }
}

void ChannelStack::deliver_stream(ClientSession& session, std::string_view bytes, Time now) {
    if (tls_ && !std::exchange(heard_, true) && !starts_as_tls(bytes)) {
        return session.fail_tls("it does not use TLS; give it --tls-cert, or join without --tls and --tls-ca", now);
    }
    try {
        tls_ ? frames_.feed(tls_->decrypt(bytes)) : frames_.feed(bytes);
        while (const std::optional<std::string_view> message = frames_.next()) session.receive(*message, now);
    } catch (const ProtocolError& fault) {
        session.end_as_garbled(fault.what());
    } catch (const TlsError& fault) {
        session.fail_tls(fault.what(), now);
    }
}

ChannelStack::Load ChannelStack::exchange(ClientSession& session, bool stream_has_room, Time now) {
    while (const std::optional<Packet> packet = inward_ ? inward_->take(now) : std::nullopt) {
        deliver(session, packet->kind, packet->bytes, now);
    }
    Load load;
    if (stream_has_room && !(outward_ && outward_->full())) load.stream = take_stream(session);
    while (std::optional<std::string> datagram = session.take_datagram())
        load.datagrams.push_back(*std::move(datagram));
    if (outward_) simulate(load, now);
    return load;
}

std::string ChannelStack::take_stream(ClientSession& session) {
    if (tls_ && !tls_->established()) return tls_->encrypt({});
    std::string stream;
    while (const std::optional<std::string> message = session.take_outgoing()) append_frame(stream, *message);
    return tls_ ? tls_->encrypt(stream) : stream;
}

std::string ChannelStack::take_last_bytes() {
    // They would overtake what a simulated link still holds.
    return tls_ && tls_->established() && !outward_ ? tls_->close() : "";
}

/// Swaps what was just sent for what comes out at the far end.
void ChannelStack::simulate(Load& load, Time now) {
    Load sent = std::exchange(load, {});
    if (!sent.stream.empty()) outward_->send({Packet::Kind::stream, std::move(sent.stream)}, now);
    for (std::string& datagram : sent.datagrams) outward_->send({Packet::Kind::datagram, std::move(datagram)}, now);
    while (std::optional<Packet> packet = outward_->take(now)) {
        if (packet->kind == Packet::Kind::stream) {
            load.stream += packet->bytes;
        } else {
            load.datagrams.push_back(std::move(packet->bytes));
        }
    }
}

Time ChannelStack::deadline() const {
    return inward_ ? std::min(inward_->next_arrival(), outward_->next_arrival()) : Time::max();
}

}  // namespace tautline
