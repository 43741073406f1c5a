#pragma once

#include <cstdint>

#include "server/physics/geometry/box_list.hpp"
#include "server/physics/island/frame.hpp"
#include "server/physics/island/link.hpp"
#include "server/physics/island/rest_speed.hpp"
#include "server/physics/scratch.hpp"
#include "server/physics/solver/rows.hpp"

namespace tautline::physics {

/// A working copy of some bodies that can be stepped through a frame without the others, with the links among them.
/// Its methods lie in island.cpp, island_loading.cpp and island_search.cpp.
class Island {
public:
    /// The movers that one thread works through; see Rows.
    struct alignas(64) Region {
        Scratch<std::uint32_t> active;   ///< Those that are not free.
        Scratch<std::uint32_t> flagged;  ///< Those that a pass has left for one thread to see to.
    };

    Scratch<Mover> movers;
    Scratch<Hold> holds;  ///< By mover, as are the points of `rows`.
    Scratch<Link> links;  ///< Strings first, in the order of their paths and of their rows.
    Rows rows;
    std::vector<Region> regions;
    Scratch<std::uint32_t> guests;  ///< Some may have been held since.
    std::size_t held_count = 0;

    // Times are in s from the start of the frame.
    double now = 0;
    double substep = 0;  ///< The usual length; an impact may cut one short.
    double substep_start = 0;
    double substep_end = 0;
    std::uint16_t substep_number = 0;

    double rounding = 0;    ///< m: the noise in a position.
    bool tangled = false;   ///< Some link may be past its slop.
    bool jolted = false;    ///< There has been an impact in the middle of this sub-step.
    bool anchored = false;  ///< The ground has pushed on something in this frame.

    Scratch<Event> events;
    Scratch<Waypoint> waypoints;
    Scratch<std::uint32_t> trespasses;
    Scratch<std::uint32_t> overlapping;  ///< Links that were past their slop, and had no row, when they were made.

    /// Copies the members in as they are at the start of the frame. `workers` may be null.
    void load(const Frame& frame, const Members& members, Workers* workers);

    [[nodiscard]] const Frame& frame() const { return *frame_; }
    [[nodiscard]] const Traits& traits(const Mover& mover) const { return frame_->layout.traits[mover.body]; }
    [[nodiscard]] const WallShape& wall(const Link& link) const {
        return frame_->layout.walls[link.source & ~wall_bit];
    }
    [[nodiscard]] Material material(const Link& link) const;
    [[nodiscard]] RowRef row(const Link& link) { return rows.sections()[link.section][link.row]; }
    [[nodiscard]] std::span<const BoxGrid::Entry> later_reaches() const { return later_reaches_.entries(); }
    [[nodiscard]] bool traces_paths() const { return traces_paths_; }
    [[nodiscard]] bool is_heap() const { return held_count > 64; }

    // Over all the movers.
    [[nodiscard]] double top_drag() const { return extremes_.drag; }
    [[nodiscard]] double top_pull() const { return extremes_.pull; }
    [[nodiscard]] bool is_resisted() const { return extremes_.resisted; }
    [[nodiscard]] Pace remembered_pace() const { return extremes_.pace; }
    [[nodiscard]] double top_mass() const { return 1 / extremes_.least_inverse_mass; }
    [[nodiscard]] double mass_ratio() const { return extremes_.most_inverse_mass / extremes_.least_inverse_mass; }

    /// A number that no mover is marked with.
    std::uint32_t fresh_mark() { return ++last_mark_; }

    /// Links may be added meanwhile, and are not visited.
    template <class Visit>
    void for_each_link_of(std::uint32_t mover, Visit visit) {
        for (std::uint32_t link = movers[mover].first_link; link != no_link; link = links[link].next_of(mover))
            visit(link);
    }

    /// Calls `visit(index, mover)` for each mover that is not free, perhaps on several threads, so it must keep to that
    /// mover. Then calls `follow_up(index)` on this thread for each that it returned true for.
    template <class Visit, class FollowUp>
    void for_each_active(Visit visit, FollowUp follow_up) {
        rows.for_each_region([&](std::size_t number) {
            Region& region = regions[number];
            region.flagged.clear();
            for (const std::uint32_t index : region.active) {
                if (visit(index, movers[index])) region.flagged.push_back(index);
            }
        });
        for (const Region& region : std::span(regions).first(rows.region_count())) {
            for (const std::uint32_t index : region.flagged) follow_up(index);
        }
    }

    template <class Visit>
    void for_each_active(Visit visit) {
        for_each_active([&](std::uint32_t index, Mover& mover) { return visit(index, mover), false; },
                        [](std::uint32_t) {});
    }

    /// Holds a mover and all that it touches, and gives their links rows.
    void hold(std::uint32_t mover);

    void advance(Mover& mover, double time) {
        mover.path = mover.path_from(time);
        if (traces_paths_ && time > mover.clock) note_waypoint(mover, time);
        mover.clock = time;
    }

    /// Brings a mover up to `now`, and gives the solver its position and its mean velocity over the sub-step.
    void present(std::uint32_t index) {
        Mover& mover = movers[index];
        advance(mover, now);
        rows.positions[index] = mover.path.position;
        rows.velocities[index] = holds[index].known_velocity =
            mover.path.velocity - mover.path.acceleration * ((now - substep_start) / 2);
    }

