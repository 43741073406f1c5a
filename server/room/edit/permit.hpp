#pragma once

#include <cstdint>
#include <map>

#include <tautline/ids.hpp>

namespace tautline::room {

/// The bodies that have been given to one player each.
using Owners = std::map<BodyId, PersonId>;

/// How far one person's command may go. The default allows everything, as for a host or a replay.
struct Permit {
    PersonId person{};
    double max_impulse = 0;  ///< N s; 0 for no cap, as for the next two.
    double max_force = 0;    ///< N, of a grab.
    std::uint64_t max_bodies = 0;
    const Owners* owners = nullptr;

    [[nodiscard]] bool has_owners() const { return owners != nullptr && !owners->empty(); }

    [[nodiscard]] bool may_touch(BodyId body) const {
        if (owners == nullptr) return true;
        const auto owner = owners->find(body);
        return owner == owners->end() || owner->second == person;
    }
};

}  // namespace tautline::room
