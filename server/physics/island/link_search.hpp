#pragma once

#include <cstdint>
#include <span>

#include "server/physics/geometry/box_list.hpp"
#include "server/physics/island/holds.hpp"
#include "server/physics/scratch.hpp"

namespace tautline::physics {

/// Finds the new neighbours of a mover that leaves its room, and links it to those in its island.
class LinkSearch {
public:
    LinkSearch(const FrameClock& clock, Movers& movers, Links& links, Holds& holds)
        : clock_(clock), movers_(movers), links_(links), holds_(holds) {}

    /// Call once the island is loaded. In a rough frame, movers look only for walls and fixed bodies.
    void reset(std::uint32_t island, const Ration& ration);

    /// Links a mover to everything that it could touch with its centre in `box`.
    void make_room(std::uint32_t mover, const Box& box) {
        if (!movers_[mover].has_room_for(box)) look_around(mover, box);
    }

    /// The same for a mover that has been moved straight from `from`, so that it also knows the walls on the way.
    void make_room_after_move(std::uint32_t mover, Vec2 from);

    /// From now on movers look only for walls and fixed bodies, unless all could look around once more without much
    /// risk of going past the Limits.
    void save_room();

    // As in Findings.
    [[nodiscard]] std::span<const BoxGrid::Entry> reaches() const { return later_reaches_.entries(); }
    [[nodiscard]] std::span<const std::uint32_t> outsiders() const { return outsiders_; }

private:
    void look_around(std::uint32_t index, const Box& box);
    void link_dormant(std::uint32_t index, const Reach& reach);
    void take_in(std::uint32_t index);

    [[nodiscard]] bool meets(const Mover& mover, std::uint32_t thing) const {
        return movers_.frame().layout.meet(movers_.frame().state, mover.body, thing);
    }

    const FrameClock& clock_;
    Movers& movers_;
    Links& links_;
    Holds& holds_;
    std::uint32_t island_ = 0;
    bool finds_movers_ = true;
    BoxList later_reaches_;
    ItemList found_;
    Scratch<std::uint32_t> outsiders_;
};

}  // namespace tautline::physics
