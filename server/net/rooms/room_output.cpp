#include "server/net/rooms/room_output.hpp"

#include "server/room/events.hpp"

namespace tautline::net {

void RoomUpdate::merge(RoomUpdate later) {
    outdates_snapshot = later.outdates_snapshot || (outdates_snapshot && !later.snapshot);
    if (later.snapshot) {
        snapshot = std::move(later.snapshot);
        every_tick_rate = later.every_tick_rate;
    }
    if (later.info) info = std::move(later.info);
    if (later.readings) readings = std::move(later.readings);
    if (later.snapshot_rate) snapshot_rate = later.snapshot_rate;
    on_beat = on_beat || later.on_beat;
    on_tick = on_tick || later.on_tick;
    is_first = is_first || later.is_first;
    for (v1::Event& event : later.events) {
        if (events.size() == room::max_kept_events) {
            events.back().Clear();
            events.back().set_kind(v1::Event::GAP);
            break;
        }
        events.push_back(std::move(event));
    }
}

Stirred RoomOutput::deliver(Lobby& lobby) {
    Stirred stirred;
    for (const std::shared_ptr<ServedRoom>& room : opened) lobby.open(room);
    // A session sends its answers before it turns to the feed, so it never meets a structure older than one it sent.
    for (room::Answer& answer : answers) lobby.deliver(answer.player, std::move(answer.outcome));
    for (auto& [room, update] : updates) {
        if (update.on_beat || (update.snapshot && room->feed.is_outdated())) {
            stirred.add(room->attendees().session_list());
        } else if (update.on_tick) {
            stirred.add(room->attendees().wanting_every_tick());
        }
        room->publish(std::move(update));
    }
    for (const std::shared_ptr<ServedRoom>& room : closed) {
        const auto open = lobby.rooms.find(room->name());
        if (open != lobby.rooms.end() && open->second == room) lobby.rooms.erase(open);
        lobby.moderation.forget(room->name());
        lobby.broadcasts.forget(*room);
        stirred.add(room->sessions());
        room->close();
    }
    stirred.answered = lobby.take_answered();
    return stirred;
}

void evict(const std::shared_ptr<ServedRoom>& room, const v1::Close& why, Lobby& lobby, Stirred& stirred) {
    const v1::Reply refusal = room::refuse({}, v1::Refusal::BUSY, why.message()).reply;
    lobby.broadcasts.forget(*room, &refusal);
    stirred.add(room->sessions());
    std::vector<std::shared_ptr<Player>> players;  // Which must outlast the room's count of them.
    for (const Player* player : room->attendees().players()) players.push_back(lobby.roster.evict(*player));
    room->close(why);
    lobby.rooms.erase(room->name());
}

}  // namespace tautline::net
