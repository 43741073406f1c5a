#include <set>
#include <tuple>
#include <utility>

#include "client/cli/output.hpp"
#include "client/cli/room_text.hpp"
#include "client/cli/verb.hpp"
#include "common/program/read_number.hpp"

namespace tautline::client_cli {
namespace {

using Kind = Parameter::Kind;

std::vector<Parameter> with_rule_flags(std::vector<Parameter> parameters) {
    parameters.insert(
        parameters.end(),
        {{"--players-build", "Whether players may edit the world", Kind::yes_or_no},
         {"--max-impulse", "The most N s in a player's push; 0 for no cap", Kind::number},
         {"--max-bodies", "The most bodies that players may bring the world to; 0 for no cap", Kind::count},
         {"--max-parts", "The same for parts of all kinds together", Kind::count},
         {"--keep-running", "Whether the room steps when nobody is in it", Kind::yes_or_no},
         {"--locked", "Whether the room turns newcomers away", Kind::yes_or_no},
         {"--unlisted", "Whether only hosts find it in the list of rooms", Kind::yes_or_no},
         {"--code", "What others must give to join it; \"\" for nothing"},
         {"--seats", "The most players at once; 0 for no cap", Kind::count},
         {"--matches", "Seat players in up to this many copies of the room; 0 for none", Kind::count},
         {"--close-after", "Close and delete it once it has been empty for this many seconds; 0 for never",
          Kind::number}});
    return parameters;
}

std::optional<std::uint32_t> small_count(const Arguments& given, const std::string& flag) {
    const std::optional<std::uint64_t> count = given.count(flag);
    if (count > UINT32_MAX) throw std::invalid_argument(flag + " must be at most " + std::to_string(UINT32_MAX));
    return count;
}

RuleChanges rule_changes(const Arguments& given) {
    return {.players_build = given.yes("--players-build"),
            .max_impulse = given.number("--max-impulse"),
            .max_bodies = given.count("--max-bodies"),
            .keep_running = given.yes("--keep-running"),
            .max_parts = given.count("--max-parts"),
            .locked = given.yes("--locked"),
            .unlisted = given.yes("--unlisted"),
            .code = given.has("--code") ? std::optional(given.text("--code")) : std::nullopt,
            .seats = small_count(given, "--seats"),
            .matches = small_count(given, "--matches"),
            .close_after = given.number("--close-after")};
}

Receipt with_any_person(const Arguments& given, const std::string& name, const auto& command) {
    return given.has(name) ? with_person(given.text(name), command) : command(std::nullopt);
}

void run_create(const Arguments& given, const Join& join) {
    if (given.has("SCENE") && given.has("--copy")) throw std::invalid_argument("give SCENE or --copy, not both");
    NewRoom room;
    room.rules = rule_changes(given);
    if (given.has("SCENE")) room.scene = scene_named(given.text("SCENE"));
    if (given.has("--copy")) room.copy_of = given.text("--copy");
    if (given.has("--manual")) room.manual_clock = true;
    join().create_room(given.text("NAME"), room);
    print("{\"room\": " + json_string(given.text("NAME")) + "}\n");
}

void run_close(const Arguments& given, const Join& join) {
    join().close_room(given.text("NAME"));
    print("{\"room\": " + json_string(given.text("NAME")) + "}\n");
}

Receipt change_rules(Client& host, const RuleChanges& changes, const Arguments& given) {
    return is_for_all_rooms(given) ? host.set_rules_in_all_rooms(changes) : host.set_rules(changes);
}

void run_rules(const Arguments& given, const Join& join) {
    Client client = join();
    if (!given.given.empty()) change_rules(client, rule_changes(given), given);
    print(json_of(client.room()) + '\n');
}

void run_people(const Arguments& /*given*/, const Join& join) {
    Client client = join();
    std::ignore = client.rooms();  // The people come before its answer, which even a stuck room gives.
    for (const Person& person : client.people()) {
        if (person.id != client.me().id) print(json_of(person) + '\n');
    }
}

void run_say(const Arguments& given, const Join& join) {
    Client client = join();
    print_receipt(with_any_person(given, "--to", [&](const auto& to) { return client.say(given.text("TEXT"), to); }));
}

void run_give(const Arguments& given, const Join& join) {
    Client client = join();
    const BodyRef body = body_named(given.text("BODY"), client);
    print_receipt(with_any_person(given, "PERSON", [&](const auto& owner) { return client.give(body, owner); }));
}

Verb rule_verb(std::string name, std::string help, const RuleChanges& changes) {
    const auto run = [changes](const Arguments& given, const Join& join) {
        Client host = join();
        print_receipt(change_rules(host, changes, given));
    };
    return {std::move(name), std::move(help), {all_rooms_flag()}, run};
}

/// Makes the `run` of a verb that does one thing to PERSON.
auto to_person(Receipt (*command)(Client&, const PersonRef&, const Arguments&)) {
    return [command](const Arguments& given, const Join& join) {
        Client client = join();
        print_receipt(
            with_person(given.text("PERSON"), [&](const PersonRef& who) { return command(client, who, given); }));
    };
}

void run_send(const Arguments& given, const Join& join) {
    Client client = join();
    std::set<std::string> names;
    for (const RoomStatus& room : client.server_status().rooms) {
        for (const Person& person : room.people) names.insert(person.name);
    }
    std::vector<PersonRef> people;
    for (const std::string& text : given.given.at("PERSON")) {
        const std::optional<std::uint64_t> id = read_count(text);
        people.push_back(id && !names.contains(text) ? PersonRef(PersonId{*id}) : PersonRef(text));
    }
    print_receipt(client.send_to_room(people, given.text("ROOM")));
}

void run_rooms(const Arguments& given, const Join& join) {
    const std::vector<RoomStatus> rooms = join().rooms();
    std::string lines;
    for (const RoomStatus& room : rooms) lines += json_of(room) + '\n';
    print(given.has("--json") ? lines : table_of(rooms));
}

void run_status(const Arguments& given, const Join& join) {
    const ServerStatus status = join().server_status();
    print(given.has("--json") ? json_of(status) + '\n' : table_of(status));
}

}  // namespace

std::vector<Verb> room_verbs() {
    const Parameter room{"NAME", "Of the room"};
    const Parameter person{"PERSON", "A name, or an id"};
    const Parameter json{"--json", "Print JSON in place of a table", Kind::flag};
    return {
        {"rooms", "List the rooms", {json}, run_rooms},
        {"create", "Open a new room",
         with_rule_flags(
             {room,
              {"SCENE", "A scene file, or the name of a built-in scene (default: playground)", Kind::text, true},
              {"--copy", "Copy this room as it is now"},
              {"--manual", "Put it on the manual clock", Kind::flag}}),
         run_create},
        {"close", "Close a room, and delete what is stored of it", {room}, run_close},
        {"rules", "Print the room's rules and clock, after any changes",
         with_rule_flags({all_rooms_flag("Make the changes in every room")}), run_rules},
        rule_verb("freeze", "Stop the players from pushing and building", {.frozen = true}),
        rule_verb("unfreeze", "Let them again", {.frozen = false}),
        rule_verb("lock", "Let nobody new into the room", {.locked = true}),
        rule_verb("unlock", "Let anyone in again", {.locked = false}),
        values_verb(),
        {"people", "Print who else is in the room, a line of JSON each", {}, run_people, {.people = true}},
        {"say",
         "Send a short message to the room",
         {{"TEXT", "What to say"}, {"--to", "Send it to this person alone"}},
         run_say},
        {"give",
         "Let only one player touch a body",
         {{"BODY", "A name, or an id"},
          {"PERSON", "A name, or an id; left out, it is everyone's again", Kind::text, true}},
         run_give},
        {"kick",
         "Remove someone from the room",
         {person, all_rooms_flag("Keep them out of every room, until they are readmitted")},
         to_person([](Client& host, const PersonRef& who, const Arguments& given) {
             return is_for_all_rooms(given) ? host.kick_from_all_rooms(who) : host.kick(who);
         })},
        {"readmit",
         "Let someone who was removed join again",
         {person},
         to_person([](Client& host, const PersonRef& who, const Arguments&) { return host.readmit(who); })},
        {"mute",
         "Stop someone from sending messages, in every room",
         {person},
         to_person([](Client& host, const PersonRef& who, const Arguments&) { return host.mute(who); })},
        {"unmute", "Let them again", {person}, to_person([](Client& host, const PersonRef& who, const Arguments&) {
             return host.mute(who, false);
         })},
        {"send",
         "Send people, from any room, to one",
         {{"ROOM", "Where they go"}, {"PERSON", "Names, or ids", Kind::words}},
         run_send},
        {"status",
         "Show the rooms, their health and people, the cost of their ticks and their traffic",
         {json},
         run_status},
    };
}

}  // namespace tautline::client_cli
