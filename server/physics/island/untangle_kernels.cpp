#include "server/physics/island/untangle_kernels.hpp"

#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/physics/island/untangle_kernels.cpp"
#include <hwy/foreach_target.h>

#include "server/physics/simd/wide_rows.hpp"

HWY_BEFORE_NAMESPACE();
namespace tautline::physics::HWY_NAMESPACE {

Tangle measure_tangle(Section& section, const Vec2* positions, double rate) {
    const Wide margin = all(slop_of(section.kind()) / 2);
    Batch::Numbers squares{};  // Summed by place in the batch, which is the same at any width.
    Wide worst = zero();
    for (Batch& batch : section.batches()) {
        batch.fetch_next();
        batch.near = 0;
        for (std::size_t lane = 0; lane < batch.count; lane += lanes) {
            const WideRow row{batch, lane};
            const WideGap gap = row.gap(section, row.across(positions));
            const Wide weight = row[&Batch::weight];
            const Wide missing = Max(Neg(gap.distance) - margin / weight, zero());
            store(load(squares[lane]) + missing * missing, squares[lane]);
            worst = Max(worst, missing * weight);
            // A link that is closed within its slop may not sink further, or the next frame would have to mend it.
            row.set(&Batch::target, (missing - Max(gap.distance, zero())) * all(rate));
            row.set(&Batch::impulse, zero());
            row.set(&Batch::side_impulse, zero());
            row.set(&Batch::friction, zero());
            row.set_normal(gap.normal);
            batch.near |= row.bits(gap.distance * weight < all(1));
        }
    }
    return {std::accumulate(squares.begin(), squares.end(), 0.0), greatest(worst), any(worst > margin)};
}

double push_rows_apart(Section& section, const double* inverse_masses, Vec2* positions) {
    const Wide margin = all(slop_of(section.kind()) / 2);
    Wide worst = zero();
    for (Batch& batch : section.batches()) {
        batch.fetch_next();
        for (std::size_t lane = 0; lane < batch.count; lane += lanes) {
            const WideRow row{batch, lane};
            const Wide2 a = row.at_a(positions);
            const Wide2 b = row.at_b(positions);
            const WideGap gap = row.gap(section, b - a);
            const Wide share = Max(Neg(gap.distance) * row[&Batch::weight] - margin, zero());
            const InverseMasses ends = row.inverse_masses(inverse_masses);
            const Wide2 push = gap.normal * (share / (row[&Batch::weight] * ends.sum()));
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

HWY_EXPORT(measure_tangle);
HWY_EXPORT(push_rows_apart);

Tangle measure_tangle(Section& section, const Vec2* positions, double rate) {
    return HWY_DYNAMIC_DISPATCH(measure_tangle)(section, positions, rate);
}

double push_rows_apart(Section& section, const double* inverse_masses, Vec2* positions) {
    return HWY_DYNAMIC_DISPATCH(push_rows_apart)(section, inverse_masses, positions);
}

}  // namespace tautline::physics
#endif
