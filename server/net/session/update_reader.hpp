#pragma once

#include <cstdint>

#include "server/net/rooms/served_room.hpp"

namespace tautline::net {

/// Bytes a second of whole lists of people, to one client. A class's list may come ten times a second, and a crowd's
/// every few seconds.
constexpr double people_list_rate = 10'000;

/// Messages a second with changes of people, to all of a room's clients. In a crowd each therefore merges more.
constexpr double people_change_rate = 5000;

/// How far one session has followed its room's info, people, events and readings.
class UpdateReader {
public:
    /// The welcome has brought the room's info, and events begin at `next_event`.
    UpdateReader(const ServedRoom& room, std::uint64_t next_event, bool takes_people_changes);

    /// The messages that bring the player up to date. The people wait for their pace, unless a reply follows.
    [[nodiscard]] Messages take(const Player& player, bool before_reply);

    /// Call when the subscription has changed, so that nothing older than that comes of what is newly wanted.
    void resubscribe(const Player& player, const v1::Subscription& older);

    [[nodiscard]] std::uint64_t next_event() const { return next_event_; }

    /// Readings come only with a snapshot, so the first needs one even of a world that has not changed.
    [[nodiscard]] bool awaits_readings(const Player& player) const {
        return !has_readings_ && (player.subscription.readings() || player.subscription.tensions());
    }

private:
    void follow_people(ServedRoom& room, bool before_reply, Messages& messages);

    std::uint64_t next_event_;
    bool takes_people_changes_;
    std::uint64_t info_;
    std::uint64_t readings_;
    bool has_readings_ = false;
    std::uint64_t people_ = 0;
    Time next_people_list_ = Time::min();
    Time next_people_change_ = Time::min();
    std::uint64_t pointers_ = 0;
};

}  // namespace tautline::net
