#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "server/net/rooms/attendees.hpp"
#include "server/net/rooms/door.hpp"
#include "server/net/rooms/event_log.hpp"
#include "server/net/rooms/feed.hpp"
#include "server/net/rooms/room_hooks.hpp"
#include "server/net/rooms/seats.hpp"
#include "server/net/rooms/stored_players.hpp"

namespace tautline::net {

/// What a room has to tell between its beats, or without any, is gathered for this long.
constexpr std::chrono::milliseconds news_interval{50};

/// A serialised message of which only the latest counts.
struct Notice {
    std::string message;
    std::uint64_t version = 0;

    void replace(const v1::ServerMessage& newer) {
        message = newer.SerializeAsString();
        ++version;
    }
};

/// A room as the network sees it: who is there, and what there is to tell them. It has no socket and no clock.
class ServedRoom {
public:
    ServedRoom(std::string name, Feed first_feed, RoomHooks room_hooks, v1::RoomInfo info = {})
        : feed(std::move(first_feed)), hooks(std::move(room_hooks)), name_(std::move(name)), info_(std::move(info)) {}

    void publish(RoomUpdate update);

    /// Call for a new player, and when one has come, gone, or changed its profile or subscription.
    void enter(Player& player);
    void recount(Player& player);

    /// Call before a player is destroyed.
    void forget(const Player& player);

    /// Has the room report that too, until the next recount.
    void expect(const v1::Subscription& subscription) const;

    void want_repeats(Player& player, bool wanted);
    void set_crowded(bool is_crowded);

    void point(const Player& player, std::optional<Vec2> position);
    void say(const Player& sender, const std::string& text, std::uint64_t recipient);

    /// Among those who are connected. Throws room::Refusal.
    [[nodiscard]] v1::Person find(const v1::PersonRef& person) const;

    /// Sends away that person's players, other than a host's. With KICKED, the commands that they have waiting are
    /// dropped.
    void dismiss(std::uint64_t person, const v1::Close& why);

    /// Dismisses everyone, and frees all that is large, since those who may yet resume still hold the room.
    void close();
    void close(const v1::Close& why);

    /// Says that a session may have something to send, now or soon, which no beat may come to prompt.
    void note_news();

    /// Call a `news_interval` after `on_news`. If it is true, flush the sessions.
    [[nodiscard]] bool take_news(Time now);

    /// Call every few seconds. Forgets old events, and works out the rates of traffic since the previous call.
    void tend(Time now, Duration elapsed);

    [[nodiscard]] Time now() const { return now_; }  ///< As of the latest call of those two.
    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] const v1::RoomInfo& info() const { return info_; }
    [[nodiscard]] const v1::Rules& rules() const { return info_.rules(); }
    [[nodiscard]] std::size_t arrivals() const { return arrivals_; }
    [[nodiscard]] const std::set<SessionId>& sessions() const { return attendees_.sessions(); }
    [[nodiscard]] const Attendees& attendees() const { return attendees_; }
    [[nodiscard]] const EventLog& events() const { return events_; }
    [[nodiscard]] PeopleList& people() { return attendees_.people; }
    [[nodiscard]] v1::RoomStatus status() const;  ///< Without its people, who may be many.

    /// Its stored players are not known yet.
    [[nodiscard]] bool is_opening() const { return stored_players && !has_opened_; }

    /// Whether the player could resume with the server that opens the room next.
    [[nodiscard]] bool stores(const Player& player) const { return stored_players && !player.resume_token.empty(); }

    /// And must, since the room is stopping.
    [[nodiscard]] bool is_leaving(const Player& player) const {
        return stores(player) && stored_players->is_stopping();
    }

    [[nodiscard]] const Notice& info_notice() const { return info_notice_; }
    [[nodiscard]] const Notice& pointers_notice() const { return pointers_notice_; }
    [[nodiscard]] const Notice& readings_notice(bool with_tensions) const {
        return with_tensions ? tensions_ : readings_;
    }

    Feed feed;
    RoomHooks hooks;
    Door door;
    Seats seats;
    std::shared_ptr<StoredPlayers> stored_players;  ///< Null if the room is not stored.
    Time last_wanted;                               ///< When someone last left it, or asked for it.
    std::optional<Time> empty_since;                ///< As of the latest tending.
    bool is_deserted = false;                       ///< It is being closed for having been empty.
    std::uint64_t last_match = 0;                   ///< The number of the latest that was made of it.
    v1::Traffic traffic;
    std::function<void()> on_news = [] {};

private:
    static constexpr int max_pointers = 128;  ///< Beyond it the later arrivals are left out, to keep the message cheap.

    void dismiss(Player& player, const v1::Close& why);
    void follow_lock(bool is_as_stored);
    void take_stored();
    void store_members();
    void turn_away_early_comers();
    [[nodiscard]] Attendance attendance() const;
    void follow_attendees();
    void announce(v1::Event event);
    void gather_news();

    std::string name_;
    v1::RoomInfo info_;
    Attendees attendees_;
    std::map<std::size_t, std::pair<std::uint64_t, Vec2>> pointers_;  ///< Who and where, by the player's arrival.
    std::size_t arrivals_ = 0;
    EventLog events_;
    Notice info_notice_;
    Notice pointers_notice_;
    Notice readings_;
    Notice tensions_;
    std::uint64_t people_version_ = 0;  ///< That the sessions have been prompted for.
    bool pointers_changed_ = false;
    bool has_news_ = false;
    bool had_beat_ = false;  ///< Since the latest `take_news`.
    bool has_opened_ = false;
    bool closed_ = false;
    Time now_;
    v1::Traffic measured_traffic_;
};

using ServedRooms = std::map<std::string, std::shared_ptr<ServedRoom>>;

}  // namespace tautline::net
