#pragma once

#include <cstdint>

#include "server/physics/geometry/box_list.hpp"
#include "server/physics/island/frame.hpp"
#include "server/physics/island/impact_queue.hpp"
#include "server/physics/island/link.hpp"
#include "server/physics/island/pace.hpp"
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
        /// Links that were loaded without a row and may close in this frame. Those whose time is known are moved on.
        ItemList close;
        Scratch<ImpactQueue::Entry> foreseen;
    };

    Scratch<Mover> movers;
    Scratch<Hold> holds;  ///< By mover, as are the points of `rows`.
    Scratch<Link> links;  ///< Strings first, in the order of their paths and of their rows.
    Scratch<Tether> tethers;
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

    bool tangled = false;   ///< Some link may be past its slop.
    bool jolted = false;    ///< There has been an impact in the middle of this sub-step.
    bool anchored = false;  ///< The ground has pushed on something in this frame.

    Scratch<Event> events;
    Scratch<Waypoint> waypoints;
    Scratch<std::uint32_t> trespasses;   ///< As in Findings.
    Scratch<std::uint32_t> overlapping;  ///< Links that were past their slop, and had no row, when they were made.

    /// Copies the members in as they are at the start of the frame. `workers` may be null.
    void load(const Frame& frame, const Members& members, Workers* workers);

    [[nodiscard]] const Frame& frame() const { return *frame_; }
    [[nodiscard]] const Traits& traits(const Mover& mover) const { return frame_->layout.traits[mover.body]; }
    [[nodiscard]] const WallShape& wall(const Link& link) const {
        return frame_->layout.walls[link.source & ~wall_bit];
    }

    [[nodiscard]] std::size_t loaded_links() const { return loaded_links_; }
    [[nodiscard]] pace::Workload workload() const {
        return {held_count, rows.string_count, rows.count, frame_->duration};
    }
    [[nodiscard]] RowRef row(const Link& link) { return rows.sections()[link.section][link.row]; }
    [[nodiscard]] std::span<const BoxGrid::Entry> later_reaches() const { return later_reaches_.entries(); }
    [[nodiscard]] bool is_heap() const { return held_count > 64; }

    // Over all the movers.
    [[nodiscard]] double top_drag() const { return needs_.drag; }
    [[nodiscard]] bool is_resisted() const { return needs_.resisted; }
    [[nodiscard]] Pace remembered_pace() const { return needs_.pace; }

    // Over those that are not free.
    [[nodiscard]] double top_pull() const { return extremes_.pull; }
    [[nodiscard]] double top_mass() const { return 1 / extremes_.least_inverse_mass; }
    [[nodiscard]] double mass_ratio() const { return extremes_.most_inverse_mass / extremes_.least_inverse_mass; }
    [[nodiscard]] double rounding() const { return extremes_.rounding; }  ///< m: the noise in a position.

    /// A number that no mover is marked with: one more than the last.
    std::uint32_t fresh_mark() { return ++last_mark_; }

    /// Calls `visit(index, mover)` for each mover of a region.
    template <class Visit>
    void for_each_in(std::size_t region, Visit visit) {
        for (std::uint32_t index = rows.region_start(region), last = rows.region_start(region + 1); index < last;
             ++index)
            visit(index, movers[index]);
    }

    /// Calls `visit(place, body, mover)` for each mover of a region. The world keeps its bodies in another order, so
    /// `fetch(body)` is called some way ahead, to ask for what `visit` will read or write there.
    template <class Fetch, class Visit>
    void for_each_body_in(std::size_t region, Fetch fetch, Visit visit) {
        const std::uint32_t* const bodies = frame_->bodies.data();
        const std::uint32_t* place = places_.data() + rows.region_start(region) - 1;
        const std::uint32_t* const end = places_.data() + rows.region_start(region + 1) - 1;
        for (Mover* mover = &movers[rows.region_start(region)]; place != end; ++place, ++mover) {
            if (end - place > lead) fetch(bodies[place[lead]]);
            prefetch(*mover, lead);
            visit(*place, bodies[*place], *mover);
        }
    }

    [[nodiscard]] std::uint32_t index_of(const Mover& mover) const {
        return static_cast<std::uint32_t>(&mover - movers.data());
    }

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
        rows.for_each_region([&](std::size_t number) __attribute__((flatten)) {
            Region& region = regions[number];
            region.flagged.clear();
            for (const std::uint32_t index : region.active) {
                prefetch(movers[index], lead);
                prefetch(holds[index], lead);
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
        if (frame_->traces_paths && time > mover.clock) note_waypoint(mover, time);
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
                mover.held() ? rows.weights[index] + holds[index].link_acceleration : traits(mover).acceleration;
            if (mover.resisted) resist(mover, duration);
        }
        return mover.path.box_until(duration);
    }

    /// Links a mover to everything that it could touch with its centre in `box`.
    void make_room(std::uint32_t mover, const Box& box) {
        if (!movers[mover].has_room_for(box)) look_around(mover, box);
    }

    /// The same for a mover that has been moved straight from `from`, so that it also knows the walls on the way.
    void make_room_after_move(std::uint32_t mover, Vec2 from);

    /// The wall, of those that it is linked to, that the straight way from `from` to where the mover is crosses.
    [[nodiscard]] const WallShape* wall_crossed(std::uint32_t mover, Vec2 from) const {
        return movers[mover].walls > 0 ? find_wall_crossed(mover, from) : nullptr;
    }

    [[nodiscard]] LinkShape shape(const Link& link) const {
        const double radius = movers[link.b].radius;
        if (link.joins_free_discs()) [[likely]]
            return {{}, radius + movers[link.a].radius, std::min(radius, movers[link.a].radius)};
        if (link.kind == LinkKind::wall) return {{}, radius, radius};
        if (link.is_string())
            return {tethers[link.source].offset, tethers[link.source].length, tethers[link.source].length};
        const double other = frame_->layout.traits[link.source].radius;
        return {-frame_->state.motions[link.source].position, radius + other, std::min(radius, other)};
    }

    [[nodiscard]] Material material(const Link& link) const {
        const auto with = [own = movers[link.b].material](const auto& other) {
            return Material{std::min(own.restitution, other.restitution), std::min(own.friction, other.friction)};
        };
        if (link.joins_free_discs()) [[likely]]
            return with(movers[link.a].material);
        if (link.kind == LinkKind::wall) return with(frame_->state.walls.parts[link.source & ~wall_bit]);
        if (link.is_string()) return {frame_->state.strings.parts[tethers[link.source].string].restitution, 0};
        return with(frame_->layout.traits[link.source]);
    }

    /// The line that a link measures, as it moves from `now` on.
    [[nodiscard]] Parabola line_of(const Link& link) const {
        return line_between(link, movers[link.a].path_from(now), movers[link.b].path_from(now));
    }

    /// The same line, when both ends' clocks are known to be at `now`.
    [[nodiscard]] Parabola settled_line_of(const Link& link) const {
        return line_between(link, movers[link.a].path, movers[link.b].path);
    }

    [[nodiscard]] Gap gap_of(const Link& link, Vec2 line) const {
        const double span = shape(link).span;
        if (link.kind == LinkKind::wall) return wall(link).gap(line, span);
        const double distance = length(line);
        const double side = link.is_string() ? -1 : 1;
        if (distance == 0) return {-side * span, parting_direction(link)};
        return {side * (distance - span), line * (side / distance)};
    }

    /// m: a gap below this is no gap, only rounding.
    [[nodiscard]] double touch(const Link& link) const {
        return rest::touch * shape(link).size + rest::noise_in(movers[link.a].path.position) +
               rest::noise_in(movers[link.b].path.position);
    }

    /// When a link's line will close it. A result past `horizon` means not until then.
    [[nodiscard]] double time_to_close(const Link& link, const Parabola& line, double horizon) const {
        const double span = shape(link).span;
        if (link.kind == LinkKind::wall) return wall(link).time_of_impact(line, span, touch(link), horizon);
        return time_to_circle(line, span, link.is_string() ? -1 : 1, touch(link), horizon);
    }

    /// Adds the impact, if there is one in this frame, of a link without a row whose ends are at the frame's start.
    void foresee(std::uint32_t index, const Parabola& line, Scratch<ImpactQueue::Entry>& impacts) const {
        const double time = time_to_close(links[index], line, frame_->duration);
        if (time <= frame_->duration) impacts.push_back({time, index, links[index].stamp, 0});
    }

    /// m/s: a bounce slower than this would be over within about a sub-step, so the link rests instead.
    /// There is no absolute threshold: with nothing pressing it shut, the slowest ball still bounces.
    [[nodiscard]] double rest_speed(const Link& link, double restitution, Vec2 normal, const Parabola& line) const {
        double pressing = -dot(normal, line.acceleration);
        if (link.is_string())
            pressing += cross(normal, line.velocity) * cross(normal, line.velocity) / shape(link).span;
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
    void set_taut(const Link& link, bool taut, double impulse = 0);

    /// Notes a link without a row that is past its slop. `line` is the one that it measures.
    void check_overlap(std::uint32_t index, Vec2 line);

private:
    static constexpr int lead = 24;  ///< Movers by which a loop asks for memory ahead.

    /// What the movers ask of the frame.
    struct Needs {
        double drag = 0;
        bool held = false;
        bool resisted = false;
        Pace pace;

        void operator+=(const Needs& other) {
            *this = {std::max(drag, other.drag), held || other.held, resisted || other.resisted,
                     pace::finer(pace, other.pace)};
        }
    };

    struct Extremes {
        double rounding = 0;
        double least_inverse_mass = never;
        double most_inverse_mass = 0;
        float pull = 0;

        void operator+=(const Extremes& other) {
            rounding = std::max(rounding, other.rounding);
            least_inverse_mass = std::min(least_inverse_mass, other.least_inverse_mass);
            most_inverse_mass = std::max(most_inverse_mass, other.most_inverse_mass);
            pull = std::max(pull, other.pull);
        }
    };

    [[nodiscard]] Parabola line_between(const Link& link, const Parabola& a, const Parabola& b) const {
        return {b.position - a.position + shape(link).offset, b.velocity - a.velocity, b.acceleration - a.acceleration};
    }

    Needs load_movers(std::size_t region);
    void recall(Mover& mover, Needs& needs) const;
    void load_contacts(std::size_t region, std::span<const Pair> pairs, std::uint32_t first_link);
    void load_strings(std::span<const std::uint32_t> paths);
    void load_holds();
    void join(std::uint32_t index, std::uint32_t a, std::uint32_t b, std::uint32_t source, LinkKind kind);
    void join_discs(std::uint32_t index, std::uint32_t mover, std::uint32_t other);
    void join_to_thing(std::uint32_t index, std::uint32_t mover, std::uint32_t thing);
    void take_in(std::uint32_t index, Region& region, std::uint8_t section);
    [[nodiscard]] bool may_close(const Link& link) const;
    void foresee_close(Region& region) const;
    void allocate_points();
    Extremes start_hold(std::uint32_t index, Vec2 weight);
    RowRef make_row(std::uint32_t index);
    void recall_force(const Link& link, const RowRef& row) const;

    void invite(std::uint32_t index);
    double watch(std::uint32_t index);
    void resist(Mover& mover, double duration) const;
    void note_waypoint(const Mover& mover, double time);
    [[nodiscard]] Vec2 parting_direction(const Link& link) const;

    [[nodiscard]] const WallShape* find_wall_crossed(std::uint32_t mover, Vec2 from) const;
    void look_around(std::uint32_t index, const Box& box);
    void link_dormant(std::uint32_t index, const Reach& reach);
    std::uint32_t new_link();
    void take_in_late(std::uint32_t index);

    const Frame* frame_ = nullptr;
    std::uint32_t id_ = 0;
    std::span<const std::uint32_t> places_;  ///< By mover, from mover 1 on.
    Needs needs_;
    Extremes extremes_;
    BoxList later_reaches_;
    ItemList found_;
    Scratch<std::uint32_t> to_hold_;
    std::size_t loaded_links_ = 0;
    std::size_t max_links_ = 0;
    std::uint32_t last_mark_ = 0;
    bool has_points_ = false;
};

}  // namespace tautline::physics
