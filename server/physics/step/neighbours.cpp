#include "server/physics/step/neighbours.hpp"

namespace tautline::physics {

void Neighbours::find(const State& state, const Layout& layout, double duration) {
    reaches.resize(state.bodies.size());
    entries_.clear();
    pairs.clear();
    bodies.clear();
    disturbed.clear();
    too_fast = false;
    for (const std::uint32_t body : layout.awake_bodies) {
        const Traits& traits = layout.traits[body];
        if (traits.radius == 0) {
            bodies.push_back(body);
            continue;
        }
        const Motion& motion = state.motions[body];
        const Parabola path{motion.position, motion.velocity, traits.acceleration};
        reaches[body] = reach_of(path.box_until(duration), path.velocity, path.acceleration, traits.radius, duration);
        entries_.push_back({reaches[body], body});
    }
    grid.build(entries_);
    for (const BoxGrid::Entry& entry : grid.entries()) bodies.push_back(entry.item);

    grid.for_each_pair_with(layout.dormant, [&](const BoxGrid::Entry& ours, const BoxGrid::Entry& theirs) {
        if ((theirs.item & wall_bit) != 0) {
            // A slanting wall's box is mostly empty.
            const Vec2 center = (ours.box.min + ours.box.max) / 2;
            const Vec2 nearest = layout.walls[theirs.item & ~wall_bit].nearest_point(center);
            if (length_squared(nearest - center) > length_squared(ours.box.max - center)) return;
        } else if (state.naps[theirs.item] != 0) {
            disturbed.push_back(state.naps[theirs.item]);
            return;
        }
        pairs.push_back({ours.item, theirs.item});
    });
    if (!disturbed.empty()) return;

    grid.for_each_pair([&](const BoxGrid::Entry& a, const BoxGrid::Entry& b) { pairs.push_back({a.item, b.item}); },
                       [&](const BoxGrid::Entry& crowded) {
                           too_fast = too_fast || longer_side(crowded.box) > 4 * layout.traits[crowded.item].radius;
                       });
}

}  // namespace tautline::physics
