#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "server/net/lobby/player.hpp"
#include "server/net/rooms/event_log.hpp"
#include "server/net/rooms/feed.hpp"
#include "server/net/rooms/room_hooks.hpp"

namespace tautline::net {

/// How long someone who was removed from a room must stay out of it.
constexpr std::chrono::minutes kick_time{5};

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

    /// Call for a new player, which counts for as long as it exists.
    void enter(const std::shared_ptr<Player>& player);

    /// Call when a player has come, gone, or changed its profile or subscription.
    void recount();

    void point(Player& player, std::optional<Vec2> position);
    void say(const Player& sender, const std::string& text, std::uint64_t recipient);

    /// Among those who are connected. Throws room::Refusal.
    [[nodiscard]] v1::Person find(const v1::PersonRef& person) const;

    void kick(std::uint64_t person, Time now);
    [[nodiscard]] bool bars(std::uint64_t person, Time now) const;

    /// Dismisses everyone.
    void close();

    /// Works out the rates of traffic over the time since the previous call.
    void measure_traffic(Duration elapsed);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] const v1::RoomInfo& info() const { return info_; }
    [[nodiscard]] std::size_t arrivals() const { return arrivals_; }
    [[nodiscard]] const std::vector<SessionId>& sessions() const { return sessions_; }
    [[nodiscard]] const EventLog& events() const { return events_; }
    [[nodiscard]] v1::People people() const;
    [[nodiscard]] v1::RoomStatus status(bool for_host) const;

    [[nodiscard]] const Notice& info_notice() const { return info_notice_; }
    [[nodiscard]] const Notice& people_notice();
    [[nodiscard]] const Notice& pointers_notice() const { return pointers_notice_; }
    [[nodiscard]] const Notice& readings_notice(bool with_tensions) const {
        return with_tensions ? tensions_ : readings_;
    }

    Feed feed;
    RoomHooks hooks;
    v1::Traffic traffic;

private:
    // Beyond these, the later arrivals are left out. They keep the lists within a message, and the second cheap.
    static constexpr int max_listed_people = 4096;
    static constexpr int max_pointers = 128;

    static constexpr std::size_t max_barred = 4096;
    static constexpr double event_lifetime = 60;  ///< s for which a client that is cut off misses none.

    template <class Visit>
    void for_each_player(const Visit& visit) const;
    void gather_pointers();

    std::string name_;
    v1::RoomInfo info_;
    std::vector<std::weak_ptr<Player>> players_;
    std::vector<SessionId> sessions_;
    std::size_t arrivals_ = 0;
    std::deque<std::pair<std::uint64_t, Time>> barred_;  ///< Who, and until when.
    EventLog events_;
    Notice info_notice_;
    Notice people_notice_;
    Notice pointers_notice_;
    Notice readings_;
    Notice tensions_;
    bool people_changed_ = false;
    bool pointers_changed_ = false;
    v1::Traffic measured_traffic_;
};

}  // namespace tautline::net
