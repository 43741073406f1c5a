#include "server/net/rooms/served_room.hpp"

#include <algorithm>
#include <set>

#include "server/room/events.hpp"

namespace tautline::net {

template <class Visit>
void ServedRoom::for_each_player(const Visit& visit) const {
    for (const std::weak_ptr<Player>& known : players_) {
        const std::shared_ptr<Player> player = known.lock();
        if (player && !player->dismissal) visit(*player);
    }
}

void ServedRoom::publish(RoomUpdate update) {
    if (update.snapshot_rate) feed.set_snapshot_rate(*update.snapshot_rate);
    if (update.snapshot) feed.publish(std::move(update.snapshot), update.on_beat);
    if (update.outdates_snapshot) feed.note_outdated();
    for (v1::Event& event : update.events) events_.add(std::move(event), feed.beat());
    const auto lifetime = static_cast<std::uint64_t>(event_lifetime * feed.snapshot_rate());
    if (feed.beat() > lifetime) events_.forget_before(feed.beat() - lifetime);

    v1::ServerMessage message;
    if (update.info) {
        *message.mutable_room() = info_ = std::move(*update.info);
        info_notice_.replace(message);
    }
    if (update.readings) {
        *message.mutable_readings() = std::move(*update.readings);
        tensions_.replace(message);
        message.mutable_readings()->clear_strings();
        message.mutable_readings()->clear_tensions();
        readings_.replace(message);
    }
    if (update.on_beat && std::exchange(pointers_changed_, false)) gather_pointers();
}

void ServedRoom::enter(const std::shared_ptr<Player>& player) {
    players_.push_back(player);
    ++arrivals_;
}

void ServedRoom::recount() {
    std::erase_if(players_, [](const std::weak_ptr<Player>& player) { return player.expired(); });
    Attendance attendance;
    sessions_.clear();
    for (const std::weak_ptr<Player>& known : players_) {
        const std::shared_ptr<Player> player = known.lock();
        if (player->session) sessions_.push_back(*player->session);
        if (player->session || !player->resume_token.empty()) room::widen(attendance.interest, player->subscription);
    }
    attendance.clients = sessions_.size();
    people_changed_ = true;
    hooks.attend(attendance);
}

v1::People ServedRoom::people() const {
    v1::People people;
    std::set<std::uint64_t> listed;
    for_each_player([&](const Player& player) {
        if (player.session && people.people_size() < max_listed_people && listed.insert(player.person.id()).second) {
            *people.add_people() = player.person;
        }
    });
    return people;
}

v1::RoomStatus ServedRoom::status(bool for_host) const {
    v1::RoomStatus status = hooks.status();
    status.set_name(name_);
    status.set_clients(static_cast<std::uint32_t>(sessions_.size()));
    *status.mutable_clock() = info_.clock();
    if (for_host) {
        *status.mutable_people() = people().people();
        *status.mutable_traffic() = traffic;
    } else {
        status.clear_mean_tick_cost();
        status.clear_max_tick_cost();
        status.clear_ticks();
        status.clear_dropped_time();
        status.clear_trouble();
        status.clear_latest_edit();
        status.clear_inexact_ticks();
    }
    return status;
}

const Notice& ServedRoom::people_notice() {
    if (std::exchange(people_changed_, false)) {
        v1::ServerMessage message;
        *message.mutable_people() = people();
        people_notice_.replace(message);
    }
    return people_notice_;
}

void ServedRoom::point(Player& player, std::optional<Vec2> position) {
    if (std::exchange(player.pointer, position) != position) pointers_changed_ = true;
}

void ServedRoom::gather_pointers() {
    v1::ServerMessage message;
    v1::Pointers& pointers = *message.mutable_pointers();
    for_each_player([&](const Player& player) {
        if (!player.pointer || pointers.pointers_size() == max_pointers) return;
        v1::Pointer& pointer = *pointers.add_pointers();
        pointer.set_person(player.person.id());
        to_wire(*player.pointer, pointer.mutable_position());
    });
    pointers_notice_.replace(message);
}

void ServedRoom::say(const Player& sender, const std::string& text, std::uint64_t recipient) {
    v1::Event event;
    event.set_kind(v1::Event::MESSAGE);
    event.set_epoch(feed.latest().epoch);
    event.set_tick(feed.latest().tick);
    event.set_time(feed.latest().time);
    *event.mutable_sender() = sender.person;
    event.set_recipient(recipient);
    event.set_text(text);
    events_.add(std::move(event), feed.beat());
}

v1::Person ServedRoom::find(const v1::PersonRef& person) const {
    const std::string who = person.has_name() ? "is named " + room::quoted_name(person.name())
                                              : "has the id " + std::to_string(person.id());
    std::optional<v1::Person> found;
    for_each_player([&](const Player& player) {
        const v1::Person& candidate = player.person;
        if (!player.session ||
            (person.has_name() ? candidate.name() != person.name() : candidate.id() != person.id())) {
            return;
        }
        if (found && found->id() != candidate.id()) {
            throw room::Refusal(v1::Refusal::INVALID, "more than one person here " + who + "; give an id");
        }
        found = candidate;
    });
    if (!found) throw room::Refusal(v1::Refusal::UNKNOWN_PERSON, "nobody in this room " + who);
    return *found;
}

void ServedRoom::kick(std::uint64_t person, Time now) {
    if (barred_.size() == max_barred) barred_.pop_front();
    barred_.emplace_back(person, now + kick_time);
    for_each_player([person](Player& player) {
        if (player.person.id() != person || player.is_host()) return;
        player.dismissal = closing(v1::Close::KICKED, "the host removed you from the room");
    });
    people_changed_ = pointers_changed_ = true;
    hooks.expel(PersonId{person});
}

bool ServedRoom::bars(std::uint64_t person, Time now) const {
    return std::ranges::any_of(barred_, [=](const auto& bar) { return bar.first == person && now < bar.second; });
}

void ServedRoom::close() {
    for_each_player([this](Player& player) {
        player.dismissal = closing(v1::Close::ROOM_CLOSED, "the host closed the room " + room::quoted_name(name_));
    });
}

void ServedRoom::measure_traffic(Duration elapsed) {
    const auto rate = [elapsed](std::uint64_t bytes) { return static_cast<double>(bytes) / to_seconds(elapsed); };
    traffic.set_send_rate(rate(traffic.bytes_sent() - measured_traffic_.bytes_sent()));
    traffic.set_receive_rate(rate(traffic.bytes_received() - measured_traffic_.bytes_received()));
    measured_traffic_ = traffic;
}

}  // namespace tautline::net
