#pragma once

#include <cstdint>
#include <span>

#include "server/physics/geometry/wall_shape.hpp"
#include "server/physics/island/frame.hpp"
#include "server/physics/island/links/link.hpp"
#include "server/physics/island/mover.hpp"
#include "server/physics/solver/rows.hpp"

namespace tautline::physics {

/// What the class of each kind of link starts from: its view of the island, and the answers that suit most kinds.
/// A kind changes one by declaring its own. Nothing is virtual, since `Links::visit` picks the class.
class KindBase {
public:
    void start(const Frame& frame, const Mover* movers) {
        frame_ = &frame;
        movers_ = movers;
    }

    /// m/s^2 with which the motion of a link's line presses it shut.
    static double pressing(const Link& /*link*/, Vec2 normal, const Parabola& line) {
        return -dot(normal, line.acceleration);
    }

    /// False only if a link without a row, whose ends are at the start of the frame, stays open all through it.
    static bool may_close(const Link& /*link*/) { return true; }

    /// The way to b from the nearest point of what it touches.
    static Vec2 separation(const Link& /*link*/, Vec2 line) { return line; }

    /// s until a link that carries force will do so in another way, which a sub-step should not straddle.
    static double time_to_change(const Link& /*link*/, const Parabola& /*line*/) { return never; }

    /// Asks for the memory that an impact will read, besides its movers'.
    static void fetch(const Link& /*link*/) {}

    /// Bodies on one spot part in a direction that depends on the pair, so that a crowd spreads every way.
    [[nodiscard]] Vec2 parting_direction(const Link& link) const {
        const std::uint64_t pair = (std::uint64_t{link.source} << 32U) + mover(link.b).body + 1;
        const std::uint64_t mixed = pair * 0x9E3779B97F4A7C15U;
        const std::uint64_t bits = (mixed ^ (mixed >> 29U)) * 0xBF58476D1CE4E5B9U;
        const Vec2 direction{static_cast<double>(bits >> 48U) - 32767.5,
                             static_cast<double>((bits >> 32U) & 0xFFFFU) - 32767.5};
        return direction / length(direction);
    }

protected:
    [[nodiscard]] const Frame& frame() const { return *frame_; }
    [[nodiscard]] const Mover& mover(std::uint32_t index) const { return movers_[index]; }

    /// The gap of a line that keeps to one side of a circle; see `side_of`.
    [[nodiscard]] Gap gap_to_circle(const Link& link, Vec2 line, double span, double side) const {
        const double distance = length(line);
        if (distance == 0) return {-side * span, parting_direction(link)};
        return {side * (distance - span), line * (side / distance)};
    }

private:
    const Frame* frame_ = nullptr;
    const Mover* movers_ = nullptr;
};

/// The line that a link measures, when its ends follow these paths.
constexpr Parabola line_between(const Parabola& a, const Parabola& b, Vec2 offset) {
    return {b.position - a.position + offset, b.velocity - a.velocity, b.acceleration - a.acceleration};
}

}  // namespace tautline::physics
