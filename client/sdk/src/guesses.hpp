#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <tautline/v1/session.pb.h>

#include "client/sdk/src/guess.hpp"
#include "client/sdk/src/replica.hpp"
#include "client/sdk/src/room_replica.hpp"

namespace tautline {

/// Draws ahead the body that this person holds or has just pushed, and any earlier ones that have yet to rejoin the
/// server's path. It is told the commands and their answers, and has no clock.
class Guesses {
public:
    static constexpr std::size_t max_bodies = 4;

    /// Call as a command is sent. Returns the ticket for its answer, or 0 if it is nothing to guess at.
    [[nodiscard]] std::uint64_t note(const v1::Command& command, const Replica& replica, const RoomReplica& room,
                                     Time now);

    void hear_answer(std::uint64_t ticket, const v1::Reply& reply);

    /// Call when the connection breaks.
    void give_up();

    /// Moves those bodies in `world`, which is the replica's frame for `now`.
    void draw(Snapshot& world, const Replica& replica, const RoomReplica& room, Time now);

private:
    /// Null if there are too many, or the frame has no such free body.
    Guess* guess_for(BodyId body, const Replica& replica, Time now);

    std::vector<Guess> guesses_;
    std::uint64_t last_ticket_ = 0;
    double tick_rate_ = 1;
};

}  // namespace tautline
