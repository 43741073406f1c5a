#include "server/net/rooms/attendees.hpp"

#include "server/room/events.hpp"

namespace tautline::net {

void Attendees::recount(Player& player) {
    const auto [place, is_new] = places_.try_emplace(&player);
    if (is_new) place->second = counts_.emplace(player.person.id(), Count{&player});
    Count& count = place->second->second;
    subtract(count);
    count = {&player, player.session};
    if (player.session) sessions_.insert(*player.session);
    if (player.session && player.wants_repeats) wanting_repeats_.insert(*player.session);
    if (player.session && player.wants_every_tick) wanting_every_tick_.insert(*player.session);
    if (!player.dismissal) {
        v1::Subscription kinds = player.subscription;
        kinds.clear_bodies();
        count.subscription = kinds.SerializeAsString();
        ++interests_.try_emplace(*count.subscription, Interest{kinds}).first->second.players;
        if (player.session)
            count.bodies.assign(player.subscription.bodies().begin(), player.subscription.bodies().end());
        for (const std::uint64_t body : count.bodies) ++read_bodies_[body];
    }
    relist(player.person.id());
}

void Attendees::forget(const Player& player) {
    const auto place = places_.extract(&player);
    if (place.empty()) return;
    subtract(place.mapped()->second);
    counts_.erase(place.mapped());
    relist(player.person.id());
}

const std::vector<SessionId>& Attendees::session_list() const {
    if (session_list_.empty()) session_list_.assign(sessions_.begin(), sessions_.end());
    return session_list_;
}

void Attendees::subtract(const Count& count) {
    session_list_.clear();
    if (count.session) {
        sessions_.erase(*count.session);
        wanting_repeats_.erase(*count.session);
        wanting_every_tick_.erase(*count.session);
    }
    if (count.subscription && --interests_.at(*count.subscription).players == 0) interests_.erase(*count.subscription);
    for (const std::uint64_t body : count.bodies) {
        if (--read_bodies_.at(body) == 0) read_bodies_.erase(body);
    }
}

void Attendees::relist(std::uint64_t person) {
    const v1::Person* seen = find(person);
    if (const v1::Person* known = people.find(person); (seen == nullptr) != (known == nullptr)) {
        v1::Event& event = presence_.emplace_back();
        event.set_kind(seen != nullptr ? v1::Event::JOINED : v1::Event::DEPARTED);
        *event.mutable_person() = seen != nullptr ? *seen : *known;
    }
    seen != nullptr ? people.set(*seen) : people.remove(person);
}

Attendance Attendees::attendance() const {
    Attendance attendance{.clients = sessions_.size(),
                          .wants_repeats = wants_repeats(),
                          .wants_every_tick = !wanting_every_tick_.empty()};
    for (const auto& [key, interest] : interests_) room::widen(attendance.interest, interest.subscription);
    for (const auto& [body, players] : read_bodies_) {
        if (attendance.interest.bodies_size() == room::max_read_bodies) break;
        attendance.interest.add_bodies(body);
    }
    return attendance;
}

const v1::Person* Attendees::find(std::uint64_t person) const {
    const v1::Person* watching = nullptr;
    for (auto [next, end] = counts_.equal_range(person); next != end; ++next) {
        const Player& player = *next->second.player;
        if (!player.is_present()) continue;
        if (player.person.role() != v1::ROLE_SPECTATOR) return &player.person;
        if (watching == nullptr) watching = &player.person;
    }
    return watching;
}

std::vector<const v1::Person*> Attendees::present() const {
    std::vector<const v1::Person*> present;
    for (const auto& [person, count] : counts_) {
        if (count.player->is_present()) present.push_back(&count.player->person);
    }
    return present;
}

std::vector<Player*> Attendees::players() const {
    std::vector<Player*> players;
    players.reserve(counts_.size());
    for (const auto& [person, count] : counts_) players.push_back(count.player);
    return players;
}

std::vector<Player*> Attendees::players_of(std::uint64_t person) const {
    std::vector<Player*> players;
    for (auto [next, end] = counts_.equal_range(person); next != end; ++next) players.push_back(next->second.player);
    return players;
}

}  // namespace tautline::net
