#pragma once

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <span>

#include "server/physics/island/links/links.hpp"
#include "server/physics/island/movers.hpp"
#include "server/physics/scratch.hpp"
#include "server/physics/solver/rows.hpp"

namespace tautline::physics {

/// A mover that is not free, with all that is kept for it. The last five are as in Rows.
struct Point {
    std::uint32_t index;
    Mover& mover;
    Hold& hold;
    Vec2& position;
    Vec2& velocity;
    Vec2& sum;
    const Vec2& weight;
    Vec2& supports;
};

/// Keeps track of the *active* movers, which are those that are not free (see Role), and brings them and their links
/// into the solver's points and rows.
class Holds {
public:
    Holds(const FrameClock& clock, Movers& movers, Links& links, Rows& rows)
        : clock_(clock), movers_(movers), links_(links), rows_(rows) {}

    void reset();

    /// Takes in the movers that were loaded as active, and counts the rows that were made for them.
    void load();

    Hold& operator[](std::uint32_t mover) { return holds_[mover]; }
    [[nodiscard]] std::span<const Hold> all() const { return holds_; }

    [[nodiscard]] std::size_t held_count() const { return held_count_; }
    [[nodiscard]] bool is_heap() const { return held_count_ > 64; }

    // Over the active movers.
    [[nodiscard]] double top_pull() const { return extremes_.pull; }
    [[nodiscard]] double top_mass() const { return 1 / extremes_.least_inverse_mass; }
    [[nodiscard]] double mass_ratio() const { return extremes_.most_inverse_mass / extremes_.least_inverse_mass; }
    [[nodiscard]] double rounding() const { return extremes_.rounding; }  ///< m: the noise in a position.

    /// Calls `visit(point)` for each active mover, perhaps on several threads, so it must keep to that one.
    template <class Visit>
    void for_each_point(Visit visit) {
        walk([visit](Region&, const Point& point) { visit(point); });
    }

    /// The same, for one that reads the movers too. Where it returns true, `follow_up(point)` is then called on this
    /// thread.
    template <class Visit, class FollowUp>
    void for_each_active(Visit visit, FollowUp follow_up) {
        walk([visit](Region& region, const Point& point) {
            prefetch(point.mover, Movers::lead);
            prefetch(point.hold, Movers::lead);
            if (visit(point)) region.flagged.push_back(point.index);
        });
        for_each_flagged([&](std::uint32_t index) { follow_up(points()[index]); });
    }

    template <class Visit>
    void for_each_active(Visit visit) {
        for_each_active([visit](const Point& point) { return visit(point), false; }, [](const Point&) {});
    }

    /// Calls `visit(index, mover)` for each active mover, on this thread.
    template <class Visit>
    void for_each_in_turn(Visit visit) {
        for (const Region& region : regions_.all()) {
            spend(10 + 10 * region.active.size());
            for (const std::uint32_t index : region.active) visit(index, movers_[index]);
        }
    }

    /// Holds a mover and all that it touches, and gives their links rows.
    void hold(std::uint32_t mover);

    /// Holds the adjacent movers whose velocities the solver has changed.
    void hold_pushed();

    /// Gives a link its row in the course of a frame, and returns its gap.
    double add_row(std::uint32_t index);

    /// Gives a link its row while the island is loaded. Threads may do so at once in different sections.
    RowRef make_row(std::uint32_t index, std::uint8_t section_number) {
        Link& link = links_[index];
        assert(!link.has_row() && "a link gets one row");
        Section& section = rows_.sections()[section_number];
        link.section = section_number;
        link.row = section.add(link.a, link.b);
        return fill_row(index, section);
    }

