#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "server/store/postgres/leases.hpp"

namespace tautline::group {

/// The server that a link leads to. A successor may have had the address since the members were last read, so only a
/// list that was asked for after the link was made says which server that is.
class Callee {
public:
    Callee(std::string address, Time reached) : address_(std::move(address)), reached_(reached) {}

    /// Call with each list of members in turn, and when it was asked for.
    [[nodiscard]] bool has_left(const std::vector<store::postgres::Member>& members, Time asked) {
        if (asked < reached_) return false;
        if (id_) return std::ranges::count(members, *id_, &store::postgres::Member::id) == 0;
        // One that has expired stays in the list for a moment, beside its successor.
        Duration most_time_left = Duration::min();
        for (const store::postgres::Member& member : members) {
            if (member.address != address_ || member.time_left < most_time_left) continue;
            id_ = member.id;
            most_time_left = member.time_left;
        }
        return !id_;
    }

private:
    std::string address_;
    Time reached_;
    std::optional<std::int64_t> id_;
};

}  // namespace tautline::group
