#pragma once

#include <tautline/v1/group.pb.h>

#include "server/net/rooms/served_room.hpp"

// Who is in which room, as far as a host's command about people needs to know.
namespace tautline::net {

/// Adds the rooms' players, except for those who have been sent away for good.
void add_attendees(const ServedRooms& rooms, v1::Census& census);

/// Their attendees, and of the rooms only the names.
[[nodiscard]] v1::Census census_of(const ServedRooms& rooms);

/// The person's entry in `preferred` if they are present there, or else in any room. Throws room::Refusal.
[[nodiscard]] const v1::Attendee& find_attendee(const v1::Census& census, const v1::PersonRef& named,
                                                const std::string& preferred);

}  // namespace tautline::net
