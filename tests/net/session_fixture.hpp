#pragma once

#include <vector>

#include <gmock/gmock.h>

#include "common/protocol/limits.hpp"
#include "server/net/session/session.hpp"
#include "tests/common/falling_world.hpp"
#include "tests/net/main_room.hpp"

namespace tautline::testing {

/// A server's session on a fake clock, with the test as both its client and its room.
class SessionTest : public ::testing::Test {
protected:
    void send(const v1::ClientMessage& message) { session.receive(message.SerializeAsString(), now); }

    void say_hello(std::uint32_t version = protocol_version) {
        v1::ClientMessage message;
        message.mutable_hello()->set_protocol_version(version);
        message.mutable_hello()->add_datagram_formats(v1::DATAGRAM_FORMAT_SEALED);
        send(message);
    }

    void join() {
        say_hello();
        const v1::Welcome welcome = drain().at(0).welcome();
        seal.emplace(SessionId{welcome.session_id()}, welcome.client_key(), welcome.server_key());
    }

    void publish(const Structure& world, std::uint64_t tick) {
        feed.publish(std::make_shared<const Snapshot>(falling_snapshot(world, tick)));
    }

    std::vector<v1::ServerMessage> drain() {
        std::vector<v1::ServerMessage> messages;
        while (const auto bytes = session.take_outgoing()) messages.push_back(decoded(*bytes));
        return messages;
    }

    static auto kinds(const std::vector<v1::ServerMessage>& messages) {
        std::vector<v1::ServerMessage::KindCase> kinds;
        kinds.reserve(messages.size());
        for (const v1::ServerMessage& message : messages) kinds.push_back(message.kind_case());
        return kinds;
    }

    Time now{std::chrono::hours(1)};
    std::optional<DatagramSeal> seal;  ///< The client's end, once it has joined.
    bool room_has_room = true;
    std::vector<v1::Command> submitted;
    std::shared_ptr<net::Lobby> lobby = std::make_shared<net::Lobby>();
    net::Feed& feed =
        open_main_room(*lobby, std::make_shared<const Snapshot>(falling_snapshot(falling_structure(3), 0)),
                       [this](const room::Request& request) {
                           if (room_has_room) submitted.push_back(request.command);
                           return room_has_room;
                       });
    net::Session session{SessionId{42}, lobby, now};
};

}  // namespace tautline::testing
