#pragma once

#include <span>

#include "server/physics/island/links/touching.hpp"
#include "server/physics/prefetch.hpp"

namespace tautline::physics {

/// Links between a wall and a disc. a is the ground, so the line is just where the disc is; WallShapes gives the gap.
class Walls : public Touching {
    template <class Visit>
    [[gnu::always_inline]] auto on(const Link& link, Visit visit) const {
        return frame().layout.walls.visit(link.source, visit);
    }

public:
    static constexpr RowLaw law = law_with(Boundary::measured);

    explicit Walls(const Scratch<Link>& links) : links_(links) {}

    static std::uint8_t section_for(const Link& link, const Rows& rows) {
        return Rows::walls_section(rows.regions.of(link.b));
    }

    static constexpr LinkShape shape_of(double radius) { return {{}, radius, radius}; }

    /// Sliding round an arc presses a disc on its inside, and lifts one on its outside.
    static double pressing_on(const WallShapes& walls, std::uint32_t thing, double radius, Vec2 normal,
                              const Parabola& path) {
        const double own = -dot(normal, path.acceleration);
        if (!WallShapes::is_arc_face(thing)) return own;
        const double sideways = cross(normal, path.velocity);
        const auto curvature = [&](const auto& wall) { return wall.curvature(path.position, radius); };
        return own + walls.visit(thing, curvature) * sideways * sideways;
    }

    [[nodiscard]] LinkShape shape(const Link& link) const { return shape_of(radius(link)); }
    [[nodiscard]] Material material(const Link& link) const {
        return lesser_material(mover(link.b).material, part(link));
    }
    [[nodiscard]] const WallShapes::Course& course(const Link& link) const {
        return frame().layout.walls.course(link.source);
    }

    [[nodiscard]] Gap gap(const Link& link, Vec2 line) const {
        return on(link, [&](const auto& wall) { return wall.gap(line, radius(link)); });
    }

    [[nodiscard]] Vec2 separation(const Link& link, Vec2 line) const {
        return on(link, [&](const auto& wall) { return wall.separation(line); });
    }

    // As in WallShape.
    [[nodiscard]] Gap gap_after(const Link& link, Vec2 origin, Vec2 center, double span) const {
        return on(link, [&](const auto& wall) { return wall.gap_after(origin, center, span); });
    }
    [[nodiscard]] double curvature(const Link& link, Vec2 center) const {
        return on(link, [&](const auto& wall) { return wall.curvature(center, radius(link)); });
    }
    [[nodiscard]] double time_to_pass_an_end(const Link& link, const Parabola& line, double beyond) const {
        return on(link, [&](const auto& wall) { return wall.time_to_pass_an_end(line, beyond); });
    }

    [[nodiscard]] double pressing(const Link& link, Vec2 normal, const Parabola& line) const {
        return pressing_on(frame().layout.walls, link.source, radius(link), normal, line);
    }

    [[nodiscard]] double time_to_close(const Link& link, const Parabola& line, double touch, double horizon) const {
        return on(link, [&](const auto& wall) { return wall.time_of_impact(line, radius(link), touch, horizon); });
    }

    [[nodiscard]] double time_to_change(const Link& link, const Parabola& line) const {
        return on(link, [&](const auto& wall) {
            return wall.faces(line.position) ? wall.time_to_pass_an_end(line, 0) : never;
        });
    }

    [[nodiscard]] bool may_close(const Link& link) const {
        return !frame().layout.walls.stays_clear(link.source, mover(link.b).path, margin * radius(link),
                                                 frame().duration);
    }

    void fetch(const Link& link) const {
        on(link, [](const auto& wall) { prefetch(wall); });
        prefetch(part(link));
    }

    void report(const Link& link, const Bounce& bounce, Scratch<Event>& events) const {
        report_on(link, frame().state.walls.ids[index_of(link)], bounce, events);
    }

    /// A mover's link to a wall that the straight way from `from` to where it is crosses.
    [[nodiscard]] const Link* crossed(std::uint32_t index, Vec2 from) const {
        return mover(index).walls > 0 ? find_crossed(index, from) : nullptr;
    }

    /// Writes each row's gap, for the discs at `Rows::positions`, if the section is one of walls.
    void measure(Section& section, const Rows& rows) const {
        measure_each(section, rows, [&](const RowRef&, const Link& link, Vec2 center) { return gap(link, center); });
    }

