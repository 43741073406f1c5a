#pragma once

#include <chrono>
#include <utility>
#include <vector>

#include "server/net/session.hpp"
#include "server/scene/load.hpp"
#include "tests/fuzz/script.hpp"
#include "tests/fuzz/small_scene.hpp"

namespace tautline::fuzz {

/// A room and one client's session with it, on a fake clock.
struct Host {
    /// Returns how many of the waiting commands were accepted.
    std::size_t apply_commands() {
        std::size_t accepted = 0;
        for (const v1::Command& command : std::exchange(commands, {})) {
            room::Outcome outcome = room.apply(command);
            if (!outcome.reply.has_refusal()) ++accepted;
            session.deliver(std::move(outcome));
        }
        return accepted;
    }

    /// The world takes one tick, and none once it has grown: a fuzzer's time is better spent on the decoders.
    void wait_for_snapshot() {
        constexpr std::size_t max_stepped_bodies = 16;
        now += snapshot_interval;
        if (room.snapshot()->bodies.size() <= max_stepped_bodies) room.step();
        feed.publish(room.snapshot());
        session.advance(now);
    }

    Time now{std::chrono::hours(1)};
    std::vector<v1::Command> commands;
    room::Room room{scene::load_text(small_scene, "small")};
    net::Feed feed{room.snapshot(), 1 / to_seconds(snapshot_interval)};
    net::Session session{SessionId{1}, feed,
                         [this](SessionId, const v1::Command& command) {
                             commands.push_back(command);
                             return true;
                         },
                         now};
};

}  // namespace tautline::fuzz
