#pragma once

#include <cstdint>

#include "server/physics/geometry/parabola.hpp"
#include "server/physics/geometry/reach.hpp"

namespace tautline::physics {

constexpr std::uint32_t no_link = ~0U;

/// A role only ever rises within a frame.
enum class Role : std::uint8_t {
    free,      ///< It follows its parabola from one impact to the next, whatever the sub-steps.
    adjacent,  ///< The same, but the solver could push it, since it is linked to one that is held.
    held,      ///< It has a string, a coupling or a bound link. It stops at every sub-step, and each of its links has a
               ///< row.
};

struct Material {
    double restitution = 0;
    double friction = 0;
};

/// A free or driven body while its island is stepped. Mover 0 is the ground, which stands in for walls and fixed
/// bodies.
struct alignas(64) Mover {
    static constexpr std::uint8_t many_walls = 0xFF;

    // All that a prediction reads.
    Parabola path;     ///< From `clock` on.
    double clock = 0;  ///< s into the frame.
    double radius = 0;

    CoarseBox room;  ///< Where its centre may go before it must look for new neighbours.
    double inverse_mass = 0;
    Material material;
    std::uint32_t first_link = no_link;
    std::uint32_t body = 0;
    std::uint32_t mark = 0;  ///< Scratch; see `Movers::fresh_mark`.
    float pull = 0;          ///< As in Traits, as are the next two.
    std::uint16_t strings = 0;
    bool resisted = false;
    Role role = Role::free;
    std::uint8_t walls = 0;     ///< That it is linked to, up to `many_walls`.
    std::uint8_t supports = 0;  ///< As in BodyMemory at the start of the frame, as is the next.
    std::uint8_t load_count = 0;
    std::uint8_t searches = 0;  ///< For new neighbours, in this frame.

    [[nodiscard]] bool has_room_for(const Box& box) const { return encloses(room.exact(), box); }
    [[nodiscard]] bool has_room_at(Vec2 point) const { return encloses(room.exact(), point); }
    [[nodiscard]] bool held() const { return role == Role::held; }
    [[nodiscard]] bool is_driven() const { return inverse_mass == 0; }  ///< Or the ground.
    [[nodiscard]] Parabola path_from(double time) const { return path.from(time - clock); }
};

/// What is known besides of a mover that is not free.
struct Hold {
    Vec2 link_acceleration;  ///< The part of its acceleration that its bound links are expected to give.
    Vec2 safe_position;      ///< The latest at which it was surely on the right side of every wall.
    Vec2 known_velocity;     ///< The solver's velocity for it, when that was last taken into balance.
};

// Large islands are bound by how fast memory can be read.
static_assert(sizeof(Mover) == 128);

}  // namespace tautline::physics
