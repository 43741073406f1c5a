#pragma once

#include <algorithm>
#include <cmath>

#include "server/physics/island/links/touching.hpp"

namespace tautline::physics {

/// Links between two discs, whose gap is the distance between their centres less their radii. If one disc is fixed, a
/// is the ground.
class Contacts : public Touching {
public:
    static constexpr RowLaw law = law_with(Boundary::outside_circle);

    static std::uint8_t section_for(const Link& link, const Rows& rows) {
        const std::uint32_t region = rows.regions.of(link.b);
        return link.a == 0 || rows.regions.of(link.a) == region ? Rows::contacts_section(region)
                                                                : Rows::borders_section;
    }

    static constexpr LinkShape shape_of(double radius, double other_radius, Vec2 offset = {}) {
        return {offset, radius + other_radius, std::min(radius, other_radius)};
    }

    [[nodiscard]] LinkShape shape(const Link& link) const {
        const double radius = mover(link.b).radius;
        if (link.a != 0) [[likely]]
            return shape_of(radius, mover(link.a).radius);
        return shape_of(radius, frame().layout.traits[link.source].radius,
                        -frame().state.motions[link.source].position);
    }

    [[nodiscard]] Material material(const Link& link) const {
        if (link.a != 0) [[likely]]
            return lesser_material(mover(link.b).material, mover(link.a).material);
        return lesser_material(mover(link.b).material, frame().layout.traits[link.source]);
    }

    [[nodiscard]] Gap gap(const Link& link, Vec2 line) const {
        return gap_to_circle(link, line, shape(link).span, side_of(law.boundary));
    }

    [[nodiscard]] double time_to_close(const Link& link, const Parabola& line, double touch, double horizon) const {
        return time_to_circle(line, shape(link).span, side_of(law.boundary), touch, horizon);
    }

    /// Rules out most links, by a straight line that lies below the squared distance.
    [[nodiscard]] bool may_close(const Link& link) const {
        const LinkShape own = shape(link);
        const Parabola line = line_between(mover(link.a).path, mover(link.b).path, own.offset);
        const double duration = frame().duration;
        // Twice the part of each that is below zero, without a branch.
        const double speed = dot(line.position, line.velocity);
        const double gain = dot(line.position, line.acceleration);
        const double closing = (speed - std::abs(speed)) + (gain - std::abs(gain)) * (duration / 2);
        return length_squared(line.position) + closing * duration <= margin * own.span * own.span;
    }

    void report(const Link& link, const Bounce& bounce, Scratch<Event>& events) const {
        report_on(link, frame().state.bodies.ids[link.source], bounce, events);
    }
};

}  // namespace tautline::physics
