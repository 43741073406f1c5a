#include "server/physics/solver/contact_sweep.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/physics/solver/contact_sweep.cpp"
#include <hwy/foreach_target.h>

#include "server/physics/simd/wide_rows.hpp"

HWY_BEFORE_NAMESPACE();
namespace tautline::physics::HWY_NAMESPACE {

namespace {

struct Velocities {
    Wide2 a;
    Wide2 b;
};

/// Bodies do not spin, so a row's push and its friction do not disturb each other.
HWY_INLINE Velocities meet_demands(const WideRow& row, const double* inverse_masses, const Vec2* velocities,
                                   Wide relaxation, Wide& worst) {
    const Wide2 a = row.at_a(velocities);
    const Wide2 b = row.at_b(velocities);
    const Wide2 normal = row.normal();
    const InverseMasses ends = row.inverse_masses(inverse_masses);
    const Wide inverse_mass = ends.sum();
    const Wide mass = relaxation / inverse_mass;
    const Wide impulse = Max(row[&RowBlock::impulse] + (row[&RowBlock::target] - dot(normal, b - a)) * mass, zero());
    const Wide grip = row[&RowBlock::friction] * impulse;
    const Wide side = Max(Min(row[&RowBlock::side_impulse] - cross(normal, b - a) * mass, grip), Neg(grip));
    const Wide more = impulse - row[&RowBlock::impulse];
    const Wide more_side = side - row[&RowBlock::side_impulse];
    row.set(&RowBlock::impulse, impulse);
    row.set(&RowBlock::side_impulse, side);
    worst = Max(worst, (Abs(more) + Abs(more_side)) * (inverse_mass * row[&RowBlock::inverse_size]));
    const Wide2 push = in_frame(normal, more, more_side);
    return {a - push * ends.a, b + push * ends.b};
}

}  // namespace

double sweep_contacts(std::span<RowBlock> blocks, const double* inverse_masses, Vec2* velocities, double relaxation) {
    Wide worst = zero();
    for (RowBlock& block : blocks) {
        block.fetch_next(blocks, &RowBlock::normal_x, &RowBlock::normal_y, &RowBlock::target, &RowBlock::impulse,
                         &RowBlock::side_impulse, &RowBlock::friction);
        if (block.near == 0) continue;
        // All of a block is read before any is written, so that its parts overlap in time.
        std::array<Velocities, RowBlock::width / lanes> parts;  // NOLINT(cppcoreguidelines-pro-type-member-init)
        HWY_UNROLL(8)
        for (std::size_t i = 0; i < parts.size(); ++i)
            parts[i] = meet_demands({block, i * lanes}, inverse_masses, velocities, all(relaxation), worst);
        HWY_UNROLL(8)
        for (std::size_t i = 0; i < parts.size(); ++i)
            WideRow{block, i * lanes}.put(parts[i].a, parts[i].b, velocities);
    }
    return greatest(worst);
}

}  // namespace tautline::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tautline::physics {

HWY_EXPORT(sweep_contacts);

double sweep_contacts(std::span<RowBlock> blocks, const double* inverse_masses, Vec2* velocities, double relaxation) {
    return HWY_DYNAMIC_DISPATCH(sweep_contacts)(blocks, inverse_masses, velocities, relaxation);
}

}  // namespace tautline::physics
#endif
