#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include <tautline/snapshot.hpp>

#include "common/protocol/framing.hpp"
#include "server/room/roles.hpp"

// What passes between the network's threads and a room's.
namespace tautline::net {

/// False if it cannot be taken now.
using SubmitRequest = std::function<bool(room::Request)>;

struct Attendance {
    std::size_t clients = 0;
    v1::Subscription interest;      ///< Also of those who may yet resume.
    bool wants_repeats = true;      ///< A client needs snapshots on the beat even of a world that has not changed.
    bool wants_every_tick = false;  ///< A client does, and the server is not crowded.
};

/// How the network reaches a room. They are called under the lobby's lock, and must not wait.
struct RoomHooks {
    SubmitRequest submit;
    std::function<void(PersonId)> depart = [](PersonId) {};  ///< Ends that person's grab and step.
    std::function<void(PersonId)> expel = [](PersonId) {};   ///< Drops the commands that wait from that person.
    std::function<void(const Attendance&)> attend = [](const Attendance&) {};
    std::function<v1::RoomStatus()> status = [] { return v1::RoomStatus(); };

    /// Stores what has changed of the room's players, and this answer if it is not null. True if it has taken the
    /// answer, which comes back as kept once it may leave.
    std::function<bool(room::Answer*)> keep = [](room::Answer*) { return false; };
};

/// What is new in a room.
struct RoomUpdate {
    std::shared_ptr<const Snapshot> snapshot;
    std::optional<v1::RoomInfo> info;
    std::optional<v1::Readings> readings;
    std::vector<v1::Event> events;
    std::optional<double> snapshot_rate;  ///< Hz. It comes when the room opens, since its tick rate may lower it.

    /// It is time to send to everyone. Otherwise this only keeps joiners, and those who await replies, up to date.
    bool on_beat = false;

    /// The world has been edited since the latest snapshot, so a joiner must wait for the next.
    bool outdates_snapshot = false;

    /// With a snapshot: how many a second come for those who want every tick, or 0 if those get only the beats.
    double every_tick_rate = 0;
    bool on_tick = false;  ///< It is time to send to them.

    bool is_first = false;  ///< The room's records have been read, or could not be.

    /// Takes in a later one, of which only the events add up.
    void merge(RoomUpdate later);

    [[nodiscard]] bool empty() const {
        return !snapshot && !info && !readings && events.empty() && !outdates_snapshot && !is_first;
    }
};

}  // namespace tautline::net
