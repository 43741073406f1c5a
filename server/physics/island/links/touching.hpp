#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include "server/physics/island/links/kind_base.hpp"

namespace tautline::physics {

/// What the kinds whose ends touch have in common. The disc b owns the link, and `Link::source` is the thing that b
/// touches; see Loads.
class Touching : public KindBase {
public:
    static constexpr RowLaw law_with(Boundary boundary) {
        return {.boundary = boundary, .touches = true, .slop = 3e-3, .inertia = 4};
    }

    /// Of two sides, which are anything with a restitution and a friction.
    static constexpr Material lesser_material(const auto& a, const auto& b) {
        return {std::min(a.restitution, b.restitution), std::min(a.friction, b.friction)};
    }

    /// Starts a new row from the force that it carried at the end of the last frame.
    void recall(const Link& link, const RowRef& row) const {
        static constexpr Load no_load;
        const Mover& owner = mover(link.b);
        const Loads& loads = frame().state.loads[owner.body];
        // Without a branch to mispredict.
        unsigned matches = 1U << owner.load_count;
        for (std::size_t i = 0; i < loads.size(); ++i)
            matches |= static_cast<unsigned>(loads[i].thing == link.source) << i;
        const auto found = static_cast<std::size_t>(std::countr_zero(matches));
        const std::array<const Load*, 2> choices{&no_load, loads.data() + found};
        const Load& load = *choices[found < owner.load_count ? 1 : 0];
        row[&RowBlock::force] = load.force;
        row.set(&RowBlock::side_force, load.side_force);
    }

protected:
    /// Of a span, for `may_close`: far more than `Links::touch`, which would cost more to work out.
    static constexpr double margin = 1.001;

    template <class Id>
    void report_on(const Link& link, const Id& other, const Bounce& bounce, Scratch<Event>& events) const {
        if (!frame().wants_more(events)) return;
        const Mover& disc = mover(link.b);
        const Vec2 point = disc.path.position - bounce.normal * disc.radius;
        events.add(
            {bounce.time, Impact{frame().state.bodies.ids[disc.body], other, bounce.impulse, point, bounce.normal}});
    }
};

}  // namespace tautline::physics
