#include "server/physics/flight/free_flight.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/physics/flight/free_flight.cpp"
#include <hwy/foreach_target.h>

#include "server/physics/simd/wide_paths.hpp"

HWY_BEFORE_NAMESPACE();
namespace tautline::physics::HWY_NAMESPACE {
namespace {

HWY_INLINE Wide rounded_to_float(Wide value) { return PromoteTo(Tag{}, DemoteTo(NarrowTag{}, value)); }

}  // namespace

/// As Lattice does for one disc.
HWY_FLATTEN void fly_freely(const State& state, const Layout& layout, const Lattice& shared_lattice, std::size_t first,
                            std::size_t last, FirstStreaks& all_streaks, std::span<Motion> ends, Census& census) {
    // In locals, which the stores below cannot be suspected of changing.
    const Lattice lattice = shared_lattice;
    const std::uint32_t* const discs = layout.awake_discs.data();
    const Traits* const traits = layout.traits.data();
    const Motion* const motions = state.motions.data();
    Streaks& streaks = all_streaks.streaks;
    const auto turned = [&](Wide2 vector) HWY_ATTR { return lattice.is_swapped ? Wide2{vector.y, vector.x} : vector; };
    const auto index_at = [&](Wide at, double scale, std::uint32_t count) HWY_ATTR {
        return Floor(Min(Max(rounded_to_float(at) * all(scale), zero()), all(count - 1)));
    };
    const Wide duration = all(lattice.duration);
    Wide largest = zero();
    bool resisted = false;
    census.strays.clear();
    for (std::size_t i = first; i < last; i += lanes) {
        const WideBodies bodies(WideBodies::listed(discs, i, last), motions, traits);
        Ends positions{};
        Ends velocities{};
        HWY_UNROLL(4)
        for (std::size_t lane = 0; lane < lanes; ++lane) {
            positions[lane] = &ends[bodies.indices[lane]].position;
            velocities[lane] = &ends[bodies.indices[lane]].velocity;
            resisted |= traits[bodies.indices[lane]].resisted;
        }
        scatter(bodies.path.position_at(lattice.duration), positions);
        scatter(bodies.path.velocity_at(lattice.duration), velocities);

        const auto& [position, velocity, acceleration] = bodies.path;
        const Wide2 start = turned(position - Wide2{all(lattice.origin.x), all(lattice.origin.y)});
        const Wide2 travel = turned(velocity * duration);
        const Wide force = size_sum(acceleration - Wide2{all(lattice.gravity.x), all(lattice.gravity.y)});
        const Wide reach = bodies.radius * all(Streak::spare) + force * all(lattice.duration * lattice.duration / 2) +
                           (size_sum(start) + size_sum(travel)) * all(Streak::rounding);
        store(start.x, streaks.x[i]);
        store(start.y, streaks.y[i]);
        store(travel.x, streaks.travel_x[i]);
        store(travel.y, streaks.travel_y[i]);
        store(reach, streaks.radii[i]);
        const Wide cell = index_at(start.y, lattice.columns_per_metre / 2, lattice.lines) * all(lattice.columns) +
                          index_at(start.x, lattice.columns_per_metre, lattice.columns);
        const hn::Rebind<std::int32_t, Tag> numbers;
        StoreU(DemoteTo(numbers, cell), numbers, &all_streaks.cells[i]);

        largest = Max(largest, bodies.radius);
        const unsigned strays = bits_of(Max(Abs(travel.x), Abs(travel.y)) + reach > all(lattice.range));
        for (std::size_t lane = 0; strays != 0 && lane < std::min(lanes, last - i); ++lane) {
            if (((strays >> lane) & 1U) != 0) census.strays.push_back(static_cast<std::uint32_t>(i + lane));
        }
    }
    census.largest_radius = greatest(largest);
    census.resisted = resisted;
}

}  // namespace tautline::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tautline::physics {

HWY_EXPORT(fly_freely);

void fly_freely(const State& state, const Layout& layout, const Lattice& lattice, std::size_t first, std::size_t last,
                FirstStreaks& streaks, std::span<Motion> ends, Census& census) {
    HWY_DYNAMIC_DISPATCH(fly_freely)(state, layout, lattice, first, last, streaks, ends, census);
}

}  // namespace tautline::physics
#endif
