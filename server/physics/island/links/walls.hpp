#pragma once

#include <span>

#include "server/physics/island/links/touching.hpp"
#include "server/physics/prefetch.hpp"

namespace tautline::physics {

/// Links between a wall and a disc. a is the ground, so the line is just where the disc is; WallShape gives the gap.
class Walls : public Touching {
public:
    static constexpr RowLaw law = law_with(Boundary::measured);

    explicit Walls(const Scratch<Link>& links) : links_(links) {}

    static std::uint8_t section_for(const Link& /*link*/, const Rows& rows) { return rows.walls_section(); }

    [[nodiscard]] LinkShape shape(const Link& link) const { return {{}, radius(link), radius(link)}; }
    [[nodiscard]] Material material(const Link& link) const { return material_with(link, part(link)); }
    [[nodiscard]] Gap gap(const Link& link, Vec2 line) const { return wall(link).gap(line, radius(link)); }
    [[nodiscard]] Vec2 separation(const Link& link, Vec2 line) const { return line - wall(link).nearest_point(line); }

    [[nodiscard]] double time_to_close(const Link& link, const Parabola& line, double touch, double horizon) const {
        return wall(link).time_of_impact(line, radius(link), touch, horizon);
    }

    [[nodiscard]] double time_to_change(const Link& link, const Parabola& line) const {
        return wall(link).time_to_pass_an_end(line);
    }

    [[nodiscard]] bool may_close(const Link& link) const {
        return !wall(link).stays_clear(mover(link.b).path, margin * radius(link), frame().duration);
    }

    void fetch(const Link& link) const {
        prefetch(wall(link));
        prefetch(part(link));
    }

    void report(const Link& link, const Bounce& bounce, Scratch<Event>& events) const {
        report_on(link, frame().state.walls.ids[index_of(link)], bounce, events);
    }

    /// The wall, of those that it is linked to, that the straight way from `from` to where a mover is crosses.
    [[nodiscard]] const WallShape* crossed(std::uint32_t index, Vec2 from) const {
        return mover(index).walls > 0 ? find_crossed(index, from) : nullptr;
    }

    /// Writes each row's gap, for the discs at `Rows::positions`.
    void measure(Rows& rows) const {
        measure_each(rows, [&](const RowRef&, const Link& link, Vec2 center) { return gap(link, center); });
    }

    /// The same for discs that belong on the side of their `Hold::safe_position`, even if they have crossed.
    void measure_moved(Rows& rows, std::span<const Hold> holds) const {
        measure_each(rows, [&](const RowRef&, const Link& link, Vec2 center) {
            return wall(link).gap_after(holds[link.b].safe_position, center, radius(link));
        });
    }

    /// The same for `aim_rows`: down to each row's floor, and along the normal that it has if it pushes.
    void measure_for_aim(Rows& rows, std::span<const Hold> holds, bool first_round) const {
        measure_each(rows, [&](const RowRef& row, const Link& link, Vec2 center) {
            const double nearest = radius(link) + row[&RowBlock::floor];
            if (row.is_bound() || (!first_round && row[&RowBlock::impulse] > 0))
                return Gap{wall(link).room_along(row.normal(), center, nearest), row.normal()};
            return wall(link).gap_after(holds[link.b].safe_position, center, nearest);
        });
    }

private:
    static std::uint32_t index_of(const Link& link) { return link.source & ~wall_bit; }
    [[nodiscard]] const WallShape& wall(const Link& link) const { return frame().layout.walls[index_of(link)]; }
    [[nodiscard]] const Wall& part(const Link& link) const { return frame().state.walls.parts[index_of(link)]; }
    [[nodiscard]] double radius(const Link& link) const { return mover(link.b).radius; }

    [[nodiscard, gnu::noinline]] const WallShape* find_crossed(std::uint32_t index, Vec2 from) const {
        const Mover& disc = mover(index);
        std::uint32_t left = disc.walls < Mover::many_walls ? disc.walls : no_link;
        for (std::uint32_t i = disc.first_link; i != no_link && left > 0; i = links_[i].next_of(index)) {
            spend(16);
            if (links_[i].kind != LinkKind::wall) continue;
            if (wall(links_[i]).is_crossed(from, disc.path.position)) return &wall(links_[i]);
            --left;
        }
        return nullptr;
    }

    template <class Measure>
    void measure_each(Rows& rows, Measure gap_of) const {
        Section& section = rows.walls();
        spend(10 * section.count());
        section.for_each_row([&](const RowRef& row) {
            const Link& link = links_[row.link()];
            section.set_measured_gap(row, gap_of(row, link, rows.positions[link.b]));
        });
    }

    const Scratch<Link>& links_;
};

}  // namespace tautline::physics
