#pragma once

#include <string>

#include <tautline/v1/command.pb.h>
#include <tautline/ids.hpp>

#include "common/generated/verbs.hpp"
#include "server/room/outcome.hpp"

namespace tautline::room {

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
    bool is_resent = false;  ///< If the server stops without an answer: the player is stored, and can resume.

    [[nodiscard]] bool is_pause() const { return command.set_clock().paused(); }

    /// The server's own word that the actor's connection has ended.
    [[nodiscard]] bool is_departure() const { return player == SessionId{} && command.has_let_go(); }

    /// The server's own word that the player's place has been given up, and so its copies.
    [[nodiscard]] bool is_last_of_player() const { return command.number() == 0 && command.has_drop_copies(); }

    [[nodiscard]] bool replaces_world() const {
        return command.has_reset() || command.has_restore() || command.has_load() || command.has_rewind();
    }

    /// A host's command that takes the room in hand, and so must not wait long for whatever else it is doing.
    [[nodiscard]] bool is_urgent() const { return is_pause() || command.set_rules().frozen() || replaces_world(); }
};

[[nodiscard]] Answer answer(const Request& request, Outcome outcome);

/// Its verb's, except that a batch of pushes alone is only playing.
[[nodiscard]] Activity activity_of(const v1::Command& command);

/// Whether it is a push, a grab, an edit, a batch, an undo or a redo.
[[nodiscard]] bool touches_world(const v1::Command& command);

/// Whether it may change what is stored of its room.
[[nodiscard]] bool changes_room(const v1::Command& command);

/// Throws Refusal if that role may send the command in no room at all.
void check_role(const v1::Command& command, v1::Role role);
void require_host(const Actor& actor);

}  // namespace tautline::room
