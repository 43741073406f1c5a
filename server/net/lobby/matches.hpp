#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <variant>

#include "server/net/lobby/moderation.hpp"
#include "server/net/rooms/served_room.hpp"

// A match is a copy of a room, made for the players who ask for that one.
namespace tautline::net {

/// How long a match may be empty, unless its original's rules say.
constexpr std::chrono::seconds usual_close_after{60};

/// Opens a copy of the original at once, with these rules; its world follows. Throws room::Refusal.
using OpenMatch = std::function<std::shared_ptr<ServedRoom>(const std::string& original, const std::string& name,
                                                            const v1::Rules& rules)>;

using Seating = std::variant<std::shared_ptr<ServedRoom>, v1::Close>;

/// The person's own match, or else the fullest with a free seat, or else a new one, which is not among `rooms` yet.
[[nodiscard]] Seating find_match(ServedRoom& original, std::uint64_t person, const ServedRooms& rooms,
                                 const Moderation& moderation, const OpenMatch& open, Time now);

/// Anyone does, except a host in a match, since a referee stays in those.
[[nodiscard]] bool keeps_open(const v1::Person& person, const ServedRoom& room);

/// By itself, once it has been empty for its `close_after`.
[[nodiscard]] bool may_close(const ServedRoom& room);

/// Call every few seconds, and clear `empty_since` when one who kept it open leaves. True if the room has been empty
/// for as long as its rules allow.
[[nodiscard]] bool has_been_deserted(ServedRoom& room, Time now);

}  // namespace tautline::net
