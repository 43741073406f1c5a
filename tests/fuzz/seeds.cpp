#include "client/sdk/src/client_session.hpp"
#include "common/protocol/rows.hpp"
#include "server/scene/built_in.hpp"
#include "tests/fuzz/host.hpp"
#include "tests/fuzz/keys.hpp"
#include "tests/fuzz/script.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/web/browser_bytes.hpp"

namespace tautline::fuzz {
namespace {

constexpr std::size_t max_scene_seed_bytes = 4096;

std::vector<v1::Command> sample_commands() {
    std::vector<v1::Command> commands(18);
    commands[0].mutable_push()->mutable_body()->set_name("bob");
    to_wire({1, 2}, commands[0].mutable_push()->mutable_impulse());
    commands[1].mutable_add()->set_piece(small_piece);
    commands[2].mutable_place()->mutable_body()->set_id(2);
    to_wire({1, 2}, commands[2].mutable_place()->mutable_position());
    commands[3].mutable_remove()->set_name("tail");
    commands[4].mutable_remove()->set_body_id(1);
    commands[5].mutable_reset();
    commands[6].mutable_grab()->mutable_body()->set_name("bob");
    commands[7].mutable_set()->mutable_part()->set_name("bob");
    commands[7].mutable_set()->set_fields(R"({"mass": 2})");
    *commands[8].mutable_batch()->add_edits() = commands[0];
    commands[9].mutable_save()->set_name("here");
    commands[10].mutable_rewind()->set_tick(1);
    commands[11].mutable_restore()->set_name("here");
    commands[12].mutable_set_rules()->set_frozen(true);
    commands[13].mutable_subscribe()->set_tensions(true);
    v1::MakeCopies& make = *commands[14].mutable_make_copies();
    make.set_id(1);
    make.set_count(2);
    make.add_inputs("bob.impulse.x");
    make.add_outputs("position");
    make.add_starts("bob.mass");
    v1::StepCopies& step = *commands[15].mutable_step_copies();
    step.set_id(1);
    step.set_ticks(1);
    step.set_inputs(pack_rows(std::array{1.0, 2.0}));
    step.add_reset(1);
    step.set_starts(pack_rows(std::array{3.0}));
    commands[16].mutable_show_copy()->set_id(1);
    commands[16].mutable_show_copy()->set_copy(1);
    commands[17].mutable_drop_copies();
    return commands;
}

/// A short session, written down as each end hears it.
class Recording {
public:
    Recording(Transport transport, SnapshotForm form)
        : client_("seed:1",
                  {.transport = transport, .snapshots = form, .host_token = host_token, .subscription = world_events}) {
        constexpr int snapshots_to_settle = 4;
        client_.start(host_.now);
        for (int i = 0; i < snapshots_to_settle; ++i) exchange();
        for (const v1::Command& command : sample_commands()) {
            append_step(heard_by_client, Happening::other, "edit");
            std::ignore = client_.commands().send(command);
            exchange();
        }
        append_step(heard_by_client, Happening::other);
        std::ignore = client_.commands().get_state();
        exchange();
    }

    std::string heard_by_server;
    std::string heard_by_client;

private:
    void exchange() {
        carry_upward();
        host_.apply_commands();
        carry_downward();
        host_.wait_for_snapshot();
        client_.advance(host_.now);
        append_step(heard_by_server, Happening::wait);
        append_step(heard_by_client, Happening::wait);
    }

    void carry_upward() {
        while (const std::optional<std::string> message = client_.take_outgoing()) {
            append_step(heard_by_server, Happening::message, *message);
            host_.session.receive(*message, host_.now);
        }
        while (const std::optional<std::string> datagram = client_.take_datagram()) {
            v1::ClientMessage message;
            require(parse(keys_.as_server->open(*datagram).value(), message), "what the client sends must decode");
            if (message.probe().challenge() != 0)
                message.mutable_probe()->set_challenge(1);  // See the server's target.
            append_step(heard_by_server, Happening::datagram, message.SerializeAsString());
            if (const auto answer = host_.session.receive_datagram(*datagram, {0, "first"})) carry_datagram(*answer);
        }
    }

    void carry_downward() {
        while (const std::optional<std::string> bytes = host_.session.take_outgoing()) {
            if (v1::ServerMessage message; parse(*bytes, message)) keys_.overhear(message);
            append_step(heard_by_client, Happening::message, *bytes);
            client_.receive(*bytes, host_.now);
        }
        while (host_.session.has_datagram()) carry_datagram(host_.session.take_datagram());
    }

    void carry_datagram(const std::string& datagram) {
        append_step(heard_by_client, Happening::datagram, keys_.as_client->open(datagram).value());
        client_.receive_datagram(datagram, host_.now);
    }

    Host host_;
    ClientSession client_;
    Keys keys_;
};

/// What a browser would send in place of that client: each message in two fragments with a ping between them.
std::string through_web_socket(std::string_view script) {
    using testing::frame;
    std::string stream = testing::upgrade("Host: localhost\r\nOrigin: http://localhost\r\n");
    for (const Step& step : read_steps(script)) {
        if (step.what != Happening::message) continue;
        const std::size_t half = step.bytes.size() / 2;
        stream += frame(0x02, step.bytes.substr(0, half)) + frame(0x89, "ping") + frame(0x80, step.bytes.substr(half));
    }
    return stream + frame(0x88, "\x03\xE8");
}

}  // namespace

Seeds make_seeds() {
    Seeds seeds{.scene = {small_scene, small_piece}};
    for (const scene::BuiltIn& built_in : scene::built_ins()) {
        if (built_in.text.size() <= max_scene_seed_bytes) seeds.scene.emplace_back(built_in.text);
    }
    for (const Transport transport : {Transport::tcp, Transport::automatic}) {
        for (const SnapshotForm form : {SnapshotForm::exact, SnapshotForm::compact}) {
            const Recording recording(transport, form);
            seeds.server.push_back(recording.heard_by_server);
            seeds.client.push_back(recording.heard_by_client);
        }
    }
    seeds.web = {through_web_socket(seeds.server.front()),
                 "GET /lab/?from=qr HTTP/1.1\r\nHost: localhost\r\nCookie: a=b\r\nCookie: c=d;\r\n e=f\r\n\r\n",
                 "HEAD /metrics HTTP/1.1\r\nContent-Length: 4\r\n\r\nbody",
                 "GET /healthz HTTP/1.0\nTransfer-Encoding: chunked\n\n"};
    return seeds;
}

}  // namespace tautline::fuzz
