#include "server/physics/step/reach_kernel.hpp"

#include "server/physics/island/frame.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/physics/step/reach_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tautline::physics::HWY_NAMESPACE {

/// The compiler widens this loop for each instruction set, so `reach_of` is written only once.
HWY_FLATTEN void find_reaches(const State& state, const Layout& layout, double duration, std::size_t first,
                              std::size_t last, Reaches& reaches) {
    const Motion* motions = state.motions.data();
    const std::uint8_t* remembered = state.remembered.data();
    const Traits* traits = layout.traits.data();
    while (first < last) {
        // Awake discs mostly come in long runs.
        const std::size_t skipped = layout.awake_discs[first] - first;
        std::size_t end = first + 1;
        if (layout.awake_discs[last - 1] - (last - 1) == skipped) end = last;
        while (end < last && layout.awake_discs[end] - end == skipped) ++end;
#pragma GCC ivdep
        for (std::size_t i = first; i < end; ++i) {
            const Motion& motion = motions[i + skipped];
            const Traits& own = traits[i + skipped];
            const Parabola path{{motion.position.x, motion.position.y},
                                {motion.velocity.x, motion.velocity.y},
                                {own.acceleration.x, own.acceleration.y}};
            reaches.set(i,
                        reach_of(path.box_until(duration), path, own.radius, duration, remembered[i + skipped] == 0));
        }
        first = end;
    }
}

}  // namespace tautline::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tautline::physics {

HWY_EXPORT(find_reaches);

void find_reaches(const State& state, const Layout& layout, double duration, std::size_t first, std::size_t last,
                  Reaches& reaches) {
    HWY_DYNAMIC_DISPATCH(find_reaches)(state, layout, duration, first, last, reaches);
}

}  // namespace tautline::physics
#endif