    /// The same at the end of a sub-step of `length` (s), for `turn_rows`, which holds the rows that are all but
    /// closed.
    void measure_for_turn(Section& section, const Rows& rows, double length) const {
        if (!frame().layout.walls.has_tracks()) return measure(section, rows);
        measure_each(section, rows, [&](const RowRef& row, const Link& link, Vec2 center) {
            Gap own = gap(link, center);
            if (!course(link).is_track || own.distance <= 0) return own;
            if (row[&RowBlock::impulse] == 0) {
                // The next wall of a fine track is always near. Holding it would take that joint early, as a force.
                if (!row.is_bound()) own.distance = std::max(own.distance, surely_open * radius(link));
            } else if (own.distance == never && WallShapes::is_arc_face(link.source)) {
                // A sub-step that was cut at an arc's end may stop just past it, with half of the turn still to make.
                const Vec2 earlier = center - rows.velocities[link.b] * (just_past * length);
                own.distance = gap(link, earlier).distance < never ? 0 : never;
            }
            return own;
        });
    }

    /// The same for discs that belong on the side of their `Hold::safe_position`, even if they have crossed.
    void measure_moved(Section& section, const Rows& rows, std::span<const Hold> holds) const {
        measure_each(section, rows, [&](const RowRef&, const Link& link, Vec2 center) {
            return gap_after(link, holds[link.b].safe_position, center, radius(link));
        });
    }

    /// The same for `aim_rows`: down to each row's floor, and along the normal that it has if it pushes.
    void measure_for_aim(Section& section, const Rows& rows, std::span<const Hold> holds, bool first_round) const {
        measure_each(section, rows, [&](const RowRef& row, const Link& link, Vec2 center) {
            const double nearest = radius(link) + row[&RowBlock::floor];
            if (row.is_bound() || (!first_round && row[&RowBlock::impulse] > 0))
                return on(link, [&](const auto& wall) {
                    return Gap{wall.room_along(row.normal(), center, nearest), row.normal()};
                });
            return gap_after(link, holds[link.b].safe_position, center, nearest);
        });
    }

    /// rad/s: the fastest that a disc goes round an arc that bears it. A small swing inside one counts as a third of
    /// its angular frequency, which leaves as large an error in its energy.
    [[nodiscard]] double fastest_turn(Rows& rows) const {
        double fastest = 0;
        if (!frame().layout.walls.has_arcs()) return fastest;
        rows.for_each_wall_row([&](const RowRef& row) {
            const Link& link = links_[row.link()];
            if (row[&RowBlock::force] == 0 || !WallShapes::is_arc_face(link.source)) return;
            const Mover& disc = mover(link.b);
            const double bend = curvature(link, disc.path.position);
            fastest = std::max(
                {fastest, std::abs(bend) * length(disc.path.velocity), std::sqrt(std::max(bend, 0.0) * disc.pull) / 3});
        });
        return fastest;
    }

private:
    static constexpr double surely_open = 1e-3;  // Of a radius.
    static constexpr double just_past = 0.05;    // Of a sub-step.

    static std::uint32_t index_of(const Link& link) { return index_of_thing(link.source); }
    [[nodiscard]] const Wall& part(const Link& link) const { return frame().state.walls.parts[index_of(link)]; }
    [[nodiscard]] double radius(const Link& link) const { return mover(link.b).radius; }

    [[nodiscard, gnu::noinline]] const Link* find_crossed(std::uint32_t index, Vec2 from) const {
        const Mover& disc = mover(index);
        std::uint32_t left = disc.walls < Mover::many_walls ? disc.walls : no_link;
        for (std::uint32_t i = disc.first_link; i != no_link && left > 0; i = links_[i].next_of(index)) {
            spend(16);
            if (links_[i].kind != LinkKind::wall) continue;
            if (on(links_[i], [&](const auto& wall) { return wall.is_crossed(from, disc.path.position); }))
                return &links_[i];
            --left;
        }
        return nullptr;
    }

    template <class Measure>
    void measure_each(Section& section, const Rows& rows, Measure gap_of) const {
        if (section.law().boundary != law.boundary) return;
        spend(10 * section.count());
        section.for_each_row([&](const RowRef& row) {
            const Link& link = links_[row.link()];
            section.set_measured_gap(row, gap_of(row, link, rows.positions[link.b]));
        });
    }

    const Scratch<Link>& links_;
};

}  // namespace tautline::physics
