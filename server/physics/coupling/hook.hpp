#pragma once

#include <cstdint>
#include <span>

#include "server/physics/island/frame.hpp"

namespace tautline::physics {

/// A point on a body, as an island sees it. A body that stays put is part of the ground, mover 0.
struct Hook {
    std::uint32_t mover = 0;
    Vec2 offset;  ///< From that mover's position.

    Hook() = default;
    Hook(const Frame& frame, std::uint32_t body, Vec2 from_center) : offset(from_center) {
        if (frame.layout.is_awake(frame.state, body)) {
            mover = frame.locations[frame.places[body]].mover;
        } else {
            offset += frame.state.motions[body].position;
        }
    }

    [[nodiscard]] Vec2 at(std::span<const Vec2> positions) const { return positions[mover] + offset; }
};

}  // namespace tautline::physics
