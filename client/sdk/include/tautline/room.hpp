#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <tautline/ids.hpp>
#include <tautline/values.hpp>
#include <tautline/vec2.hpp>

// What surrounds a world: people, rules and a clock. Names are other people's text: show them through `printable`.
namespace tautline {

enum class Role : std::uint8_t {
    player,     ///< Pushes, grabs and talks, and builds if the room allows it.
    spectator,  ///< Watches.
    host,       ///< Also runs the clock, the rules and the rooms.
};

struct Person {
    PersonId id{};
    std::string name;
    std::uint32_t color = 0;  ///< 0xRRGGBB
    Role role = Role::player;
    bool muted = false;  ///< `Client::me` follows it only with the subscription `people`.
};

using PersonRef = std::variant<PersonId, std::string>;

/// They bind players, not hosts.
struct Rules {
    bool players_build = true;
    bool frozen = false;           ///< Players may only watch and talk.
    double max_impulse = 0;        ///< N s; 0 for no cap.
    std::uint64_t max_bodies = 0;  ///< In the world; 0 for no cap.
    bool keep_running = false;     ///< Step even when nobody is there.
    std::uint64_t max_parts = 0;   ///< Of all kinds together; 0 for no cap.
    bool locked = false;           ///< Nobody new may join.
    bool unlisted = false;         ///< Only hosts find it in the list of rooms.
    std::string code{};            ///< That joining needs; empty for none. Lists show it only to hosts.
    std::uint32_t seats = 0;       ///< How many people may be players at once; 0 for no cap.
    std::uint32_t matches = 0;     ///< Above 0, players are seated in copies of the room, up to this many.
    double close_after = 0;        ///< s of being empty, after which it is closed and deleted; 0 for never.
};

/// What is left out stays as it is.
struct RuleChanges {
    std::optional<bool> players_build;
    std::optional<bool> frozen;
    std::optional<double> max_impulse;
    std::optional<std::uint64_t> max_bodies;
    std::optional<bool> keep_running;
    std::optional<std::uint64_t> max_parts;
    std::optional<bool> locked;
    std::optional<bool> unlisted{};
    std::optional<std::string> code{};
    std::optional<std::uint32_t> seats{};
    std::optional<std::uint32_t> matches{};
    std::optional<double> close_after{};
};

struct ClockState {
    bool manual = false;  ///< The world moves only by steps.
    bool paused = false;
    double speed = 1;  ///< Seconds of world time to a second of real time.
};

struct RoomInfo {
    Rules rules;
    ClockState clock;
    std::map<BodyId, PersonId> owners;  ///< Bodies that a host has given to one player.
    std::map<PersonId, BodyId> grabs;
    std::uint64_t oldest_tick = 0;             ///< How far back a rewind can go.
    std::optional<std::uint64_t> newest_tick;  ///< After a rewind, how far forward another can go.
    std::uint64_t run_start = 0;               ///< The tick at which the latest run was set up.
    Values values{};
};

/// A scene for the server to load. It never reads its own disk for a client.
struct SceneSource {
    std::string built_in = "playground";  ///< Used unless there is `text`.
    std::optional<std::string> text;      ///< Of a scene file.
    std::string file_name;                ///< For the messages about `text`.
};

struct NewRoom {
    SceneSource scene;
    std::optional<std::string>
        copy_of;  ///< A room to copy as it is now, with its rules and clock, in place of `scene`.
    RuleChanges rules;
    std::optional<bool> manual_clock;
};

struct Traffic {
    std::uint64_t bytes_sent = 0;
    std::uint64_t bytes_received = 0;
    double send_rate = 0;  ///< Bytes a second, lately.
    double receive_rate = 0;
};

enum class Health : std::uint8_t {
    well,
    behind,      ///< Its ticks cost more than real time allows, so it runs slower.
    stuck,       ///< One tick or command has taken over a second, and has not ended.
    recovering,  ///< It is being rebuilt from its journal. Commands wait.
    failed,      ///< It could not be rebuilt. What is stored of it is kept.
    unknown,     ///< From a newer server.
};

/// As in "well" or "stuck".
[[nodiscard]] const char* name_of(Health health);

struct LatestEdit {
    std::string verb;    ///< As the protocol names it, such as "add".
    std::string author;  ///< The name that the person had then.
    std::uint64_t tick = 0;
};

struct RoomStatus {
    std::string name;
    std::string title;
    std::uint64_t tick = 0;
    std::uint64_t bodies = 0;
    std::uint32_t clients = 0;
    ClockState clock;
    bool running = false;  ///< False while it is paused, manual or empty.

    // These come only with `Client::server_status`.
    std::vector<Person> people;
    std::chrono::duration<double> mean_tick_cost{};  ///< Over the latest few seconds of ticks.
    std::chrono::duration<double> max_tick_cost{};
    std::uint64_t ticks = 0;                       ///< Made in real time since the server started.
    std::chrono::duration<double> dropped_time{};  ///< Real time given up since then, by falling behind.
    Traffic traffic;
    std::string trouble;                    ///< For people: what is wrong, if anything.
    std::optional<LatestEdit> latest_edit;  ///< Since the server started.
    std::uint64_t inexact_ticks = 0;        ///< As in Readings.

    // And these also with `Client::rooms`.
    Health health = Health::well;
    std::uint64_t parts = 0;  ///< Of all kinds.
    Rules rules;
    bool needs_code = false;
    std::uint32_t seats_taken = 0;

    /// With `Client::server_status` in a group, the HOST:PORT that runs it. Empty while none does.
    std::string server;
};

struct ServerStatus {
    std::vector<RoomStatus> rooms;
    std::chrono::duration<double> uptime{};
    bool stored = false;               ///< It has a data folder or a database.
    std::string storage_trouble;       ///< Empty unless that cannot be written just now.
    std::vector<Person> removed;       ///< Those who are being kept out of any room.
    std::vector<std::string> servers;  ///< Those of the group that answered, as HOST:PORT. None for a lone server.
};

}  // namespace tautline
