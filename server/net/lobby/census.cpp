#include "server/net/lobby/census.hpp"

#include <vector>

#include "server/net/lobby/people.hpp"

namespace tautline::net {

void add_attendees(const ServedRooms& rooms, v1::Census& census) {
    for (const auto& [name, room] : rooms) {
        for (const Player* player : room->attendees().players()) {
            if (player->dismissal && player->dismissal->reason() != v1::Close::MOVED) continue;
            v1::Attendee& attendee = *census.add_attendees();
            *attendee.mutable_person() = player->person;
            attendee.set_room(name);
            attendee.set_is_present(player->is_present());
        }
    }
}

v1::Census census_of(const ServedRooms& rooms) {
    v1::Census census;
    for (const auto& [name, room] : rooms) census.mutable_status()->add_rooms()->set_name(name);
    add_attendees(rooms, census);
    return census;
}

const v1::Attendee& find_attendee(const v1::Census& census, const v1::PersonRef& named, const std::string& preferred) {
    std::uint64_t person = named.id();
    if (named.has_name()) {
        // Only those who are connected, since a name is often taken again by someone who comes back without a key.
        std::vector<const v1::Person*> present;
        for (const v1::Attendee& attendee : census.attendees()) {
            if (attendee.is_present()) present.push_back(&attendee.person());
        }
        if (const v1::Person* found = find_among(present, named)) person = found->id();
    }
    const auto rank = [&](const v1::Attendee& one) { return !one.is_present() ? 0 : one.room() != preferred ? 1 : 2; };
    const v1::Attendee* best = nullptr;
    for (const v1::Attendee& attendee : census.attendees()) {
        if (attendee.person().id() == person && (best == nullptr || rank(attendee) > rank(*best))) best = &attendee;
    }
    if (best == nullptr) throw room::Refusal(v1::Refusal::UNKNOWN_PERSON, "nobody in any room " + describe(named));
    return *best;
}

}  // namespace tautline::net
