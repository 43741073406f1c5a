#include "tests/streams/stream.hpp"

#include <cmath>

#include "common/protocol/framing.hpp"
#include "tests/common/falling_world.hpp"

namespace tautline::testing {
namespace {

constexpr int beats_per_tick = 16;
constexpr double beat_rate = 60 * beats_per_tick;

const room::Actor player{PersonId{1}, v1::ROLE_PLAYER, "Ada"};

}  // namespace

Stream::Stream(physics::World world, const Weather& first_weather, int snapshot_rate)
    : weather(first_weather),
      ticks_per_snapshot(60 / snapshot_rate),
      room_(scene::Scene{{}, std::move(world)}),
      feed_(room_.snapshot(), snapshot_rate),
      replica_(snapshot_rate),
      engine_(weather.seed) {
    known_room.me = {.id = player.person, .role = Role::player};
    outflow_.choose_format(v1::SNAPSHOT_FORMAT_COMPACT);
    outflow_.queue_latest(false);
    while (!outflow_.idle()) deliver(outflow_.take_message());
}

void Stream::run_for(double seconds, const std::function<void()>& each_frame) {
    for (long left = std::lround(seconds * beat_rate); left > 0; --left) {
        now_ = static_cast<double>(++beats_) / beat_rate;
        if (!server_stalled) serve();
        if (client_stalled) continue;
        receive();
        if (beats_ % beats_per_tick == 5) each_frame();
    }
}

void Stream::apply(const v1::Command& command) { std::ignore = room_.apply(command); }

void Stream::play(const v1::Command& command) {
    commands_.emplace_back(now_ + weather.delay, command);
    commands_.back().second.set_number(guesses_.note(command, replica_, known_room, clock()));
}

void Stream::break_connection() {
    commands_.clear();
    by_tcp_.clear();
    to_client_.clear();
    server_stalled = true;
    guesses_.give_up();
}

Snapshot Stream::frame_with_guess() {
    Snapshot world = frame();
    guesses_.draw(world, replica_, known_room, clock());
    return world;
}

void Stream::serve() {
    for (; !commands_.empty() && commands_.front().first <= now_; commands_.pop_front()) {
        v1::ServerMessage answer;
        *answer.mutable_reply() = room_.apply(commands_.front().second, player).reply;
        by_tcp_.emplace_back(now_ + weather.delay, answer.SerializeAsString());
    }
    for (; !to_server_.empty() && to_server_.begin()->first <= now_; to_server_.erase(to_server_.begin())) {
        v1::ClientMessage message;
        ASSERT_TRUE(parse(to_server_.begin()->second, message));
        outflow_.acknowledge(message.ack());
    }
    if (beats_ % beats_per_tick != 0) return;
    if (room_.rules().clock_runs()) ticks_owed_ += room_.rules().clock().speed();
    if (ticks_owed_ >= 1) {
        room_.step();
        --ticks_owed_;
    }
    if (beats_ / beats_per_tick % static_cast<std::uint64_t>(ticks_per_snapshot) != 0) return;
    feed_.publish(room_.snapshot());
    outflow_.queue_latest(by_udp);
    while (!outflow_.idle()) by_tcp_.emplace_back(now_ + weather.delay, outflow_.take_message());
    while (outflow_.has_datagram()) {
        std::string bytes = *outflow_.take_datagram();
        const std::size_t size = bytes.size() + datagram_header_bytes;
        bytes_sent += size;
        link_free_at_ = std::max(link_free_at_, now_) + static_cast<double>(size) / weather.bytes_per_second;
        post(to_client_, std::move(bytes), link_free_at_);
    }
}

void Stream::receive() {
    for (; !by_tcp_.empty() && by_tcp_.front().first <= now_; by_tcp_.pop_front()) deliver(by_tcp_.front().second);
    for (; !to_client_.empty() && to_client_.begin()->first <= now_; to_client_.erase(to_client_.begin()))
        deliver(to_client_.begin()->second);
}

void Stream::deliver(const std::string& bytes) {
    const v1::ServerMessage message = decoded(bytes);
    if (message.has_reply()) return guesses_.hear_answer(message.reply().number(), message.reply());
    if (message.has_structure()) {
        replica_.add(message.structure(), clock());
    } else {
        replica_.add(message.snapshot(), clock());
    }
    if (std::optional<std::string> ack = replica_.take_ack()) post(to_server_, std::move(*ack), now_);
}

void Stream::post(std::multimap<double, std::string>& to, std::string bytes, double start) {
    const auto share = [&] { return static_cast<double>(engine_()) / 0x1p32; };
    if (share() >= weather.loss)
        to.emplace(start + weather.delay + weather.jitter * (2 * share() - 1), std::move(bytes));
}

}  // namespace tautline::testing
