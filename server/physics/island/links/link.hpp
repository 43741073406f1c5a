#pragma once

#include <array>
#include <cstdint>

#include <tautline/vec2.hpp>

namespace tautline::physics {

/// Each has a class of its own in this folder; docs/links.md says how to add one.
enum class LinkKind : std::uint8_t { contact, wall, string };

/// A gap that must not go negative, between movers a and b.
struct alignas(32) Link {
    static constexpr std::uint8_t no_section = 0xFF;

    std::uint32_t a = 0;
    std::uint32_t b = 0;
    std::array<std::uint32_t, 2> next{};  ///< The next link of a, and of b.
    std::uint32_t source = 0;             ///< What it stands for in the world, as its kind counts that.
    std::uint32_t row = 0;
    std::uint32_t stamp = 0;    ///< Rises with each prediction, which voids the earlier ones.
    std::uint16_t impacts = 0;  ///< In this frame.
    std::uint8_t section = no_section;
    LinkKind kind{};

    [[nodiscard]] bool has_row() const { return section != no_section; }
    [[nodiscard]] std::uint32_t next_of(std::uint32_t mover) const { return next[mover == a ? 0 : 1]; }
    [[nodiscard]] std::uint32_t other_than(std::uint32_t mover) const { return a ^ b ^ mover; }
};

// Large islands are bound by how fast memory can be read.
static_assert(sizeof(Link) == 32);

/// What a link measures.
struct LinkShape {
    Vec2 offset;      ///< Added to b's position less a's, to give the line that it measures.
    double span = 0;  ///< m: that line's length when the gap is zero.
    double size = 0;  ///< m: the smaller radius or the string's length, against which errors are measured.

    /// For ends that touch, and lie this far apart: whether they overlap by more than `slop`, a share of the size.
    [[nodiscard]] constexpr bool overlaps(Vec2 separation, double slop) const {
        const double nearest = span - slop * size;
        return length_squared(separation) < nearest * nearest;
    }
};

/// An impact that a link has just taken.
struct Bounce {
    double time = 0;     ///< World time, s.
    double impulse = 0;  ///< N s
    Vec2 normal;
    bool rests = false;  ///< The link stays closed.
};

}  // namespace tautline::physics