    /// Fills in a link's new row, which so far has only its points.
    RowRef fill_row(std::uint32_t index, Section& section) {
        const Link& link = links_[index];
        const RowRef row = section[link.row];
        row.block.link[row.lane] = index;
        row.block.since[row.lane] = clock_.substep_number;
        links_.visit(link, [&](const auto& kind) {
            const Material material = kind.material(link);
            const LinkShape shape = kind.shape(link);
            row[&RowBlock::friction] = material.friction;
            row[&RowBlock::span] = shape.span;
            row.set(&RowBlock::restitution, material.restitution);
            row.set(&RowBlock::inverse_size, 1 / shape.size);
            if (!links_.joins_free_discs(link)) section.set_offset(row, shape.offset);
            if (movers_[link.b].path.position - movers_[link.a].path.position + shape.offset == Vec2{})
                row.set_normal(kind.parting_direction(link));
        });
        return row;
    }

    /// Brings a mover up to now, and gives the solver its position and its mean velocity over the sub-step.
    void present(const Point& point) {
        Mover& mover = point.mover;
        movers_.advance(mover, clock_.now);
        point.position = mover.path.position;
        point.velocity = point.hold.known_velocity =
            mover.path.velocity - mover.path.acceleration * ((clock_.now - clock_.substep_start) / 2);
    }

    /// Sets the acceleration of a mover that is up to now. Returns the box of its path for as long as that holds.
    Box steer(std::uint32_t index, Mover& mover) {
        assert(mover.clock == clock_.now && "a path changes only from now on");
        const double duration = (mover.held() ? clock_.substep_end : movers_.frame().duration) - clock_.now;
        if (mover.resisted || mover.held()) {
            mover.path.acceleration = mover.held() ? rows_.weights[index] + holds_[index].link_acceleration
                                                   : movers_.traits(mover).acceleration;
            if (mover.resisted) movers_.resist(mover, duration);
        }
        return mover.path.box_until(duration);
    }

    /// For assertions: the counts are right, and a link has a row exactly if one of its ends is held.
    [[nodiscard]] bool is_consistent() const;

private:
    struct alignas(64) Region {
        Scratch<std::uint32_t> active;
        Scratch<std::uint32_t> flagged;  ///< Those that a pass has left for one thread to see to.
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

    /// The lists by mover, for a loop to keep in registers.
    struct Points {
        Mover* movers;
        Hold* holds;
        Vec2* positions;
        Vec2* velocities;
        Vec2* sums;
        const Vec2* weights;
        Vec2* supports;

        Point operator[](std::uint32_t i) const {
            return {i, movers[i], holds[i], positions[i], velocities[i], sums[i], weights[i], supports[i]};
        }
    };

    Points points() {
        return {movers_.all().data(), holds_.data(),        rows_.positions.data(), rows_.velocities.data(),
                rows_.sums.data(),    rows_.weights.data(), rows_.supports.data()};
    }

    template <class Visit>
    void walk(Visit visit) {
        rows_.regions.for_each([&](std::size_t number) __attribute__((flatten)) {
            Region& region = regions_[number];
            region.flagged.clear();
            spend(10 + 10 * region.active.size());
            const Points all = points();
            const Visit own = visit;  // Nor can a store then be suspected of changing what this holds.
            for (const std::uint32_t index : region.active) own(region, all[index]);
        });
    }

    template <class Visit>
    void for_each_flagged(Visit visit) {
        for (const Region& region : regions_.all()) std::ranges::for_each(region.flagged, visit);
    }

    void activate(std::uint32_t index);
    void allocate_points();
    Extremes start_hold(std::uint32_t index, Vec2 weight);

    const FrameClock& clock_;
    Movers& movers_;
    Links& links_;
    Rows& rows_;
    Scratch<Hold> holds_;  ///< By mover, as are the points of `rows_`.
    ScratchList<Region> regions_;
    Scratch<std::uint32_t> adjacent_;  ///< Some may have been held since.
    Scratch<std::uint32_t> pushed_;
    Scratch<std::uint32_t> to_hold_;
    std::size_t held_count_ = 0;
    Extremes extremes_;
    bool has_points_ = false;
};

}  // namespace tautline::physics
