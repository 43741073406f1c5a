#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>

#include "common/protocol/framing.hpp"
#include "common/time.hpp"

namespace tautline::net {

/// How long a seat in a match waits for someone whose connection has ended.
constexpr std::chrono::seconds seat_hold{15};

/// The people who are players in one room. A person has one seat, however many connections.
class Seats {
public:
    void sit(std::uint64_t person, SessionId player) {
        seated_[person].insert(player);
        held_.erase(person);
    }

    void rise(std::uint64_t person, SessionId player, Time held_until) {
        const auto seat = seated_.find(person);
        if (seat == seated_.end() || seat->second.erase(player) == 0 || !seat->second.empty()) return;
        seated_.erase(seat);
        hold(person, held_until);
    }

    void hold(std::uint64_t person, Time until) {
        if (held_.size() < max_held && !seated_.contains(person)) held_[person] = until;
    }

    /// Call before counting those that are held.
    void expire(Time now) {
        std::erase_if(held_, [now](const auto& held) { return now >= held.second; });
    }

    [[nodiscard]] std::size_t taken() const { return seated_.size(); }
    [[nodiscard]] std::size_t held() const { return held_.size(); }
    [[nodiscard]] bool is_held_for(std::uint64_t person) const {
        return seated_.contains(person) || held_.contains(person);
    }

    /// Of that many seats, or of any number for 0. One that is only held counts as free.
    [[nodiscard]] bool has_room_for(std::uint64_t person, std::size_t seats) const {
        return seats == 0 || seated_.contains(person) || taken() < seats;
    }

private:
    static constexpr std::size_t max_held = 4096;

    std::map<std::uint64_t, std::set<SessionId>> seated_;  ///< Each person's players that are connected.
    std::map<std::uint64_t, Time> held_;
};

}  // namespace tautline::net
