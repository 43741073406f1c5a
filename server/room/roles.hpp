#pragma once

#include <string>

#include <tautline/v1/command.pb.h>
#include <tautline/ids.hpp>

#include "common/generated/verbs.hpp"
#include "common/protocol/framing.hpp"

namespace tautline::room {

constexpr const char* only_for_hosts = "only a host may do that; join with the host token (TAUTLINE_HOST_TOKEN)";

/// Who sent a command.
struct Actor {
    PersonId person{};
    v1::Role role = v1::ROLE_HOST;
    std::string name;
};

struct Request {
    SessionId player{};  ///< Where the outcome goes; 0 for nowhere.
    Actor actor;
    v1::Command command;

    [[nodiscard]] bool is_pause() const { return command.set_clock().paused(); }

    /// The server's own word that the actor's connection has ended.
    [[nodiscard]] bool is_departure() const { return player == SessionId{} && command.has_let_go(); }

    /// A long step ends early for another client's pause, and when nobody is left to wait for it.
    [[nodiscard]] bool interrupts(const Request& step) const {
        return is_departure() ? actor.person == step.actor.person : is_pause() && player != step.player;
    }
};

/// Its verb's, except that a batch of pushes alone is only playing.
[[nodiscard]] Activity activity_of(const v1::Command& command);

/// Whether it is a push, a grab, an edit or a batch.
[[nodiscard]] bool touches_world(const v1::Command& command);

/// Whether it may change what a data folder holds of its room.
[[nodiscard]] bool changes_room(const v1::Command& command);

/// Throws Refusal if that role may send the command in no room at all.
void check_role(const v1::Command& command, v1::Role role);

}  // namespace tautline::room
