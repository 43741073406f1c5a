#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include <tautline/v1/session.pb.h>

#include "server/net/lobby/person_table.hpp"
#include "server/net/rooms/served_room.hpp"

namespace tautline::net {

/// Until someone who was sent to a room has come there, the other rooms send them on for this long.
constexpr std::chrono::minutes summons_time{5};

constexpr int max_people_sent = 1024;  ///< By one command.

/// What the hosts have decided about people: who is removed, muted or sent to a room. It holds for a person's every
/// session, in every room, and is not stored. Its commands throw room::Refusal, and have then changed nothing.
class Moderation {
public:
    /// `rooms` must outlive it.
    explicit Moderation(const ServedRooms& rooms) : rooms_(rooms) {}

    /// From that room, for `kick_time`.
    void kick(const v1::PersonRef& named, ServedRoom& room, Time now);

    /// From every room, until they are readmitted.
    void kick_everywhere(const v1::PersonRef& named);

    /// Ends removals of both kinds.
    void readmit(const v1::PersonRef& named, Time now);

    void mute(const v1::Mute& command);
    void send(const v1::SendToRoom& command, Time now);

    // Why someone who is not a host may not enter a room: at all, and if it is locked.
    [[nodiscard]] std::optional<v1::Close> check(std::uint64_t person, const ServedRoom& room, Time now) const;
    [[nodiscard]] std::optional<v1::Close> check_lock(std::uint64_t person, const ServedRoom& room) const;

    /// To that room, by a host, so that neither its code nor its seats keep them out.
    [[nodiscard]] bool was_sent(std::uint64_t person, const ServedRoom& room) const;

    /// Call for a new player who is not a host, before its room counts it.
    void receive(Player& player);

    /// Those who are being kept out of any room, each once.
    [[nodiscard]] std::vector<const v1::Person*> removed(Time now) const;

private:
    struct Removal {
        v1::Person person;
        std::weak_ptr<ServedRoom> from;
    };

    /// Where a host wants someone to be. It lets them through that room's lock.
    struct Placement {
        std::weak_ptr<ServedRoom> room;
        Time summoned_until = Time::min();
        bool was_sent = false;
    };

    /// Connected, away, or on their way from one room to another.
    [[nodiscard]] std::vector<Player*> players_of(std::uint64_t person) const;

    /// In any room.
    [[nodiscard]] const Player& find(const v1::PersonRef& named) const;

    /// Null if there is none, or it has been closed.
    [[nodiscard]] std::shared_ptr<ServedRoom> room_of(const Placement* placement) const;

    const ServedRooms& rooms_;
    PersonTable<Removal> removals_;
    PersonTable<v1::Person> muted_;
    PersonTable<Placement> placements_;
};

}  // namespace tautline::net
