#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <vector>

#include <tautline/v1/session.pb.h>

#include <tautline/events.hpp>

namespace tautline {

/// What a client has heard of its room, apart from the world's motion.
struct RoomReplica {
    /// Beyond this many that have not been taken, the oldest give way to a gap.
    static constexpr std::size_t max_events = 65'536;

    void hear_welcome(const v1::Welcome& welcome, bool missed_events);

    /// Ignores the kinds that are not about the room. Throws ProtocolError.
    void hear(const v1::ServerMessage& message);

    Person me;
    RoomInfo room;
    std::vector<Person> people;
    std::map<PersonId, Vec2> pointers;
    std::optional<Readings> readings;
    std::deque<Event> events;
    std::uint64_t next_event = 0;

private:
    /// Far more than a server lists.
    static constexpr std::size_t max_people = 65'536;

    void apply(const v1::PeopleChange& change);
    void add(Event event);
};

}  // namespace tautline
