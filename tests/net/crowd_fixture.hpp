#pragma once

#include <deque>
#include <vector>

#include <gmock/gmock.h>

#include "common/protocol/limits.hpp"
#include "server/net/session/session.hpp"
#include "tests/common/falling_world.hpp"
#include "tests/net/main_room.hpp"

namespace tautline::testing {

/// Any number of sessions on a fake clock, in a room that publishes only when the test says so.
class CrowdTest : public ::testing::Test {
protected:
    using Message = v1::ServerMessage;

    struct Guest {
        net::Session session;
        v1::Welcome welcome;
        std::vector<Message> heard;  ///< After the welcome.
        std::uint64_t commands = 0;

        void read() {
            while (const auto bytes = session.take_outgoing()) heard.push_back(decoded(*bytes));
        }

        [[nodiscard]] std::ptrdiff_t count(Message::KindCase kind) const {
            return std::ranges::count(heard, kind, &Message::kind_case);
        }
    };

    CrowdTest() {
        open_main_room(*lobby, still_snapshot(), [this](const room::Request& request) {
            if (room_has_room) submitted.push_back(request);
            return room_has_room;
        });
        room().hooks.attend = [this](const net::Attendance& latest) { attendance = latest; };
        room().hooks.depart = [this](PersonId) { ++departures; };
        room().on_news = [this] { has_news = true; };
    }

    net::ServedRoom& room() { return *lobby->rooms.at("main"); }

    std::shared_ptr<Snapshot> still_snapshot(std::size_t bodies = 3, std::uint64_t version = 1) {
        auto snapshot = std::make_shared<Snapshot>(falling_snapshot(falling_structure(bodies, version), 0));
        snapshot->sequence = ++sequence;
        snapshot->clock_speed = 0;
        return snapshot;
    }

    /// The hello is made modern and resumable, unless `change` says otherwise.
    Guest& join(const std::function<void(v1::Hello&)>& change = [](v1::Hello&) {}) {
        v1::ClientMessage message;
        v1::Hello& hello = *message.mutable_hello();
        hello.set_protocol_version(protocol_version);
        hello.set_resumable(true);
        hello.set_people_changes(true);
        hello.set_no_repeats(true);
        change(hello);
        Guest& guest = guests.emplace_back(net::Session(SessionId{guests.size() + 1}, lobby, now));
        send(guest, message);
        const Message first = decoded(guest.session.take_outgoing().value());
        guest.welcome = first.welcome();
        if (!first.has_welcome()) guest.heard.push_back(first);
        return guest;
    }

    Guest& resume(const Guest& earlier) {
        Guest& guest = join([&](v1::Hello& hello) {
            hello.mutable_resume()->set_player_id(earlier.welcome.player_id());
            hello.mutable_resume()->set_token(earlier.welcome.resume_token());
            hello.mutable_resume()->set_next_event(earlier.welcome.next_event());
        });
        guest.commands = earlier.commands;
        return guest;
    }

    void send(Guest& guest, const v1::ClientMessage& message) const {
        guest.session.receive(message.SerializeAsString(), now);
    }

    void command(Guest& guest, const std::function<void(v1::Command&)>& fill) const {
        v1::ClientMessage message;
        message.set_answered(guest.commands);
        message.mutable_command()->set_number(++guest.commands);
        fill(*message.mutable_command());
        send(guest, message);
    }

    /// As the listener does: nobody reads unless the room has said that there is news.
    void wait(Duration span = net::news_interval) {
        for (const Time end = now + span; now < end;) {
            now += net::news_interval;
            if (std::exchange(has_news, false) && room().take_news(now)) read_all();
        }
    }

    void beat(std::shared_ptr<const Snapshot> snapshot) {
        room().publish({.snapshot = std::move(snapshot), .on_beat = true});
        read_all();
    }

    void read_all() {
        for (Guest& guest : guests) {
            if (room().sessions().contains(guest.session.id())) guest.read();
        }
    }

    Time now{std::chrono::hours(1)};
    std::uint64_t sequence = 0;
    bool room_has_room = true;
    bool has_news = false;
    int departures = 0;
    std::vector<room::Request> submitted;
    net::Attendance attendance;
    std::shared_ptr<net::Lobby> lobby = std::make_shared<net::Lobby>(Admission{.host_token = "token"});
    std::deque<Guest> guests;
};

}  // namespace tautline::testing
