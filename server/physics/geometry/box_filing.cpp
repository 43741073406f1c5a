#include "server/physics/geometry/box_filing.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/physics/geometry/box_filing.cpp"
#include <hwy/foreach_target.h>

#include "server/physics/simd/wide_paths.hpp"

HWY_BEFORE_NAMESPACE();
namespace tautline::physics::HWY_NAMESPACE {
namespace {

/// As `Reach::box`.
HWY_INLINE WideBox box_of(const Reaches& reaches, std::size_t i) {
    const WideBox room{{load(reaches.min_x[i]), load(reaches.min_y[i])},
                       {load(reaches.max_x[i]), load(reaches.max_y[i])}};
    return room.widened(load(reaches.radii[i]));
}

}  // namespace

Survey survey(const Reaches& reaches, std::size_t first, std::size_t last, Sizes sizes) {
    const Wide far = all(never);
    WideBox extent{{far, far}, {Neg(far), Neg(far)}};
    Wide largest = zero();
    Wide count = zero();
    Wide smaller = all(-1);
    Wide larger = far;
    for (std::size_t i = first; i < last; i += lanes) {
        const WideBox box = box_of(reaches, i);
        const Wide side = box.longer_side();
        const Mask too_small = side < all(sizes.low);
        const Mask too_large = side >= all(sizes.high);
        const Mask outside = Or(too_small, too_large);
        const Wide away = IfThenElseZero(outside, far);
        extent = {{Min(extent.min.x, box.min.x + away), Min(extent.min.y, box.min.y + away)},
                  {Max(extent.max.x, box.max.x - away), Max(extent.max.y, box.max.y - away)}};
        largest = Max(largest, side - away);
        count = count + IfThenZeroElse(outside, all(1));
        if (!any(outside)) continue;
        smaller = Max(smaller, IfThenElse(too_small, side, smaller));
        larger = Min(larger, IfThenElse(too_large, side, larger));
    }
    return {{{least(extent.min.x), least(extent.min.y)}, {greatest(extent.max.x), greatest(extent.max.y)}},
            greatest(largest),
            GetLane(SumOfLanes(Tag{}, count)),  // Whole numbers, so exact at any width.
            greatest(smaller),
            least(larger)};
}

void find_cells(const Reaches& reaches, std::size_t first, std::size_t last, const Level& level, std::int32_t* cells) {
    const hn::Rebind<std::int32_t, Tag> numbers;
    const Wide2 origin{all(level.extent.min.x), all(level.extent.min.y)};
    const Wide2 strides{all(level.by_columns ? level.line : 1), all(level.by_columns ? 1 : level.line)};
    const Wide scale = all(level.cells_per_metre);
    const Wide count = all(level.cell_count);
    const Wide per_count = all(1.0 / level.cell_count);
    const Wide first_cell = all(level.first_cell);
    const Sizes sizes = level.sizes;
    for (std::size_t i = first; i < last; i += lanes) {
        const WideBox box = box_of(reaches, i);
        const Mask belongs = And(box.longer_side() >= all(sizes.low), box.longer_side() < all(sizes.high));
        const Wide2 at = (box.min - origin) * scale;
        const Wide unwrapped = dot({Floor(at.x), Floor(at.y)}, strides);
        const Wide cell = first_cell + unwrapped - Floor(unwrapped * per_count) * count;
        StoreU(DemoteTo(numbers, IfThenElse(belongs, cell, PromoteTo(Tag{}, LoadU(numbers, cells + i)))), numbers,
               cells + i);
    }
}

}  // namespace tautline::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tautline::physics {

HWY_EXPORT(survey);
HWY_EXPORT(find_cells);

Survey survey(const Reaches& reaches, std::size_t first, std::size_t last, Sizes sizes) {
    return HWY_DYNAMIC_DISPATCH(survey)(reaches, first, last, sizes);
}

void find_cells(const Reaches& reaches, std::size_t first, std::size_t last, const Level& level, std::int32_t* cells) {
    HWY_DYNAMIC_DISPATCH(find_cells)(reaches, first, last, level, cells);
}

}  // namespace tautline::physics
#endif
