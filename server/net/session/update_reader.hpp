#pragma once

#include <cstdint>

#include "server/net/rooms/served_room.hpp"

namespace tautline::net {

/// How far one session has followed its room's info, people, events and readings.
class UpdateReader {
public:
    /// The welcome has brought the room's info, and events begin at `next_event`.
    UpdateReader(const ServedRoom& room, std::uint64_t next_event);

    /// The messages that bring the player up to date.
    [[nodiscard]] Messages take(const Player& player);

    /// Call when the subscription changes, so that nothing older than that comes of what is newly wanted.
    void resubscribe(const Player& player, const v1::Subscription& newer);

    [[nodiscard]] std::uint64_t next_event() const { return next_event_; }

private:
    std::uint64_t next_event_;
    std::uint64_t info_;
    std::uint64_t readings_;
    std::uint64_t people_ = 0;
    std::uint64_t pointers_ = 0;
};

}  // namespace tautline::net
