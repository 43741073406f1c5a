#include "server/physics/island/position_kernels.hpp"

#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/physics/island/position_kernels.cpp"
#include <hwy/foreach_target.h>

#include "server/physics/simd/wide_rows.hpp"

HWY_BEFORE_NAMESPACE();
namespace tautline::physics::HWY_NAMESPACE {

PositionError measure_error(Section& section, const Vec2* positions, double rate) {
    const Wide margin = all(section.law().slop / 2);
    RowBlock::Numbers squares{};  // Summed by place in the block, which is the same at any width.
    Wide worst = zero();
    for (RowBlock& block : section.blocks()) {
        block.fetch_next(section.blocks());
        block.near = 0;
        for (std::size_t lane = 0; lane < block.count; lane += lanes) {
            const WideRow row{block, lane};
            const WideGap gap = row.gap(section, row.across(positions));
            const Wide inverse_size = row[&RowBlock::inverse_size];
            const Wide missing = Max(Neg(gap.distance) - margin / inverse_size, zero());
            store(load(squares[lane]) + missing * missing, squares[lane]);
            worst = Max(worst, missing * inverse_size);
            // A link that is closed within its slop may not sink further, or the next frame would have to mend it.
            row.set(&RowBlock::target, (missing - Max(gap.distance, zero())) * all(rate));
            row.set(&RowBlock::impulse, zero());
            row.set(&RowBlock::side_impulse, zero());
            row.set(&RowBlock::friction, zero());
            row.set_normal(gap.normal);
            block.near |= row.bits(gap.distance * inverse_size < all(1));
        }
    }
    return {std::accumulate(squares.begin(), squares.end(), 0.0), greatest(worst), any(worst > margin)};
}

double push_rows_apart(Section& section, const double* inverse_masses, Vec2* positions) {
    const Wide margin = all(section.law().slop / 2);
    Wide worst = zero();
    for (RowBlock& block : section.blocks()) {
        block.fetch_next(section.blocks(), &RowBlock::normal_x, &RowBlock::normal_y, &RowBlock::span);
        for (std::size_t lane = 0; lane < block.count; lane += lanes) {
            const WideRow row{block, lane};
            const Wide2 a = row.at_a(positions);
            const Wide2 b = row.at_b(positions);
            const WideGap gap = row.gap(section, b - a);
            const Wide share = Max(Neg(gap.distance) * row[&RowBlock::inverse_size] - margin, zero());
            const InverseMasses ends = row.inverse_masses(inverse_masses);
            const Wide2 push = gap.normal * (share / (row[&RowBlock::inverse_size] * ends.sum()));
            row.put(a - push * ends.a, b + push * ends.b, positions);
            worst = Max(worst, share);
        }
    }
    return greatest(worst);
}

}  // namespace tautline::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tautline::physics {

HWY_EXPORT(measure_error);
HWY_EXPORT(push_rows_apart);

PositionError measure_error(Section& section, const Vec2* positions, double rate) {
    return HWY_DYNAMIC_DISPATCH(measure_error)(section, positions, rate);
}

double push_rows_apart(Section& section, const double* inverse_masses, Vec2* positions) {
    return HWY_DYNAMIC_DISPATCH(push_rows_apart)(section, inverse_masses, positions);
}

}  // namespace tautline::physics
#endif
