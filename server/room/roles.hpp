#pragma once

#include <cstdint>
#include <string>

#include <tautline/v1/command.pb.h>
#include <tautline/ids.hpp>

#include "common/framing.hpp"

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
};

/// What kind of thing a command does, which decides who may send it.
enum class Activity : std::uint8_t { watching, talking, playing, building, stepping, hosting };

[[nodiscard]] Activity activity_of(const v1::Command& command);

/// Whether it may change what a data folder holds of its room.
[[nodiscard]] bool changes_room(const v1::Command& command);

/// Throws Refusal if that role may send the command in no room at all.
void check_role(const v1::Command& command, v1::Role role);

}  // namespace tautline::room
