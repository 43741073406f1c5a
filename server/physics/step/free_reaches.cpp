#include "server/physics/step/free_reaches.hpp"

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/physics/step/free_reaches.cpp"
#include <hwy/foreach_target.h>

#include "server/physics/simd/wide_paths.hpp"

HWY_BEFORE_NAMESPACE();
namespace tautline::physics::HWY_NAMESPACE {

HWY_FLATTEN void find_free_reaches(const State& state, const Layout& layout, double duration, std::size_t first,
                                   std::size_t last, Reaches& reaches) {
    // In locals, which the stores below cannot be suspected of changing.
    const std::uint32_t* const discs = layout.awake_discs.data();
    const Traits* const traits = layout.traits.data();
    const Motion* const motions = state.motions.data();
    const std::uint8_t* const remembered = state.remembered.data();
    const std::array columns{reaches.min_x.data(), reaches.min_y.data(), reaches.max_x.data(), reaches.max_y.data(),
                             reaches.radii.data()};
    const auto outwards = [](Wide value, double way)
                              HWY_ATTR { return value + Abs(value) * all(way * CoarseBox::ulp); };
    for (std::size_t i = first; i < last; i += lanes) {
        const WideBodies bodies(WideBodies::listed(discs, i, last), motions, traits);
        unsigned held = 0;
        HWY_UNROLL(4)
        for (std::size_t lane = 0; lane < lanes; ++lane)
            held |= (remembered[bodies.indices[lane]] != 0 ? 1U : 0U) << lane;
        const Wide skin = IfThenElse(mask_of(held), all(room::held_skin), all(room::flying_skin));
        const WideBox room = bodies.path.room_until(duration, bodies.radius, skin);
        store(outwards(room.min.x, -1), columns[0][i]);
        store(outwards(room.min.y, -1), columns[1][i]);
        store(outwards(room.max.x, 1), columns[2][i]);
        store(outwards(room.max.y, 1), columns[3][i]);
        store(bodies.radius * all(Reach::spare), columns[4][i]);
    }
}

}  // namespace tautline::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tautline::physics {

HWY_EXPORT(find_free_reaches);

void find_free_reaches(const State& state, const Layout& layout, double duration, std::size_t first, std::size_t last,
                       Reaches& reaches) {
    HWY_DYNAMIC_DISPATCH(find_free_reaches)(state, layout, duration, first, last, reaches);
}

}  // namespace tautline::physics
#endif
