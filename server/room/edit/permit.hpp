#pragma once

#include <cstdint>
#include <map>
#include <stop_token>

#include <tautline/ids.hpp>

#include "server/room/edit/impulse_cap.hpp"
#include "server/room/part_budget.hpp"

namespace tautline::room {

/// The bodies that have been given to one player each.
using Owners = std::map<BodyId, PersonId>;

/// How far one person's command may go. The default allows everything, as for a host or a replay.
struct Permit {
    PersonId person{};
    double max_force = 0;  ///< N, of a grab; 0 for no cap, as for the next two.
    std::uint64_t max_bodies = 0;
    std::uint64_t max_parts = 0;
    const Owners* owners = nullptr;
    ImpulseCap* impulses = nullptr;
    PartBudget::Share* share = nullptr;
    std::stop_token stop{};  ///< Planning throws physics::Abandoned once this is requested.

    [[nodiscard]] bool has_owners() const { return owners != nullptr && !owners->empty(); }

    [[nodiscard]] bool may_touch(BodyId body) const {
        if (owners == nullptr) return true;
        const auto owner = owners->find(body);
        return owner == owners->end() || owner->second == person;
    }
};

}  // namespace tautline::room
