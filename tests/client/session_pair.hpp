#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "client/sdk/src/channel_stack.hpp"
#include "server/net/session/session.hpp"
#include "tests/common/falling_world.hpp"
#include "tests/net/main_room.hpp"

namespace tautline::testing {

/// Both ends of the protocol on one fake clock, joined by a link that the test can spoil or break.
struct Pair {
    static constexpr std::chrono::milliseconds step{10};

    explicit Pair(Transport transport) : Pair(ClientOptions{.transport = transport}) {}

    explicit Pair(const ClientOptions& options) : client("host:1", options), link(options.simulated_link) { dial(); }

    void run(Duration span) {
        for (const Time end = now + span; now < end;) {
            now += step;
            if (world_moves && now.time_since_epoch() % (5 * step) == Duration{}) {
                feed->publish(std::make_shared<const Snapshot>(falling_snapshot(world, tick += 3)));
            }
            if (client.connected() && now >= client.deadline()) client.advance(now);
            if (server) server->advance(now);
            if (client.connected()) carry();
            if (room_answers) answer();
            if (server && server->close_reason()) server->leave(now);
            if (!client.connected() && !client.status().ended) redial();
        }
    }

    /// Ends the connection at the client's end alone. Whatever was on its way is lost.
    void break_connection() { client.lose_connection("the test broke it", now); }

    void restart_server() {
        break_connection();
        server.reset();
        lobby = std::make_shared<net::Lobby>();
        in_room.clear();
        tick = 0;
        feed = open_room();
    }

    [[nodiscard]] bool is_current_by(Transport transport) const {
        return client.status().transport == transport && client.replica().latest()->tick == tick;
    }

    Time now;
    std::uint64_t tick = 0;
    bool world_moves = true;
    bool tcp_works = true;
    bool replies_arrive = true;  ///< By TCP. If not, break the connection before they may again.
    bool tcp_stalls = false;     ///< Towards the server, as it does after a loss.
    bool room_answers = true;
    std::size_t udp_limit = limits::max_datagram_bytes;
    net::UdpAddress client_address{0, "first port"};
    Structure world = falling_structure(100);
    std::vector<v1::Command> submitted;
    std::deque<std::pair<SessionId, v1::Command>> in_room;
    std::shared_ptr<net::Lobby> lobby = std::make_shared<net::Lobby>();
    net::Feed* feed = open_room();
    std::optional<net::Session> server;
    ClientSession client;
    std::optional<LinkConditions> link;

private:
    net::Feed* open_room() {
        return &open_main_room(*lobby, std::make_shared<const Snapshot>(falling_snapshot(world, 0)),
                               [this](const room::Request& request) {
                                   submitted.push_back(request.command);
                                   in_room.emplace_back(request.player, request.command);
                                   return true;
                               });
    }

    void dial() {
        server.emplace(SessionId{++sessions_}, lobby, now);
        if (link) ++link->seed;
        channels_.emplace(link);
        frames_ = FrameReader(Admission().max_message_bytes);
        client.start(now);
    }

    void redial() {
        if (!redial_at_) redial_at_ = now + client.redial_wait();
        if (now < *redial_at_) return;
        redial_at_.reset();
        tcp_works ? dial() : client.fail_to_connect("the test cut it off", now);
    }

    void carry() {
        const auto to_client = [this](const std::string& datagram) {
            if (datagram.size() <= udp_limit) channels_->receive(client, Packet::Kind::datagram, datagram, now);
        };
        const ChannelStack::Load load = channels_->exchange(client, tcp_works, now);
        frames_.feed(load.stream);
        while (const auto message = tcp_stalls ? std::nullopt : frames_.next()) server->receive(*message, now);
        while (const auto message = tcp_works ? server->take_outgoing() : std::nullopt) {
            std::string frame;
            append_frame(frame, *message);
            if (replies_arrive) channels_->receive(client, Packet::Kind::stream, frame, now);
        }
        for (const std::string& datagram : load.datagrams) {
            if (datagram.size() > udp_limit) continue;
            if (const auto reply = server->receive_datagram(datagram, client_address)) to_client(*reply);
        }
        while (server->has_datagram()) {
            const std::string datagram = server->take_datagram();
            if (*server->udp_address() == client_address) to_client(datagram);
        }
    }

    /// A reply's tick is its command's place among all that were submitted.
    void answer() {
        for (; !in_room.empty(); in_room.pop_front()) {
            const auto& [player, command] = in_room.front();
            room::Outcome outcome;
            outcome.reply.set_number(command.number());
            outcome.reply.set_tick(submitted.size() - in_room.size());
            if (command.has_get_state() || command.has_step())
                outcome.state = std::make_shared<Snapshot>(falling_snapshot(world, tick));
            lobby->roster.deliver(player, std::move(outcome));
        }
    }

    std::uint64_t sessions_ = 0;
    std::optional<ChannelStack> channels_;
    FrameReader frames_{0};
    std::optional<Time> redial_at_;
};

}  // namespace tautline::testing
