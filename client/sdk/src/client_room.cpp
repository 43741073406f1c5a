#include <tautline/client.hpp>

#include "client/sdk/src/client_inside.hpp"
#include "client/sdk/src/requests.hpp"

// A Client's dealings with people, events, rules and rooms.
namespace tautline {

Person Client::me() const { return inside_->of_room(&RoomReplica::me); }
RoomInfo Client::room() const { return inside_->of_room(&RoomReplica::room); }
std::vector<Person> Client::people() const { return inside_->of_room(&RoomReplica::people); }
std::map<PersonId, Vec2> Client::pointers() const { return inside_->of_room(&RoomReplica::pointers); }
std::optional<Readings> Client::readings() const { return inside_->of_room(&RoomReplica::readings); }

void Client::point(std::optional<Vec2> position) {
    inside_->read([&](ClientSession& session) { session.point(position); });
    inside_->sockets.wake();
}

Receipt Client::set_profile(std::string_view name, std::optional<std::uint32_t> color) {
    v1::Command command;
    command.mutable_set_profile()->set_name(request::text(name));
    if (color) command.mutable_set_profile()->set_color(*color);
    const Receipt receipt = inside_->ask(command);
    inside_->read([&](ClientSession& session) { session.remember(command.set_profile()); });
    return receipt;
}

Receipt Client::subscribe(const Subscription& wanted) {
    v1::Command command;
    *command.mutable_subscribe() = request::subscription(wanted);
    const Receipt receipt = inside_->ask(command);
    inside_->read([&](ClientSession& session) { session.remember(command.subscribe()); });
    return receipt;
}

std::vector<Event> Client::take_events() {
    std::deque<Event> events =
        inside_->read([](ClientSession& session) { return std::exchange(session.room().events, {}); });
    return {std::make_move_iterator(events.begin()), std::make_move_iterator(events.end())};
}

std::optional<Event> Client::next_event(std::chrono::milliseconds patience) {
    const Time deadline = Clock::now() + bounded(patience);
    while (inside_->wait(deadline, [](const ClientSession& session) { return !session.room().events.empty(); })) {
        std::optional<Event> event = inside_->read([](ClientSession& session) -> std::optional<Event> {
            std::deque<Event>& events = session.room().events;
            if (events.empty()) return std::nullopt;  // Another thread was quicker.
            Event first = std::move(events.front());
            events.pop_front();
            return first;
        });
        if (event) return event;
    }
    return std::nullopt;
}

Receipt Client::say(std::string_view text, const std::optional<PersonRef>& recipient) {
    v1::Command command;
    command.mutable_say()->set_text(request::text(text));
    if (recipient) *command.mutable_say()->mutable_recipient() = request::person(*recipient);
    return inside_->ask(std::move(command));
}

Receipt Client::set_rules(const RuleChanges& changes) { return inside_->ask(request::set_rules(changes)); }

Receipt Client::set_rules_in_all_rooms(const RuleChanges& changes) {
    return inside_->ask(request::in_all_rooms(request::set_rules(changes)));
}

Receipt Client::set_values(const ValueChanges& changes) { return inside_->ask(request::set_values(changes)); }

Receipt Client::give(const BodyRef& body, const std::optional<PersonRef>& owner) {
    v1::Command command;
    *command.mutable_give()->mutable_body() = request::body(body);
    if (owner) *command.mutable_give()->mutable_person() = request::person(*owner);
    return inside_->ask(std::move(command));
}

Receipt Client::kick(const PersonRef& person) { return inside_->ask(request::kick(person)); }

Receipt Client::kick_from_all_rooms(const PersonRef& person) {
    return inside_->ask(request::in_all_rooms(request::kick(person)));
}

Receipt Client::readmit(const PersonRef& person) {
    v1::Command command;
    *command.mutable_readmit() = request::person(person);
    return inside_->ask(std::move(command));
}

Receipt Client::mute(const PersonRef& person, bool muted) {
    v1::Command command;
    *command.mutable_mute()->mutable_person() = request::person(person);
    command.mutable_mute()->set_muted(muted);
    return inside_->ask(std::move(command));
}

Receipt Client::send_to_room(const std::vector<PersonRef>& people, std::string_view room) {
    v1::Command command;
    command.mutable_send_to_room()->set_room(request::text(room));
    for (const PersonRef& person : people) *command.mutable_send_to_room()->add_people() = request::person(person);
    return inside_->ask(std::move(command));
}

void Client::create_room(std::string_view name, const NewRoom& room) {
    v1::Command command;
    v1::CreateRoom& create = *command.mutable_create_room();
    create.set_name(request::text(name));
    *create.mutable_scene() = request::scene(room.scene);
    if (room.copy_of) create.set_copy_of(request::text(*room.copy_of));
    *create.mutable_rules() = request::rules(room.rules);
    if (room.manual_clock) create.mutable_clock()->set_manual(*room.manual_clock);
    inside_->ask(std::move(command));
}

void Client::close_room(std::string_view name) {
    v1::Command command;
    command.mutable_close_room()->set_name(request::text(name));
    inside_->ask(std::move(command));
}

std::vector<RoomStatus> Client::rooms() {
    v1::Command command;
    command.mutable_list_rooms();
    return inside_->ask(std::move(command), status_of).rooms;
}

ServerStatus Client::server_status() {
    v1::Command command;
    command.mutable_get_status();
    return inside_->ask(std::move(command), status_of);
}

}  // namespace tautline
