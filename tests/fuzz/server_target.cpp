#include "common/protocol/limits.hpp"
#include "common/protocol/protocol_error.hpp"
#include "tests/fuzz/host.hpp"
#include "tests/fuzz/keys.hpp"
#include "tests/fuzz/script.hpp"
#include "tests/fuzz/targets.hpp"

namespace tautline::fuzz {
namespace {

/// Plays a client that may send anything, and checks what the server sends back.
class ServerRun {
public:
    Reach play(std::string_view script) {
        for (const Step& step : read_steps(script)) {
            take(step);
            reach_.accepted += host_.apply_commands();
            drain();
        }
        return reach_;
    }

private:
    void take(const Step& step) {
        switch (step.what) {
            case Happening::message:
                return send_stream(framed(step.bytes));
            case Happening::stream_bytes:
                return send_stream(step.bytes);
            case Happening::datagram:
                if (keys_.as_client) send_datagram(keys_.as_client->seal(with_true_challenge(step.bytes)));
                return;
            case Happening::raw_datagram:
                return send_datagram(step.bytes);
            case Happening::wait:
                host_.now += snapshot_interval * step.bytes.size();
                return host_.wait_for_snapshot();
            case Happening::other:
                address_ = {0, std::string(step.bytes)};
                return;
        }
    }

    void send_stream(std::string_view bytes) {
        if (host_.session.close_reason()) return;
        frames_.feed(bytes);
        while (const std::optional<std::string_view> message = next_message())
            host_.session.receive(*message, host_.now);
    }

    std::optional<std::string_view> next_message() {
        try {
            return frames_.next();
        } catch (const ProtocolError& error) {
            host_.session.close(v1::Close::MESSAGE_TOO_LARGE, error.what());
            return std::nullopt;
        }
    }

    /// Challenges are random, so no input could hold the right one. An odd one stands for it.
    [[nodiscard]] std::string with_true_challenge(std::string_view bytes) const {
        v1::ClientMessage message;
        if (!parse(bytes, message) || message.probe().challenge() % 2 == 0) return std::string(bytes);
        message.mutable_probe()->set_challenge(challenge_);
        return message.SerializeAsString();
    }

    void send_datagram(std::string_view bytes) {
        const std::optional<std::string> answer = host_.session.receive_datagram(bytes, address_);
        if (!answer) return;
        require(answer->size() <= bytes.size(), "an answer must be no longer than its datagram");
        challenge_ = opened(*answer).probe_answer().challenge();
    }

    v1::ServerMessage opened(const std::string& datagram) {
        require(datagram.size() <= limits::max_datagram_bytes, "a datagram must keep to the limit");
        return decoded(keys_.as_client.value().open(datagram).value());
    }

    static v1::ServerMessage decoded(std::string_view bytes) {
        v1::ServerMessage message;
        require(bytes.size() <= limits::max_server_message_bytes, "a message must keep to the limit");
        require(parse(bytes, message), "what the server sends must decode");
        return message;
    }

    void drain() {
        while (const std::optional<std::string> message = host_.session.take_outgoing())
            keys_.overhear(decoded(*message));
        while (host_.session.has_datagram()) {
            require(host_.session.udp_address() != nullptr, "snapshots must go only to a proven address");
            opened(host_.session.take_datagram());
            reach_.used_udp = true;
        }
    }

    Host host_;
    FrameReader frames_{Admission().max_message_bytes};
    Keys keys_;
    net::UdpAddress address_{0, "first"};
    std::uint64_t challenge_ = 0;
    Reach reach_;
};

}  // namespace

Reach run_server(std::string_view script) { return ServerRun().play(script); }

}  // namespace tautline::fuzz
