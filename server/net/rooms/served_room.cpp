#include "server/net/rooms/served_room.hpp"

#include <vector>

#include "server/net/lobby/people.hpp"
#include "server/room/events.hpp"

namespace tautline::net {

void ServedRoom::publish(RoomUpdate update) {
    if (closed_) return;
    if (update.is_first) take_stored();
    const bool brings_news = update.info || update.readings || !update.events.empty();
    if (update.snapshot_rate) feed.set_snapshot_rate(*update.snapshot_rate);
    if (update.snapshot) feed.note_pulse(update.every_tick_rate, update.on_beat || update.on_tick);
    if (update.snapshot) feed.publish(std::move(update.snapshot), update.on_beat);
    if (update.outdates_snapshot) feed.note_outdated();
    for (v1::Event& event : update.events) events_.add(std::move(event));

    v1::ServerMessage message;
    if (update.info) {
        const bool had_rules = info_.has_rules();
        *message.mutable_room() = info_ = std::move(*update.info);
        info_notice_.replace(message);
        follow_lock(!had_rules);
        store_members();
        if (!had_rules) turn_away_early_comers();
    }
    if (update.readings) {
        *message.mutable_readings() = std::move(*update.readings);
        tensions_.replace(message);
        message.mutable_readings()->clear_strings();
        message.mutable_readings()->clear_tensions();
        readings_.replace(message);
    }
    if (update.on_beat) {
        had_beat_ = true;
        gather_news();
    } else if (brings_news) {
        note_news();
    }
}

void ServedRoom::take_stored() {
    has_opened_ = true;
    if (!stored_players || !stored_players->was_restored()) return;
    if (const auto members = stored_players->members()) door.restore(*members);
    for (const std::uint64_t person : stored_players->seated()) seats.hold(person, last_wanted + seat_hold);
    events_ = EventLog(microseconds_since_1970());  // Those who resume have missed what the last run had not sent.
}

void ServedRoom::store_members() {
    if (stored_players && info_.has_rules() && stored_players->set_members(door.members())) hooks.keep(nullptr);
}

void ServedRoom::enter(Player& player) {
    player.arrival = arrivals_++;
    if (stores(player)) {
        stored_players->note(player);
        room::Answer welcome{.player = player.id, .changed_room = true};
        player.awaits_store = hooks.keep(&welcome);
    }
    recount(player);
    store_members();
}

void ServedRoom::recount(Player& player) {
    if (closed_) return;
    attendees_.recount(player);
    follow_attendees();
    if (stored_players && stored_players->note(player)) hooks.keep(nullptr);
}

void ServedRoom::forget(const Player& player) {
    attendees_.forget(player);
    follow_attendees();
    if (stored_players && stored_players->forget(player.id)) hooks.keep(nullptr);
}

void ServedRoom::follow_attendees() {
    if (std::exchange(people_version_, people().version()) != people().version()) note_news();
    if (sessions().empty()) feed.trim();
    const Attendance present = attendance();
    for (v1::Event& event : attendees_.take_presence()) {
        if (present.interest.presence()) announce(std::move(event));
    }
    hooks.attend(present);
}

Attendance ServedRoom::attendance() const {
    Attendance attendance = attendees_.attendance();
    if (feed.is_crowded) attendance.wants_every_tick = false;
    return attendance;
}

void ServedRoom::expect(const v1::Subscription& subscription) const {
    Attendance expected = attendance();
    room::widen(expected.interest, subscription);
    hooks.attend(expected);
}

void ServedRoom::set_crowded(bool is_crowded) {
    feed.is_crowded = is_crowded;
    if (!attendees_.wanting_every_tick().empty()) hooks.attend(attendance());
}

void ServedRoom::want_repeats(Player& player, bool wanted) {
    if (closed_ || std::exchange(player.wants_repeats, wanted) == wanted) return;
    const bool before = attendees_.wants_repeats();
    attendees_.recount(player);
    if (attendees_.wants_repeats() != before) hooks.attend(attendance());
}

v1::RoomStatus ServedRoom::status() const {
    v1::RoomStatus status = hooks.status();
    status.set_name(name_);
    status.set_clients(static_cast<std::uint32_t>(sessions().size()));
    *status.mutable_clock() = info_.clock();
    *status.mutable_rules() = info_.rules();
    status.set_needs_code(!rules().code().empty());
    status.set_seats_taken(static_cast<std::uint32_t>(seats.taken()));
    *status.mutable_traffic() = traffic;
    return status;
}

void ServedRoom::point(const Player& player, std::optional<Vec2> position) {
    const auto known = pointers_.find(player.arrival);
    if (position == (known != pointers_.end() ? std::optional(known->second.second) : std::nullopt)) return;
    if (position) {
        pointers_[player.arrival] = {player.person.id(), *position};
    } else {
        pointers_.erase(known);
    }
    pointers_changed_ = true;
    note_news();
}

void ServedRoom::note_news() {
    if (!std::exchange(has_news_, true)) on_news();
}

bool ServedRoom::take_news(Time now) {
    now_ = now;
    const bool had_beat = std::exchange(had_beat_, false);
    if (!has_news_) return false;
    // While beats come, the next takes the news along, in the same write as its snapshot.
    had_beat ? on_news() : gather_news();
    return !had_beat;
}

void ServedRoom::gather_news() {
    has_news_ = false;
    if (!std::exchange(pointers_changed_, false)) return;
    v1::ServerMessage message;
    v1::Pointers& pointers = *message.mutable_pointers();
    for (const auto& [arrival, pointing] : pointers_) {
        if (pointers.pointers_size() == max_pointers) break;
        v1::Pointer& pointer = *pointers.add_pointers();
        pointer.set_person(pointing.first);
        to_wire(pointing.second, pointer.mutable_position());
    }
    pointers_notice_.replace(message);
}

void ServedRoom::say(const Player& sender, const std::string& text, std::uint64_t recipient) {
    v1::Event event;
    event.set_kind(v1::Event::MESSAGE);
    *event.mutable_sender() = sender.person;
    event.set_recipient(recipient);
    event.set_text(text);
    announce(std::move(event));
}

/// For what happens among the people, which takes its time from the latest snapshot.
void ServedRoom::announce(v1::Event event) {
    event.set_epoch(feed.latest().epoch);
    event.set_tick(feed.latest().tick);
    event.set_time(feed.latest().time);
    events_.add(std::move(event));
    note_news();
}

v1::Person ServedRoom::find(const v1::PersonRef& person) const {
    const v1::Person* found =
        person.has_name() ? find_among(attendees_.present(), person) : attendees_.find(person.id());
    if (found == nullptr) throw room::Refusal(v1::Refusal::UNKNOWN_PERSON, "nobody in this room " + describe(person));
    return *found;
}

void ServedRoom::dismiss(std::uint64_t person, const v1::Close& why) {
    door.drop_member(person);
    store_members();
    const std::vector<Player*> players = attendees_.players_of(person);
    for (Player* player : players) {
        if (!player->is_host()) dismiss(*player, why);
    }
    if (!players.empty() && why.reason() == v1::Close::KICKED) hooks.expel(PersonId{person});
}

void ServedRoom::dismiss(Player& player, const v1::Close& why) {
    // One that has yet to hear where it was sent gets the later word.
    if (player.dismissal && player.dismissal->reason() != v1::Close::MOVED) return;
    player.dismissal = why;
    seats.rise(player.person.id(), player.id, Time::min());
    point(player, std::nullopt);
    recount(player);
    note_news();
}

void ServedRoom::follow_lock(bool is_as_stored) {
    const bool was_locked = door.is_locked();
    door.set_locked(info_.rules().locked());
    if (was_locked || !door.is_locked()) return;
    for (Player* player : attendees_.players()) {
        if (is_as_stored && player->dismissal_if_locked && !door.has_member(player->person.id()))
            dismiss(*player, *player->dismissal_if_locked);
        if (!player->dismissal) door.add_member(player->person.id());
    }
}

/// Those who came while the room was opening have not been held to its code or its seats.
void ServedRoom::turn_away_early_comers() {
    if (rules().code().empty() && rules().seats() == 0 && rules().matches() == 0) return;
    for (Player* player : attendees_.players()) {
        if (player->is_host() || player->dismissal) continue;
        hooks.expel(PersonId{player->person.id()});
        dismiss(*player, closing(v1::Close::SERVER_FULL, "the room was still opening; try again"));
    }
}

void ServedRoom::close() {
    const std::string name = room::quoted_name(name_);
    close(closing(v1::Close::ROOM_CLOSED, is_deserted ? "the room " + name + " closed, since its players had left"
                                                      : "the host closed the room " + name));
}

void ServedRoom::close(const v1::Close& why) {
    for (Player* player : attendees_.players()) {
        if (!player->dismissal) player->dismissal = why;
    }
    stored_players.reset();
    closed_ = true;
    feed = Feed::empty(feed.snapshot_rate());
    hooks = {.submit = [](const room::Request&) { return false; }};
    attendees_ = {};
    door = {};
    seats = {};
    events_ = EventLog();
    v1::RoomInfo().Swap(&info_);
    for (Notice* notice : {&info_notice_, &pointers_notice_, &readings_, &tensions_})
        std::string().swap(notice->message);
}

void ServedRoom::tend(Time now, Duration elapsed) {
    now_ = now;
    events_.age(now);
    seats.expire(now);
    if (stored_players && stored_players->forget_the_overdue()) hooks.keep(nullptr);
    const auto rate = [elapsed](std::uint64_t bytes) { return static_cast<double>(bytes) / to_seconds(elapsed); };
    traffic.set_send_rate(rate(traffic.bytes_sent() - measured_traffic_.bytes_sent()));
    traffic.set_receive_rate(rate(traffic.bytes_received() - measured_traffic_.bytes_received()));
    measured_traffic_ = traffic;
}

}  // namespace tautline::net
