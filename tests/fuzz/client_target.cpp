#include <tautline/printable.hpp>
#include <tautline/route_path.hpp>

#include "client/sdk/src/client_session.hpp"
#include "common/protocol/limits.hpp"
#include "common/protocol/protocol_error.hpp"
#include "tests/fuzz/keys.hpp"
#include "tests/fuzz/script.hpp"
#include "tests/fuzz/targets.hpp"

namespace tautline::fuzz {
namespace {

/// Plays a server that may send anything, and reads the client's world as a viewer would.
class ClientRun {
public:
    Reach play(std::string_view script) {
        session_.start(now_);
        for (const Step& step : read_steps(script)) {
            take(step);
            if (const auto& ended = session_.status().ended) {
                require(printable(ended->what()) == ended->what(), "an error must be one line that is safe to print");
                break;
            }
            drain();
            if (session_.joined()) draw();
        }
        return reach_;
    }

private:
    void take(const Step& step) {
        switch (step.what) {
            case Happening::message:
                if (v1::ServerMessage message; parse(step.bytes, message)) keys_.overhear(message);
                return send_stream(framed(step.bytes));
            case Happening::stream_bytes:
                return send_stream(step.bytes);
            case Happening::datagram:
                if (keys_.as_server) session_.receive_datagram(keys_.as_server->seal(step.bytes), now_);
                return;
            case Happening::raw_datagram:
                return session_.receive_datagram(step.bytes, now_);
            case Happening::wait:
                now_ += snapshot_interval * (step.bytes.size() + 1);
                return session_.advance(now_);
            case Happening::other:
                if (session_.joined()) ask(step.bytes.empty());
                return;
        }
    }

    void send_stream(std::string_view bytes) {
        frames_.feed(bytes);
        try {
            while (const std::optional<std::string_view> message = frames_.next()) session_.receive(*message, now_);
        } catch (const ProtocolError& error) {
            session_.end_as_garbled(error.what());
        }
    }

    void ask(bool for_state) {
        if (for_state) {
            std::ignore = session_.commands().get_state();
        } else {
            std::ignore = session_.commands().send({});
        }
    }

    void drain() {
        while (session_.take_outgoing()) continue;
        while (const std::optional<std::string> datagram = session_.take_datagram()) {
            require(datagram->size() <= limits::max_datagram_bytes, "a datagram must keep to the limit");
        }
    }

    void draw() {
        const Replica& replica = session_.replica();
        check(*replica.latest());
        check(replica.timeline().sample(replica.render_time(now_)));
        reach_.accepted = replica.snapshots_received();
        reach_.used_udp = reach_.used_udp || session_.status().transport == Transport::udp;
    }

    static void check(const Snapshot& snapshot) {
        require(std::ranges::equal(snapshot.bodies, snapshot.structure->bodies, {}, &BodyState::id, &BodyInfo::id),
                "a snapshot's bodies must be those of its structure");
        for (const StringInfo& string : snapshot.structure->strings) {
            const RoutePath path = path_of(snapshot, string);
            require(path.spans.size() == path.arcs.size() + 1, "a span must lead to each arc and from it");
        }
    }

    Time now_{std::chrono::hours(1)};
    ClientSession session_{"fuzz:1", Transport::automatic, SnapshotForm::compact};
    FrameReader frames_{limits::max_server_message_bytes};
    Keys keys_;
    Reach reach_;
};

}  // namespace

Reach run_client(std::string_view script) { return ClientRun().play(script); }

}  // namespace tautline::fuzz
