#include "client/sdk/src/room_replica.hpp"

#include <utility>

#include "client/sdk/src/answers.hpp"
#include "common/protocol/wire.hpp"

namespace tautline {

void RoomReplica::hear_welcome(const v1::Welcome& welcome, bool missed_events) {
    me = from_wire(welcome.person());
    room = from_wire(welcome.room());
    next_event = welcome.next_event();
    pointers.clear();
    if (missed_events) add({.kind = Event::Kind::gap});
}

void RoomReplica::hear(const v1::ServerMessage& message) {
    if (message.has_room()) room = from_wire(message.room());
    if (message.has_readings()) readings = from_wire(message.readings());
    if (message.has_people()) people.clear();
    for (const v1::Person& person : message.people().people()) people.push_back(from_wire(person));
    if (message.has_pointers()) pointers.clear();
    for (const v1::Pointer& pointer : message.pointers().pointers()) {
        pointers[PersonId{pointer.person()}] = from_wire(pointer.position());
    }
    if (message.has_events()) next_event = message.events().next();
    for (const v1::Event& event : message.events().events()) add(from_wire(event));
}

void RoomReplica::add(Event event) {
    if (events.size() == max_events) {
        events.pop_front();
        events.front() = {.kind = Event::Kind::gap};
    }
    events.push_back(std::move(event));
}

}  // namespace tautline
