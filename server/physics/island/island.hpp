#pragma once

#include <cstdint>
#include <vector>

#include "server/physics/geometry/box_list.hpp"
#include "server/physics/island/frame.hpp"
#include "server/physics/island/link.hpp"

namespace tautline::physics {

/// A working copy of some bodies that can be stepped through a frame without the others, with the links among them.
class Island {
public:
    std::vector<Mover> movers;
    std::vector<Link> links;  ///< Strings first, in the order of their paths.
    std::uint32_t string_count = 0;
    std::vector<Hold> holds;  ///< By particle.
    std::vector<std::uint32_t> watched;

    // Times are in s from the start of the frame.
    double now = 0;
    double substep = 0;  ///< The usual length; an impact may cut one short.
    double substep_start = 0;
    double substep_end = 0;

    bool tangled = false;   ///< Some link may be past its slop.
    bool jolted = false;    ///< An impact struck a held mover in the middle of this sub-step.
    bool anchored = false;  ///< The ground has pushed on something in this frame.

    std::vector<Event> events;
    std::vector<Waypoint> waypoints;
    std::vector<std::uint32_t> trespasses;

    /// Copies the members in as they are at the start of the frame. Those that carry a load or a tension are held.
    void load(const Frame& frame, const Members& members);

    [[nodiscard]] const Frame& frame() const { return *frame_; }
    [[nodiscard]] const Traits& traits(const Mover& mover) const { return frame_->layout.traits[mover.body]; }
    [[nodiscard]] const WallShape& wall(const Link& link) const {
        return frame_->layout.walls[link.source & ~wall_bit];
    }
    [[nodiscard]] std::span<const BoxGrid::Entry> later_reaches() const { return later_reaches_.entries(); }
    [[nodiscard]] bool holds_any() const { return holds.size() > 1; }

    [[nodiscard]] bool is_heap() const { return holds.size() > 64; }

    /// A number that no mover is marked with.
    std::uint32_t fresh_mark() { return ++last_mark_; }

    /// Links may be added meanwhile, and are not visited.
    template <class Visit>
    void for_each_link_of(std::uint32_t mover, Visit visit) {
        for (std::uint32_t link = movers[mover].first_link; link != no_link; link = links[link].next_of(mover))
            visit(link);
    }

    /// Holds a mover and all that is tied to it, and watches their links.
    void hold(std::uint32_t mover);

    void advance(Mover& mover, double time) {
        mover.path = mover.path_from(time);
        if (traces_paths_ && time > mover.clock) {
            waypoints.push_back({mover.body, time, mover.path.position, mover.path.acceleration});
        }
        mover.clock = time;
    }

    /// Sets the acceleration of a mover whose clock is at `now`, and links it to all that it may meet on that path.
    void aim(std::uint32_t mover);

    /// Links a mover to everything that it could touch with its centre in `box`.
    void make_room(std::uint32_t mover, const Box& box) {
        if (!encloses(movers[mover].room, box)) look_around(mover, box);
    }

    /// The same for a mover that has been moved straight from `from`, so that it also knows the walls on the way.
    void make_room_after_move(std::uint32_t mover, Vec2 from);

    /// Whether the straight way from `from` to where the mover is crosses a wall that it is linked to.
    [[nodiscard]] const WallShape* wall_crossed(std::uint32_t mover, Vec2 from) const;

    /// The line that a link measures, as it moves from `now` on.
    [[nodiscard]] Parabola line_of(const Link& link) const {
        const Parabola a = movers[link.a].path_from(now);
        const Parabola b = movers[link.b].path_from(now);
        return {b.position - a.position + link.offset, b.velocity - a.velocity, b.acceleration - a.acceleration};
    }

    /// The same line, when both ends' clocks are known to be at `now`.
    [[nodiscard]] Vec2 settled_line_of(const Link& link) const {
        return movers[link.b].path.position - movers[link.a].path.position + link.offset;
    }

    [[nodiscard]] Gap gap_of(const Link& link, Vec2 line) const {
        if (link.kind == LinkKind::wall) return wall(link).gap(line, link.span);
        const double distance = length(line);
        const double side = link.is_string() ? -1 : 1;
        if (distance == 0) return {-side * link.span, parting_direction(link)};
        return {side * (distance - link.span), line * (side / distance)};
    }

    /// m: a gap below this is no gap, only rounding.
    [[nodiscard]] double touch(const Link& link) const { return 1e-9 * link.size + rounding_; }

    /// m/s^2: how hard the link could be pressed shut.
    [[nodiscard]] double pressing(const Link& link, Vec2 normal, const Parabola& line) const {
        const Mover& a = movers[link.a];
        const Mover& b = movers[link.b];
        double closing = link.force * (a.inverse_mass + b.inverse_mass) - dot(normal, line.acceleration);
        if (link.is_string()) closing += cross(normal, line.velocity) * cross(normal, line.velocity) / link.span;
        // Two bodies in free fall do not press on each other, but one that is held may be held up.
        return std::max(closing, link.watched ? std::max(a.pull, b.pull) : 0.0);
    }

    /// m/s: a bounce slower than this would be over within about a sub-step, so the link rests instead.
    /// There is no absolute threshold: with nothing pressing, the slowest ball still bounces.
    [[nodiscard]] double rest_speed(const Link& link, double pressing) const {
        double speed = pressing * substep;
        // In a heap, finer sub-steps would only find more bounces to take. These rise a hundredth of a radius.
        if (is_heap() && !link.is_string()) speed = std::max(speed, std::sqrt(0.02 * pressing * link.size));
        return speed * std::max(0.06, 2 * (1 - link.restitution)) + speed_noise(link);
    }

    /// m/s: a relative speed below this is only rounding.
    [[nodiscard]] double speed_noise(const Link& link) const {
        const Vec2 a = movers[link.a].path.velocity;
        const Vec2 b = movers[link.b].path.velocity;
        return 1e-13 + 1e-10 * (std::abs(a.x) + std::abs(a.y) + std::abs(b.x) + std::abs(b.y));
    }

    /// Records that a string is taut or slack from `now` on.
    void set_taut(Link& link, bool taut, double impulse = 0);

private:
    void add_mover(std::uint32_t body);
    void add_string(const Tie& tie);
    void add_contact(std::uint32_t body, std::uint32_t thing);
    void attach(Link& link);
    void recall_load(Link& link) const;
    void look_around(std::uint32_t index, const Box& box);
    void link_dormant(std::uint32_t index, const Box& reach);
    [[nodiscard]] Vec2 acceleration_of(const Mover& mover, double duration) const;
    [[nodiscard]] Vec2 parting_direction(const Link& link) const;

    const Frame* frame_ = nullptr;
    std::uint32_t id_ = 0;
    BoxList later_reaches_;
    std::size_t max_links_ = 0;
    double rounding_ = 0;
    std::uint32_t last_mark_ = 0;
    bool traces_paths_ = false;
};

}  // namespace tautline::physics
