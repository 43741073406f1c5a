#include "server/net/lobby/moderation.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "common/protocol/limits.hpp"
#include "server/net/lobby/census.hpp"
#include "server/net/lobby/people.hpp"

namespace tautline::net {
namespace {

using room::Refusal;

v1::Close removed_everywhere() { return closing(v1::Close::KICKED, "the host removed you from every room"); }

v1::Close moved_to(const std::string& target) {
    v1::Close close = closing(v1::Close::MOVED, "the host sent you to the room " + room::quoted_name(target));
    close.set_room(target);
    return close;
}

void spare_hosts(const v1::Person& person, const std::string& fate) {
    if (person.role() == v1::ROLE_HOST) throw Refusal(v1::Refusal::FORBIDDEN, "a host cannot be " + fate);
}

v1::Ruling ruling_on(v1::Ruling::Kind kind, const v1::Person& person, const std::string& in_room = "") {
    v1::Ruling ruling;
    ruling.set_kind(kind);
    *ruling.add_people()->mutable_person() = person;
    ruling.mutable_people(0)->set_room(in_room);
    return ruling;
}

}  // namespace

void Moderation::kick(const v1::PersonRef& named, const ServedRoom& room, Time now) {
    const v1::Person person = room.find(named);
    spare_hosts(person, "removed");
    enact(v1::Ruling::BAR, room.name(), &person, now);
}

void Moderation::enact(v1::Ruling::Kind kind, const std::string& room, const v1::Person* person, Time now) {
    v1::Ruling ruling;
    ruling.set_kind(kind);
    ruling.set_room(room);
    if (person != nullptr) *ruling.add_people()->mutable_person() = *person;
    apply(ruling, now);
    on_ruling(ruling);
}

v1::Ruling Moderation::rule_on(const v1::Command& command, const v1::Census& census, Time now) const {
    if (command.has_send_to_room()) return rule_on(command.send_to_room(), census);
    if (command.has_kick()) {
        const v1::Attendee& attendee = find(census, command.kick());
        spare_hosts(attendee.person(), "removed");
        return ruling_on(v1::Ruling::REMOVE, attendee.person(), attendee.room());
    }
    if (command.has_readmit()) {
        const v1::Person* found = find_among(removed(now), command.readmit());
        if (found != nullptr) return ruling_on(v1::Ruling::READMIT, *found);
        throw Refusal(v1::Refusal::UNKNOWN_PERSON, "nobody who was removed " + describe(command.readmit()));
    }
    const v1::Mute& mute = command.mute();
    std::vector<const v1::Person*> already;  // They need not be here to be unmuted.
    for (const auto& [id, person] : muted_.entries()) already.push_back(&person);
    const v1::Person* known = mute.muted() ? nullptr : find_among(already, mute.person());
    const v1::Person& person = known != nullptr ? *known : find(census, mute.person()).person();
    spare_hosts(person, "muted");
    return ruling_on(mute.muted() ? v1::Ruling::MUTE : v1::Ruling::UNMUTE, person);
}

v1::Ruling Moderation::rule_on(const v1::SendToRoom& command, const v1::Census& census) const {
    if (command.people_size() > max_people_sent) {
        throw Refusal(v1::Refusal::OVER_LIMIT, fmt::format("at most {} people can be sent at once, not {}",
                                                           max_people_sent, command.people_size()));
    }
    if (std::ranges::count(census.status().rooms(), command.room(), &v1::RoomStatus::name) == 0)
        throw room::unknown_room(command.room());
    v1::Ruling ruling;
    ruling.set_kind(v1::Ruling::SEND);
    ruling.set_room(command.room());
    for (const v1::PersonRef& named : command.people()) {
        spare_hosts((*ruling.add_people() = find(census, named, command.room())).person(), "sent to another room");
    }
    return ruling;
}

const v1::Attendee& Moderation::find(const v1::Census& census, const v1::PersonRef& named,
                                     const std::string& preferred) const {
    const v1::Attendee& found = find_attendee(census, named, preferred);
    if (removals_.find(found.person().id()) == nullptr) return found;
    throw Refusal(v1::Refusal::UNKNOWN_PERSON, "nobody in any room " + describe(named));
}

void Moderation::apply(const v1::Ruling& ruling, Time made) {
    if (ruling.kind() == v1::Ruling::CLOSE) return close(ruling.room());
    for (const v1::Attendee& attendee : ruling.people()) {
        const v1::Person& person = attendee.person();
        switch (ruling.kind()) {
            case v1::Ruling::BAR:
                bar(person, ruling.room(), made);
                break;
            case v1::Ruling::REMOVE:
                removals_.set(person.id(), attendee);
                for (const auto& [name, room] : rooms_) room->dismiss(person.id(), removed_everywhere());
                break;
            case v1::Ruling::READMIT:
                readmit(person.id(), made);
                break;
            case v1::Ruling::MUTE:
            case v1::Ruling::UNMUTE:
                mute(person, ruling.kind() == v1::Ruling::MUTE);
                break;
            case v1::Ruling::SEND:
                send(attendee, ruling.room(), made);
                break;
            case v1::Ruling::ARRIVE:
                arrive(person.id(), ruling.room());
                break;
            default:
                break;  // From a newer server.
        }
    }
}

void Moderation::bar(const v1::Person& person, const std::string& room, Time made) {
    bars_[room].set(person.id(), {person, made + kick_time});
    if (const auto open = rooms_.find(room); open != rooms_.end())
        open->second->dismiss(person.id(), closing(v1::Close::KICKED, "the host removed you from the room"));
    const Placement* placement = placements_.find(person.id());
    if (placement != nullptr && placement->room == room) placements_.erase(person.id());
}

/// The room that they were in takes them back, even if it has been locked since.
void Moderation::readmit(std::uint64_t person, Time made) {
    for (auto& [room, barred] : bars_) {
        const Bar* bar = barred.find(person);
        if (bar != nullptr && made < bar->until) placements_.set(person, {room});
        barred.erase(person);
    }
    if (const v1::Attendee* removal = removals_.find(person)) placements_.set(person, {removal->room()});
    removals_.erase(person);
}

void Moderation::mute(const v1::Person& person, bool muted) {
    muted ? muted_.set(person.id(), person) : muted_.erase(person.id());
    for (const auto& [name, room] : rooms_) {
        for (Player* player : room->attendees().players_of(person.id())) {
            if (player->is_host()) continue;
            player->person.set_muted(muted);
            room->recount(*player);
        }
    }
}

void Moderation::send(const v1::Attendee& attendee, const std::string& target, Time made) {
    const std::uint64_t person = attendee.person().id();
    const bool is_there = attendee.is_present() && attendee.room() == target;
    placements_.set(person, {target, is_there ? Time::min() : made + summons_time, true});
    if (const auto barred = bars_.find(target); barred != bars_.end()) barred->second.erase(person);
    for (const auto& [name, room] : rooms_) {
        if (name != target) room->dismiss(person, moved_to(target));
    }
}

void Moderation::arrive(std::uint64_t person, const std::string& room) {
    const Placement* placement = placements_.find(person);
    if (placement == nullptr) return;
    if (placement->room == room) return placements_.set(person, {.room = room, .was_sent = placement->was_sent});
    placements_.erase(person);  // They have left of their own accord.
}

void Moderation::close(const std::string& room) {
    bars_.erase(room);
    placements_.change_each([&room](Placement& placement) {
        if (placement.room == room) placement.room.clear();
    });
    removals_.change_each([&room](v1::Attendee& removal) {
        if (removal.room() == room) removal.clear_room();
    });
}

void Moderation::receive(Player& player) {
    const std::uint64_t person = player.person.id();
    player.person.set_muted(muted_.find(person) != nullptr);
    player.room->door.add_member(person);
    const Placement* placement = placements_.find(person);
    if (placement != nullptr && (placement->room != player.room->name() || placement->summoned_until != Time::min()))
        enact(v1::Ruling::ARRIVE, player.room->name(), &player.person);
}

void Moderation::forget(const std::string& room) {
    if (mentions(room)) enact(v1::Ruling::CLOSE, room, nullptr);
}

bool Moderation::mentions(const std::string& room) const {
    return bars_.contains(room) ||
           std::ranges::any_of(placements_.entries(), [&](const auto& one) { return one.second.room == room; }) ||
           std::ranges::any_of(removals_.entries(), [&](const auto& one) { return one.second.room() == room; });
}

void Moderation::forget_old_bars(Time now) {
    std::erase_if(bars_, [now](const auto& room) {
        const auto& barred = room.second.entries();
        return barred.empty() || now >= barred.back().second.until;
    });
}

bool Moderation::bars(std::uint64_t person, const ServedRoom& room, Time now) const {
    const auto barred = bars_.find(room.name());
    const Bar* bar = barred != bars_.end() ? barred->second.find(person) : nullptr;
    return bar != nullptr && now < bar->until;
}

std::optional<v1::Close> Moderation::check(std::uint64_t person, const ServedRoom& room, Time now) const {
    if (removals_.find(person) != nullptr) return removed_everywhere();
    if (bars(person, room, now)) {
        return closing(v1::Close::KICKED,
                       fmt::format("the host removed you from this room, for {} minutes", kick_time.count()));
    }
    const Placement* placement = placements_.find(person);
    const bool is_summoned = placement != nullptr && !placement->room.empty() && now < placement->summoned_until;
    return is_summoned && placement->room != room.name() ? std::optional(moved_to(placement->room)) : std::nullopt;
}

std::optional<v1::Close> Moderation::check_lock(std::uint64_t person, const ServedRoom& room) const {
    if (room.door.has_member(person)) return std::nullopt;
    const Placement* placement = placements_.find(person);
    if (placement != nullptr && !placement->room.empty())
        return placement->room != room.name() ? std::optional(moved_to(placement->room)) : std::nullopt;
    if (placement != nullptr && room.name() == main_room) return std::nullopt;  // Their own has been closed.
    return closing(v1::Close::LOCKED, "the host has locked the room " + room::quoted_name(room.name()));
}

bool Moderation::was_sent(std::uint64_t person, const ServedRoom& room) const {
    const Placement* placement = placements_.find(person);
    return placement != nullptr && placement->was_sent && placement->room == room.name();
}

std::vector<const v1::Person*> Moderation::removed(Time now) const {
    std::vector<const v1::Person*> people;
    std::set<std::uint64_t> listed;
    const auto list = [&](const v1::Person& person) {
        if (listed.insert(person.id()).second) people.push_back(&person);
    };
    for (const auto& [id, removal] : removals_.entries()) list(removal.person());
    for (const auto& [room, barred] : bars_) {
        for (const auto& [id, bar] : barred.entries()) {
            if (now < bar.until) list(bar.person);
        }
    }
    return people;
}

}  // namespace tautline::net
