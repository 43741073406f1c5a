#include "server/net/lobby/matches.hpp"

#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "common/protocol/limits.hpp"
#include "common/protocol/room_names.hpp"

namespace tautline::net {
namespace {

std::vector<std::shared_ptr<ServedRoom>> matches_of(const ServedRoom& original, const ServedRooms& rooms) {
    std::vector<std::shared_ptr<ServedRoom>> matches;
    for (const auto& entry : find_family(rooms, family_of(original.name()))) {
        const auto& [name, room] = *entry;
        if (original_of(name) == original.name() && !room->is_deserted) matches.push_back(room);
    }
    return matches;
}

bool would_take(const ServedRoom& match, std::uint64_t person, const Moderation& moderation, Time now) {
    return match.info().has_rules() && match.seats.has_room_for(person, match.rules().seats()) &&
           !moderation.bars(person, match, now) && (!match.door.is_locked() || match.door.has_member(person)) &&
           match.hooks.status().health() != v1::RoomStatus::FAILED;
}

Seating make_match(ServedRoom& original, const ServedRooms& rooms, const OpenMatch& open) try {
    v1::Rules rules = original.rules();
    rules.set_matches(0);
    rules.set_locked(false);
    if (rules.close_after() == 0) rules.set_close_after(to_seconds(usual_close_after));
    std::string name;
    do {
        name = fmt::format("{}#{}", original.name(), ++original.last_match);
    } while (rooms.contains(name));
    return open(original.name(), name, rules);
} catch (const room::Refusal& refusal) {
    return closing(v1::Close::ROOM_FULL, fmt::format("no seat is free, and no match can be made: {}", refusal.what()));
}

}  // namespace

Seating find_match(ServedRoom& original, std::uint64_t person, const ServedRooms& rooms, const Moderation& moderation,
                   const OpenMatch& open, Time now) {
    const std::vector<std::shared_ptr<ServedRoom>> matches = matches_of(original, rooms);
    std::shared_ptr<ServedRoom> fullest;
    std::shared_ptr<ServedRoom> last_resort;  // Its free seats are held, or its game is over.
    for (const std::shared_ptr<ServedRoom>& match : matches) {
        if (!would_take(*match, person, moderation, now)) continue;
        Seats& seats = match->seats;
        seats.expire(now);
        if (seats.is_held_for(person)) return match;
        if (match->rules().code() != original.rules().code()) continue;
        const std::size_t spoken_for = seats.taken() + seats.held();
        if (seats.taken() == 0 || (match->rules().seats() > 0 && spoken_for >= match->rules().seats())) {
            last_resort = match;
        } else if (!fullest || seats.taken() > fullest->seats.taken()) {
            fullest = match;
        }
    }
    if (fullest) return fullest;
    if (matches.size() < original.rules().matches()) return make_match(original, rooms, open);
    if (last_resort) return last_resort;
    return closing(v1::Close::ROOM_FULL,
                   fmt::format("every match of {} is full, and its host allows {}; try again later",
                               room::quoted_name(original.name()), original.rules().matches()));
}

bool keeps_open(const v1::Person& person, const ServedRoom& room) {
    return person.role() != v1::ROLE_HOST || original_of(room.name()).empty();
}

bool may_close(const ServedRoom& room) {
    return room.rules().close_after() != 0 && room.rules().matches() == 0 && room.name() != main_room;
}

bool has_been_deserted(ServedRoom& room, Time now) {
    const auto keeps_it_open = [&room](const v1::Person* one) { return keeps_open(*one, room); };
    if (!may_close(room) || std::ranges::any_of(room.attendees().present(), keeps_it_open)) {
        room.empty_since.reset();
        return false;
    }
    if (!room.empty_since) room.empty_since = now;
    return to_seconds(now - *room.empty_since) >= room.rules().close_after();
}

}  // namespace tautline::net
