#include "server/net/lobby/moderation.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <string>

#include <fmt/format.h>

#include "common/protocol/limits.hpp"
#include "server/net/lobby/people.hpp"

namespace tautline::net {
namespace {

using room::Refusal;

v1::Close removed_everywhere() { return closing(v1::Close::KICKED, "the host removed you from every room"); }

v1::Close moved_to(const ServedRoom& target) {
    v1::Close close = closing(v1::Close::MOVED, "the host sent you to the room " + room::quoted_name(target.name()));
    close.set_room(target.name());
    return close;
}

/// It has not been sent away, or only to another room.
bool is_welcome(const Player& player) { return !player.dismissal || player.dismissal->reason() == v1::Close::MOVED; }

void spare_hosts(const v1::Person& person, const std::string& fate) {
    if (person.role() == v1::ROLE_HOST) throw Refusal(v1::Refusal::FORBIDDEN, "a host cannot be " + fate);
}

}  // namespace

void Moderation::kick(const v1::PersonRef& named, ServedRoom& room, Time now) {
    const v1::Person person = room.find(named);
    spare_hosts(person, "removed");
    room.door.bar(person, now);
    room.dismiss(person.id(), closing(v1::Close::KICKED, "the host removed you from the room"));
    if (room_of(placements_.find(person.id())).get() == &room) placements_.erase(person.id());
}

void Moderation::kick_everywhere(const v1::PersonRef& named) {
    const Player& player = find(named);
    spare_hosts(player.person, "removed");
    const std::uint64_t person = player.person.id();
    removals_.set(person, {player.person, player.room});
    for (const auto& [name, room] : rooms_) room->dismiss(person, removed_everywhere());
}

void Moderation::readmit(const v1::PersonRef& named, Time now) {
    const v1::Person* found = find_among(removed(now), named);
    if (found == nullptr) throw Refusal(v1::Refusal::UNKNOWN_PERSON, "nobody who was removed " + describe(named));
    const std::uint64_t person = found->id();
    // The room that they were in takes them back, even if it has been locked since.
    for (const auto& [name, room] : rooms_) {
        if (room->door.bars(person, now)) placements_.set(person, {room});
        room->door.unbar(person);
    }
    if (const Removal* removal = removals_.find(person)) placements_.set(person, {removal->from});
    removals_.erase(person);
}

void Moderation::mute(const v1::Mute& command) {
    std::vector<const v1::Person*> already;  // They need not be here to be unmuted.
    for (const auto& [id, person] : muted_.entries()) already.push_back(&person);
    const v1::Person* known = command.muted() ? nullptr : find_among(already, command.person());
    const v1::Person person = known != nullptr ? *known : find(command.person()).person;
    spare_hosts(person, "muted");
    command.muted() ? muted_.set(person.id(), person) : muted_.erase(person.id());
    for (Player* player : players_of(person.id())) {
        if (player->is_host()) continue;
        player->person.set_muted(command.muted());
        player->room->recount(*player);
    }
}

void Moderation::send(const v1::SendToRoom& command, Time now) {
    if (command.people_size() > max_people_sent) {
        throw Refusal(v1::Refusal::OVER_LIMIT, fmt::format("at most {} people can be sent at once, not {}",
                                                           max_people_sent, command.people_size()));
    }
    const auto found = rooms_.find(command.room());
    if (found == rooms_.end()) {
        throw Refusal(v1::Refusal::UNKNOWN_ROOM, "no room is named " + room::quoted_name(command.room()));
    }
    const std::shared_ptr<ServedRoom>& target = found->second;
    std::set<std::uint64_t> people;
    for (const v1::PersonRef& named : command.people()) {
        const v1::Person& person = find(named).person;
        spare_hosts(person, "sent to another room");
        people.insert(person.id());
    }
    for (const std::uint64_t person : people) {
        const bool is_there = target->attendees().find(person) != nullptr;
        placements_.set(person, {target, is_there ? Time::min() : now + summons_time, true});
        target->door.unbar(person);
        for (const auto& [name, room] : rooms_) {
            if (room != target) room->dismiss(person, moved_to(*target));
        }
    }
}

std::optional<v1::Close> Moderation::check(std::uint64_t person, const ServedRoom& room, Time now) const {
    if (removals_.find(person) != nullptr) return removed_everywhere();
    if (room.door.bars(person, now)) {
        return closing(v1::Close::KICKED,
                       fmt::format("the host removed you from this room, for {} minutes", kick_time.count()));
    }
    const Placement* placement = placements_.find(person);
    const std::shared_ptr<ServedRoom> placed = room_of(placement);
    if (placed && placed.get() != &room && now < placement->summoned_until) return moved_to(*placed);
    return std::nullopt;
}

std::optional<v1::Close> Moderation::check_lock(std::uint64_t person, const ServedRoom& room) const {
    if (room.door.has_member(person)) return std::nullopt;
    const Placement* placement = placements_.find(person);
    const std::shared_ptr<ServedRoom> placed = room_of(placement);
    if (placed) return placed.get() != &room ? std::optional(moved_to(*placed)) : std::nullopt;
    if (placement != nullptr && room.name() == main_room) return std::nullopt;  // Their own has been closed.
    return closing(v1::Close::LOCKED, "the host has locked the room " + room::quoted_name(room.name()));
}

bool Moderation::was_sent(std::uint64_t person, const ServedRoom& room) const {
    const Placement* placement = placements_.find(person);
    return placement != nullptr && placement->was_sent && room_of(placement).get() == &room;
}

void Moderation::receive(Player& player) {
    const std::uint64_t person = player.person.id();
    player.person.set_muted(muted_.find(person) != nullptr);
    player.room->door.add_member(person);
    if (room_of(placements_.find(person)) == player.room)
        return placements_.set(person, {.room = player.room, .was_sent = was_sent(person, *player.room)});
    placements_.erase(person);  // They have left of their own accord.
}

std::vector<const v1::Person*> Moderation::removed(Time now) const {
    std::vector<const v1::Person*> people;
    std::set<std::uint64_t> listed;
    const auto list = [&](const v1::Person& person) {
        if (listed.insert(person.id()).second) people.push_back(&person);
    };
    for (const auto& [id, removal] : removals_.entries()) list(removal.person);
    for (const auto& [name, room] : rooms_) {
        for (const v1::Person* person : room->door.barred(now)) list(*person);
    }
    return people;
}

std::vector<Player*> Moderation::players_of(std::uint64_t person) const {
    std::vector<Player*> players;
    for (const auto& [name, room] : rooms_) {
        std::ranges::copy_if(room->attendees().players_of(person), std::back_inserter(players),
                             [](const Player* player) { return is_welcome(*player); });
    }
    return players;
}

const Player& Moderation::find(const v1::PersonRef& named) const {
    std::uint64_t person = named.id();
    if (named.has_name()) {
        // Only those who are connected, since a name is often taken again by someone who comes back without a key.
        std::vector<const v1::Person*> present;
        for (const auto& [name, room] : rooms_)
            std::ranges::copy(room->attendees().present(), std::back_inserter(present));
        if (const v1::Person* found = find_among(present, named)) person = found->id();
    }
    const std::vector<Player*> players = players_of(person);
    if (players.empty() || removals_.find(person) != nullptr) {
        throw Refusal(v1::Refusal::UNKNOWN_PERSON, "nobody in any room " + describe(named));
    }
    return **std::ranges::max_element(players, {}, &Player::is_present);
}

std::shared_ptr<ServedRoom> Moderation::room_of(const Placement* placement) const {
    std::shared_ptr<ServedRoom> room = placement != nullptr ? placement->room.lock() : nullptr;
    const auto open = room ? rooms_.find(room->name()) : rooms_.end();
    return open != rooms_.end() && open->second == room ? room : nullptr;
}

}  // namespace tautline::net
