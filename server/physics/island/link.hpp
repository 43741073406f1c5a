#pragma once

#include <array>
#include <cstdint>

#include "server/physics/geometry/wall_shape.hpp"
#include "server/physics/solver/batch.hpp"

namespace tautline::physics {

constexpr std::uint32_t no_link = ~0U;

/// A role only ever rises within a frame.
enum class Role : std::uint8_t {
    free,   ///< It follows its parabola from one impact to the next, whatever the sub-steps.
    guest,  ///< The same, but the solver could push it, since it is linked to one that is held.
    held,   ///< It has a string or a bound link. It stops at every sub-step, and each of its links has a row.
};

/// A free body while its island is stepped. Mover 0 is the ground, which stands in for walls and fixed bodies.
struct alignas(64) Mover {
    Parabola path;     ///< From `clock` on.
    double clock = 0;  ///< s into the frame.
    double inverse_mass = 0;

    Box room;  ///< Where its centre may go before it must look for new neighbours; see `Island::work_out_room`.
    double radius = 0;
    std::uint32_t first_link = no_link;
    std::uint32_t body = 0;
    std::uint32_t mark = 0;  ///< Scratch; see `Island::fresh_mark`.
    float pull = 0;          ///< As in Traits.
    Role role = Role::free;
    bool resisted = false;
    bool near_wall = false;
    std::uint16_t strings = 0;
    bool knows_room = false;
    std::uint8_t searches = 0;  ///< For new neighbours, in this frame.

    [[nodiscard]] bool held() const { return role == Role::held; }
    [[nodiscard]] Parabola path_from(double time) const { return path.from(time - clock); }
};

/// What is known besides of a mover that is not free.
struct alignas(64) Hold {
    Vec2 link_acceleration;  ///< The part of its acceleration that its bound links are expected to give.
    Vec2 withheld;           ///< What their last forces would give beyond that.
    Vec2 safe_position;      ///< The latest at which it was surely on the right side of every wall.
    Vec2 known_velocity;     ///< The solver's velocity for it, when that was last taken into account.
};

struct Material {
    double restitution = 0;
    double friction = 0;
};

/// A gap that must not go negative: between two discs, a disc and a wall, or a string's ends and its length.
struct alignas(64) Link {
    static constexpr std::uint8_t no_section = 0xFF;

    std::uint32_t a = 0;
    std::uint32_t b = 0;
    std::array<std::uint32_t, 2> next{};  ///< The next link of a, and of b.
    Vec2 offset;                          ///< Added to b's position less a's, to give the line that the link measures.
    double span = 0;                      ///< m: that line's length when the gap is zero.
    float size = 0;            ///< m: the smaller radius or the string's length, against which errors are measured.
    std::uint32_t source = 0;  ///< A string's index, or the thing that b touches.
    std::uint32_t stamp = 0;   ///< Rises with each prediction, which voids the earlier ones.
    std::uint32_t row = 0;
    std::uint16_t watched_since = 0;  ///< The sub-step in which it got its row.
    std::uint16_t impacts = 0;        ///< In this frame.
    std::uint8_t section = no_section;
    LinkKind kind = LinkKind::contact;
    bool taut = false;

    /// Whether it has a row.
    [[nodiscard]] bool watched() const { return section != no_section; }
    [[nodiscard]] bool is_string() const { return kind == LinkKind::string; }
    [[nodiscard]] std::uint32_t next_of(std::uint32_t mover) const { return next[mover == a ? 0 : 1]; }
    [[nodiscard]] std::uint32_t other_than(std::uint32_t mover) const { return a ^ b ^ mover; }
};

}  // namespace tautline::physics