    /// Sets the acceleration of a mover whose clock is at `now`. Returns the box of its path for as long as that holds.
    Box steer(std::uint32_t index) {
        Mover& mover = movers[index];
        const double duration = (mover.held() ? substep_end : frame_->duration) - now;
        if (mover.resisted || mover.held()) {
            mover.path.acceleration =
                traits(mover).acceleration + (mover.held() ? holds[index].link_acceleration : Vec2{});
            if (mover.resisted) resist(mover, duration);
        }
        return mover.path.box_until(duration);
    }

    /// Links a mover to everything that it could touch with its centre in `box`.
    void make_room(std::uint32_t mover, const Box& box) {
        if (!movers[mover].knows_room) work_out_room(movers[mover]);
        if (!encloses(movers[mover].room, box)) look_around(mover, box);
    }

    /// The same for a mover that has been moved straight from `from`, so that it also knows the walls on the way.
    void make_room_after_move(std::uint32_t mover, Vec2 from);

    /// The wall, of those that it is linked to, that the straight way from `from` to where the mover is crosses.
    [[nodiscard]] const WallShape* wall_crossed(std::uint32_t mover, Vec2 from) const;

    /// The line that a link measures, as it moves from `now` on.
    [[nodiscard]] Parabola line_of(const Link& link) const {
        const Parabola a = movers[link.a].path_from(now);
        const Parabola b = movers[link.b].path_from(now);
        return {b.position - a.position + link.offset, b.velocity - a.velocity, b.acceleration - a.acceleration};
    }

    /// The same line, when both ends' clocks are known to be at `now`.
    [[nodiscard]] Parabola settled_line_of(const Link& link) const {
        const Parabola& a = movers[link.a].path;
        const Parabola& b = movers[link.b].path;
        return {b.position - a.position + link.offset, b.velocity - a.velocity, b.acceleration - a.acceleration};
    }

    [[nodiscard]] Gap gap_of(const Link& link, Vec2 line) const {
        if (link.kind == LinkKind::wall) return wall(link).gap(line, link.span);
        const double distance = length(line);
        const double side = link.is_string() ? -1 : 1;
        if (distance == 0) return {-side * link.span, parting_direction(link)};
        return {side * (distance - link.span), line * (side / distance)};
    }

    /// m: a gap below this is no gap, only rounding.
    [[nodiscard]] double touch(const Link& link) const { return rest::touch * link.size + rounding; }

    /// m/s: a bounce slower than this would be over within about a sub-step, so the link rests instead.
    /// There is no absolute threshold: with nothing pressing it shut, the slowest ball still bounces.
    [[nodiscard]] double rest_speed(const Link& link, double restitution, Vec2 normal, const Parabola& line) const {
        double pressing = -dot(normal, line.acceleration);
        if (link.is_string()) pressing += cross(normal, line.velocity) * cross(normal, line.velocity) / link.span;
        return std::max(pressing, 0.0) * substep * std::max(rest::least_share, 2 * (1 - restitution)) +
               speed_noise(link);
    }

    /// m/s: a relative speed below this is only rounding.
    [[nodiscard]] double speed_noise(const Link& link) const {
        const Vec2 a = movers[link.a].path.velocity;
        const Vec2 b = movers[link.b].path.velocity;
        return rest::least_noise +
               rest::relative_noise * (std::abs(a.x) + std::abs(a.y) + std::abs(b.x) + std::abs(b.y));
    }

    /// Records that a string is taut or slack from `now` on.
    void set_taut(Link& link, bool taut, double impulse = 0);

private:
    struct Extremes {
        double coordinate = 0;
        double drag = 0;
        double least_inverse_mass = never;
        double most_inverse_mass = 0;
        float pull = 0;
        bool held = false;
        bool resisted = false;
        Pace pace;  ///< The finest, and of those the one that has been easy for the shortest time.

        void operator+=(const Extremes& other);
        void take_pace(const Pace& other);
    };

    Extremes load_movers(std::size_t region, std::span<const std::uint32_t> bodies);
    void load_strings(std::span<const std::uint32_t> ties);
    void load_rows();
    void make_contact(Link& link, std::uint32_t body, std::uint32_t thing) const;
    void attach(std::uint32_t index);
    void check_overlap(std::uint32_t index, Vec2 line);
    void allocate_points();
    void work_out_room(Mover& mover) const;
    void start_hold(std::uint32_t index);
    RowRef make_row(std::uint32_t index);
    void recall_force(const Link& link, const RowRef& row) const;

    void invite(std::uint32_t index);
    double watch(std::uint32_t index);
    void resist(Mover& mover, double duration) const;
    void note_waypoint(const Mover& mover, double time);
    [[nodiscard]] Vec2 parting_direction(const Link& link) const;

    void look_around(std::uint32_t index, const Box& box);
    void link_dormant(std::uint32_t index, const Box& reach);
    void add_contact(std::uint32_t body, std::uint32_t thing);

    const Frame* frame_ = nullptr;
    std::uint32_t id_ = 0;
    Extremes extremes_;
    BoxList later_reaches_;
    ItemList found_;
    Scratch<std::uint32_t> to_hold_;
    std::size_t max_links_ = 0;
    std::uint32_t last_mark_ = 0;
    bool traces_paths_ = false;
    bool has_points_ = false;
};

}  // namespace tautline::physics
