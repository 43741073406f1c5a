#pragma once

#include <array>
#include <cstdint>

#include "server/physics/geometry/wall_shape.hpp"

namespace tautline::physics {

constexpr std::uint32_t no_link = ~0U;

/// A free body while its island is stepped. Mover 0 is the ground, which stands in for walls and fixed bodies.
struct Mover {
    Parabola path;     ///< From `clock` on.
    double clock = 0;  ///< s into the frame.
    double inverse_mass = 0;
    std::uint32_t first_link = no_link;
    std::uint32_t body = 0;
    /// Nonzero once it is *held*: it has a bound link, or did earlier in the frame, and so stops at every sub-step.
    std::uint32_t particle = 0;
    std::uint32_t mark = 0;  ///< Scratch; see `Island::fresh_mark`.
    Box room;                ///< Where its centre may go before it must look for new neighbours.
    bool resisted = false;   ///< By drag or deceleration.
    bool near_wall = false;
    std::uint8_t searches = 0;  ///< For new neighbours, in this frame.
    std::uint8_t loads = 0;     ///< Its contacts that carry force.
    float pull = 0;             ///< m/s^2: the size of its acceleration from gravity and its own force.

    [[nodiscard]] bool held() const { return particle != 0; }
    [[nodiscard]] Parabola path_from(double time) const { return path.from(time - clock); }
};

/// What is known of a held mover besides.
struct Hold {
    std::uint32_t mover = 0;
    Vec2 link_acceleration;  ///< The part of its acceleration that its bound links are expected to give.
    Vec2 safe_position;      ///< The latest at which it was surely on the right side of every wall.
    Vec2 withheld;           ///< What their last forces would give beyond that.
    bool pulled = false;     ///< By a string.
};

enum class LinkKind : std::uint8_t { contact, wall, string };

/// A gap that must not go negative: between two discs, a disc and a wall, or a string's ends and its length.
struct Link {
    std::uint32_t a = 0;
    std::uint32_t b = 0;
    std::array<std::uint32_t, 2> next{};  ///< The next link of a, and of b.
    std::uint32_t source = 0;             ///< A string's index, or the thing that b touches.
    std::uint32_t stamp = 0;              ///< Rises with each prediction, which voids the earlier ones.
    std::uint16_t impacts = 0;            ///< In this frame.
    LinkKind kind = LinkKind::contact;
    bool continues_path = false;
    bool taut = false;
    bool watched = false;  ///< One of its ends is held, so the solver may need it.
    bool bound = false;    ///< Left to the solver, rather than met as an impact.
    bool has_row = false;

    Vec2 offset;      ///< Added to b's position less a's, to give the line that the link measures.
    double span = 0;  ///< m: that line's length when the gap is zero.
    double size = 0;  ///< m: the smaller radius or the string's length, against which errors are measured.
    double restitution = 0;
    double friction = 0;

    Vec2 normal;       ///< While bound or in a row: the line along which it pushes b.
    double floor = 0;  ///< m, at most 0: the gap that it began the sub-step with, which is not the solver's to mend.
    double force = 0;  ///< N, at the end of the latest sub-step.
    double side_force = 0;

    [[nodiscard]] bool is_string() const { return kind == LinkKind::string; }
    [[nodiscard]] std::uint32_t next_of(std::uint32_t mover) const { return next[mover == a ? 0 : 1]; }
    [[nodiscard]] std::uint32_t other_than(std::uint32_t mover) const { return mover == a ? b : a; }

    /// The share of `size` by which the gap may be negative before bodies are moved to mend it.
    [[nodiscard]] double slop() const { return is_string() ? 2e-5 : 3e-3; }
};

}  // namespace tautline::physics
