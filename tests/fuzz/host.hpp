#pragma once

#include <chrono>
#include <utility>
#include <vector>

#include "server/net/session/session.hpp"
#include "server/room/copies/copy_sets.hpp"
#include "server/room/lock_step.hpp"
#include "server/scene/load.hpp"
#include "tests/fuzz/script.hpp"
#include "tests/fuzz/small_scene.hpp"
#include "tests/net/main_room.hpp"

namespace tautline::fuzz {

constexpr const char* host_token = "token";

/// A room and one client's session with it, on a fake clock.
struct Host {
    /// Returns how many of the waiting commands were accepted.
    std::size_t apply_commands() {
        std::size_t accepted = 0;
        for (room::Request& request : std::exchange(requests, {})) {
            // Any more would be slow without being new.
            if (request.command.step().ticks() > 1) request.command.mutable_step()->set_ticks(may_step() ? 2 : 0);
            std::vector<room::Answer> answers;
            if (verb_of(request.command).handler == Handler::copies) {
                give_to_copies(request, answers);
            } else {
                lock_step.take(request, room, now, answers);
            }
            if (std::optional<room::Round> round = lock_step.take_round()) answers = round->finish(room);
            for (room::Answer& answer : answers) {
                if (!answer.outcome.reply.has_refusal()) ++accepted;
                session.deliver(std::move(answer.outcome));
            }
        }
        return accepted;
    }

    void give_to_copies(room::Request& request, std::vector<room::Answer>& answers) try {
        v1::Command& command = request.command;
        if (command.make_copies().count() > 3) command.mutable_make_copies()->set_count(3);
        if (command.step_copies().ticks() > 1) command.mutable_step_copies()->set_ticks(1);
        copies.take(request, room, answers);
        copies.step({}, answers);
        copies.show(room, snapshot_interval, true, answers);
    } catch (const room::Refusal& refusal) {
        answers.push_back(room::answer(request, room::refuse(request.command, refusal.reason(), refusal.what())));
    }

    /// A fuzzer's time is better spent on the decoders than on a world that has grown.
    [[nodiscard]] bool may_step() const {
        constexpr std::size_t max_stepped_bodies = 16;
        return room.world().body_ids().size() <= max_stepped_bodies;
    }

    void wait_for_snapshot() {
        now += snapshot_interval;
        if (may_step()) room.step();
        lobby->rooms.at("main")->publish(
            {room.snapshot(), room.take_info(), room.readings(), room.publisher().take_events(), true});
        session.advance(now);
    }

    Host() {
        testing::open_main_room(*lobby, room.snapshot(), [this](room::Request request) {
            requests.push_back(std::move(request));
            return true;
        });
        lobby->rooms.at("main")->hooks.attend = [this](const net::Attendance& attendance) {
            room.publisher().set_interest(attendance.interest);
        };
    }

    Time now{std::chrono::hours(1)};
    std::vector<room::Request> requests;
    room::Room room{scene::load_text(small_scene, "small")};
    room::LockStep lock_step;
    room::CopySets copies{nullptr, [this] { return now; }};
    std::shared_ptr<net::Lobby> lobby = std::make_shared<net::Lobby>(Admission{.host_token = host_token});
    net::Session session{SessionId{1}, lobby, now};
};

}  // namespace tautline::fuzz
