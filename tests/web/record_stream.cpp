// Prints a stream of compact snapshots of SCENE as a bad link would deliver it, with what the C++ SDK draws from it.
// Each line of JSON is a message and when it arrived, a command and when it was sent, or a frame and when it was drawn.

#include <algorithm>
#include <cmath>
#include <deque>
#include <iostream>
#include <map>
#include <optional>
#include <random>

#include "client/sdk/src/guesses.hpp"
#include "client/sdk/src/requests.hpp"
#include "common/program/state_line.hpp"
#include "server/net/session/outflow.hpp"
#include "server/room/room.hpp"
#include "server/scene/load.hpp"

namespace tautline {
namespace {

constexpr int frames = 720;
constexpr int frame_rate = 60;

/// What happens before that frame, so that every kind of change is in the stream.
v1::Command mischief(int frame, const Snapshot& world) {
    v1::Command command;
    const std::uint64_t last = number(world.bodies.back().id);
    if (frame == 60)
        command.mutable_add()->set_piece(R"({"bodies": [{"position": [0, 1], "radius": 0.01, "force": [3, 0]}]})");
    if (frame == 100) command.mutable_place()->mutable_body()->set_id(last);
    if (frame == 130) command.mutable_remove()->set_body_id(2);
    if (frame == 160) command.mutable_undo();
    if (frame == 200) command.mutable_set_clock()->set_paused(true);
    if (frame == 230) command.mutable_set_clock()->set_paused(false);
    if (frame == 260) command.mutable_set_gravity()->set_x(2);
    if (frame == 500) command.mutable_reset();
    if (frame == 602) command.mutable_set_clock()->set_paused(true);
    if (frame == 660) command.mutable_set_clock()->set_paused(false);
    if (frame == 682) command.mutable_set_clock()->set_speed(0.25);
    return command;
}

/// What the viewer does just after that frame, and draws ahead.
std::optional<v1::Command> play(int frame, const Snapshot& world) {
    const auto& parts = world.structure->bodies;
    const BodyInfo& body = *std::ranges::find(parts.begin() + (frame < 400 ? 0 : std::ssize(parts) / 2), parts.end(),
                                              false, &BodyInfo::fixed);
    if (frame == 20 || frame == 195 || frame == 410) return request::push(body.id, Vec2{-2, 1} * body.mass);
    if ((frame >= 270 && frame < 300) || (frame >= 450 && frame < 470))
        return request::grab(body.id, world.body(body.id).position + Vec2{0.3, -0.2});
    if (frame != 300 && frame != 470) return std::nullopt;
    v1::Command command;
    command.mutable_let_go();
    return command;
}

/// The link holds what is sent around the second pause, and around the slowing.
double held_until(int frame) {
    // Between two frames, or one could fall on the very instant of an impact, where rounding picks the velocity.
    if (frame >= 600 && frame < 630) return 630.37 / frame_rate;
    if (frame >= 680 && frame < 700) return 700.37 / frame_rate;
    return 0;
}

std::string json(double value) {
    std::string text;
    append_json_number(text, value);
    return text;
}

void print_bytes(const char* kind, const std::string& bytes, double at) {
    std::cout << R"({"at": )" << json(at) << ", \"" << kind << "\": [";
    for (std::size_t i = 0; i < bytes.size(); ++i)
        std::cout << (i > 0 ? "," : "") << +static_cast<unsigned char>(bytes[i]);
    std::cout << "]}\n";
}

struct Viewer {
    Replica replica{20};
    Guesses guesses;
    RoomReplica room;
};

/// Numbers the command with its ticket.
void send(v1::Command& command, double at, Viewer& viewer) {
    print_bytes("command", command.SerializeAsString(), at);
    command.set_number(viewer.guesses.note(command, viewer.replica, viewer.room, Time() + from_seconds(at)));
}

void deliver(const std::string& bytes, double arrival, Viewer& viewer) {
    print_bytes("message", bytes, arrival);
    v1::ServerMessage message;
    if (!parse(bytes, message)) throw std::runtime_error("a message could not be decoded");
    if (message.has_reply()) return viewer.guesses.hear_answer(message.reply().number(), message.reply());
    const Time now = Time() + from_seconds(arrival);
    Replica& replica = viewer.replica;
    message.has_structure() ? replica.add(message.structure(), now) : replica.add(message.snapshot(), now);
}

void draw(Viewer& viewer, double at) {
    const Time now = Time() + from_seconds(at);
    Snapshot world = viewer.replica.timeline().sample(viewer.replica.draw_time(now));
    viewer.guesses.draw(world, viewer.replica, viewer.room, now);
    StateLine line;
    line.begin(world.tick, world.time);
    for (const BodyState& body : world.bodies) line.add_body(body.id, "", body.position, body.velocity);
    line.add_routes(world.routes);
    line.add_member("at", json(at));
    std::cout << line.finish();
}

void record(const std::string& scene) {
    room::Room room(scene::load(scene));
    net::Feed feed(room.snapshot(), 20);
    net::Outflow outflow(feed);
    outflow.choose_format(v1::SNAPSHOT_FORMAT_COMPACT);
    Viewer viewer;
    viewer.room.me.role = Role::host;
    std::map<int, v1::Command> commands;  // By the frame at which the room gets each.
    std::mt19937 engine(1);
    std::uniform_real_distribution<double> share;
    std::deque<std::pair<double, std::string>> on_the_way;
    double arrival = 0;

    for (int frame = 0; frame < frames; ++frame) {
        const double now = static_cast<double>(frame) / frame_rate;
        std::ignore = room.apply(mischief(frame, feed.latest()));
        if (const auto command = commands.extract(frame)) {
            v1::ServerMessage answer;
            *answer.mutable_reply() = room.apply(command.mapped()).reply;
            on_the_way.emplace_back(arrival = std::max(arrival, now + 0.021), answer.SerializeAsString());
        }
        const long frames_a_tick = std::lround(1 / room.rules().clock().speed());
        if (room.rules().clock_runs() && frame % frames_a_tick == 0) room.step();
        const bool stalled = frame >= 330 && frame < 390;
        const bool is_clean = frame >= 505 && frame < 590;  // Then every tick comes, and on time.
        if (is_clean || (frame % 3 == 0 && !stalled && share(engine) > 0.1)) {
            feed.publish(room.snapshot());
            outflow.queue_latest(false);
            arrival = std::max({arrival, held_until(frame), now + 0.02 + (is_clean ? 0.001 : 0.06) * share(engine)});
            while (!outflow.idle()) on_the_way.emplace_back(arrival, outflow.take_message());
        }
        for (; !on_the_way.empty() && on_the_way.front().first <= now; on_the_way.pop_front()) {
            deliver(on_the_way.front().second, on_the_way.front().first, viewer);
        }
        if (!viewer.replica.current()) continue;
        draw(viewer, now);
        if (auto command = play(frame, feed.latest())) send(commands[frame + 3] = *command, now, viewer);
    }
}

}  // namespace
}  // namespace tautline

int main(int argc, char** argv) try {
    tautline::record(argc > 1 ? argv[1] : "playground");
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
