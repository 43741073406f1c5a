#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <tautline/v1/group.pb.h>
#include <tautline/v1/session.pb.h>

#include "server/net/lobby/person_table.hpp"
#include "server/net/rooms/served_room.hpp"

namespace tautline::net {

/// How long someone who was removed from one room must stay out of it.
constexpr std::chrono::minutes kick_time{5};

/// Until someone who was sent to a room has come there, the other rooms send them on for this long.
constexpr std::chrono::minutes summons_time{5};

constexpr int max_people_sent = 1024;  ///< By one command.

/// What the hosts have decided about people: who is removed, muted or sent to a room. It holds for a person's every
/// session, in every room. It changes only by rulings, so that the servers of a group can keep theirs alike.
class Moderation {
public:
    /// `rooms` must outlive it.
    explicit Moderation(const ServedRooms& rooms) : rooms_(rooms) {}

    /// From that room, for `kick_time`. Throws room::Refusal.
    void kick(const v1::PersonRef& named, const ServedRoom& room, Time now);

    /// For a `kick` from all rooms, `readmit`, `mute` or `send_to_room`. Throws room::Refusal.
    [[nodiscard]] v1::Ruling rule_on(const v1::Command& command, const v1::Census& census, Time now) const;

    /// `made` is when it was, which may be long ago.
    void apply(const v1::Ruling& ruling, Time made);

    /// Call for a new player who is not a host, before its room counts it.
    void receive(Player& player);

    /// Call for a room that has been closed.
    void forget(const std::string& room);
    [[nodiscard]] bool mentions(const std::string& room) const;

    /// Call every few seconds.
    void forget_old_bars(Time now);

    // Why someone who is not a host may not enter a room: at all, and if it is locked.
    [[nodiscard]] std::optional<v1::Close> check(std::uint64_t person, const ServedRoom& room, Time now) const;
    [[nodiscard]] std::optional<v1::Close> check_lock(std::uint64_t person, const ServedRoom& room) const;

    [[nodiscard]] bool bars(std::uint64_t person, const ServedRoom& room, Time now) const;

    /// To that room, by a host, so that neither its code nor its seats keep them out.
    [[nodiscard]] bool was_sent(std::uint64_t person, const ServedRoom& room) const;

    /// Those who are being kept out of any room, each once.
    [[nodiscard]] std::vector<const v1::Person*> removed(Time now) const;

    /// Hears of the rulings that `kick`, `receive` and `forget` have made and applied.
    std::function<void(const v1::Ruling&)> on_ruling = [](const v1::Ruling&) {};

private:
    struct Bar {
        v1::Person person;
        Time until;
    };

    /// Where a host wants someone to be. It lets them through that room's lock.
    struct Placement {
        std::string room;  ///< Empty once it has been closed.
        Time summoned_until = Time::min();
        bool was_sent = false;
    };

    void enact(v1::Ruling::Kind kind, const std::string& room, const v1::Person* person, Time now = {});
    [[nodiscard]] v1::Ruling rule_on(const v1::SendToRoom& command, const v1::Census& census) const;
    [[nodiscard]] const v1::Attendee& find(const v1::Census& census, const v1::PersonRef& named,
                                           const std::string& preferred = "") const;

    void bar(const v1::Person& person, const std::string& room, Time made);
    void readmit(std::uint64_t person, Time made);
    void mute(const v1::Person& person, bool muted);
    void send(const v1::Attendee& attendee, const std::string& target, Time made);
    void arrive(std::uint64_t person, const std::string& room);
    void close(const std::string& room);

    const ServedRooms& rooms_;
    std::map<std::string, PersonTable<Bar>> bars_;  ///< By room.
    PersonTable<v1::Attendee> removals_;
    PersonTable<v1::Person> muted_;
    PersonTable<Placement> placements_;
};

}  // namespace tautline::net
