#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <tautline/v1/command.pb.h>
#include <tautline/snapshot.hpp>

#include "server/scene/live_scene.hpp"

namespace tautline::room {

/// What a command came to.
struct Outcome {
    v1::Reply reply;
    std::shared_ptr<const Snapshot> state;  ///< Only for a GetState.
};

[[nodiscard]] Outcome refuse(const v1::Command& command, v1::Refusal::Reason reason, const std::string& message);

/// A hosted world: commands go in, and replies and snapshots come out. It has no socket, clock or thread.
class Room {
public:
    explicit Room(scene::Scene scene);

    /// Applies a command at the present tick's instant, or refuses it and changes nothing.
    [[nodiscard]] Outcome apply(const v1::Command& command);

    /// Moves the world on by a tick, and returns how many bodies it lost.
    std::size_t step();

    /// Snapshots share one Structure until it changes.
    [[nodiscard]] std::shared_ptr<const Snapshot> snapshot();

    /// What snapshots say of how fast the room is being stepped.
    void set_clock_speed(double speed) { clock_speed_ = speed; }

    [[nodiscard]] double tick_rate() const { return scene_.world().settings().tick_rate; }

private:
    /// Fills in what the reply holds for that kind of command. Throws Refusal.
    void carry_out(const v1::Command& command, Outcome& outcome);

    scene::LiveScene scene_;
    std::uint64_t epoch_ = 1;
    std::shared_ptr<const Structure> structure_;
    std::uint64_t described_epoch_ = 0;  ///< A world's own version starts again at a reset.
    std::uint64_t described_world_version_ = 0;
    std::uint64_t sequence_ = 0;
    double clock_speed_ = 1;
    std::vector<physics::Motion> motions_;
};

}  // namespace tautline::room
