#include "server/physics/island/substep_kernels.hpp"

#include <bit>

#include "server/physics/island/rest_speed.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/physics/island/substep_kernels.cpp"
#include <hwy/foreach_target.h>

#include "server/physics/simd/wide_rows.hpp"

HWY_BEFORE_NAMESPACE();
namespace tautline::physics::HWY_NAMESPACE {
namespace {

// Shares of a link's size.
constexpr double near_margin = 0.01;  // The solver might close a gap this small.
constexpr double heap_hop = 0.01;
constexpr double lively_hop = 0.05;

constexpr double recovery = 0.03;  // Of an overlap, each sub-step.
constexpr double lively = 0.7;     // Restitution.

/// How a link's ends are weighed down, in m/s^2.
struct Pressure {
    Wide pull;
    Wide pull_along;  ///< The part that presses the link shut. In a heap that could be all of it, on any link.
    Mask lodged;      ///< Each end carries two loads or more. Known only in a heap.
};

HWY_INLINE Pressure pressure_on(const WideRow& row, const Rows& rows, Wide2 normal, bool heap) {
    const Vec2* points = heap ? rows.supports.data() : rows.weights.data();
    const Wide2 a = row.at_a(points);
    const Wide2 b = row.at_b(points);
    if (heap) return {Max(a.y, b.y), Max(a.y, b.y), Min(a.x, b.x) >= all(2)};
    return {Max(size_sum(a), size_sum(b)), Max(dot(a - b, normal), zero()), mask_of(0)};
}

/// In a heap, finer sub-steps would only find more bounces to take, so the rest speed is at least that of a small
/// hop. Between two lodged bodies an inelastic impact would end dead anyway, and is left to the solver at any speed
/// that it can follow.
HWY_INLINE Wide rest_speed_in_heap(const WideRow& row, Wide size, Wide pressing, Wide pull, Wide share, Mask lodged,
                                   double substep) {
    const Wide hop =
        Max(all(2 * heap_hop) * pressing * share * share, IfThenElseZero(lodged, all(2 * lively_hop) * pull));
    const Mask buried = And(lodged, row[&RowBlock::restitution] < all(lively));
    return Max(Sqrt(hop * size), IfThenElseZero(buried, size * all(0.5 / substep)));
}

/// m that b may still move against the row's normal, on the true circle rather than its tangent.
HWY_INLINE Wide room_of(const WideRow& row, Boundary boundary, Wide2 line, Wide2 normal) {
    const Wide along = dot(normal, line);
    const Wide aside = cross(normal, line);
    switch (boundary) {
        case Boundary::outside_circle: {
            const Wide nearest = Max(row[&RowBlock::span] + row[&RowBlock::floor], zero());
            const Wide depth_squared = nearest * nearest - aside * aside;
            return IfThenElse(depth_squared > zero(), along - Sqrt(Max(depth_squared, zero())), all(out_of_reach));
        }
        case Boundary::inside_circle: {
            const Wide longest = row[&RowBlock::span] - row[&RowBlock::floor];
            return Sqrt(Max(longest * longest - aside * aside, longest * longest * all(0.25))) + along;
        }
        case Boundary::measured:
            break;
    }
    return row[&RowBlock::span];
}

}  // namespace

RowReport sort_rows(Section& section, Rows& rows, const SubstepSettings& settings) {
    const RowLaw law = section.law();
    const bool in_heap = settings.heap && law.touches;
    const Wide substep = all(settings.usual_length);
    Wide fall = zero();
    Wide depth = zero();
    for (RowBlock& block : section.blocks()) {
        block.fetch_next(section.blocks());
        unsigned bound_bits = 0;
        unsigned due_bits = 0;
        for (std::size_t lane = 0; lane < block.count; lane += lanes) {
            const WideRow row{block, lane};
            const WideGap gap = row.gap(section, row.across(rows.positions.data()));
            const Wide2 a = row.at_a(rows.velocities.data());
            const Wide2 b = row.at_b(rows.velocities.data());
            const Pressure pressure = pressure_on(row, rows, gap.normal, settings.heap);
            const Wide pull = pressure.pull;
            const Wide inverse_size = row[&RowBlock::inverse_size];
            const Wide size = all(1) / inverse_size;
            const Wide speed = dot(gap.normal, b - a);
            const Wide sideways = cross(gap.normal, b - a);
            const Wide whirl = law.boundary == Boundary::inside_circle ? sideways * sideways * inverse_size : zero();
            const Mask loaded = row[&RowBlock::force] > zero();
            const Wide inverse_mass = row.inverse_masses(rows.inverse_masses.data()).sum();
            const Wide pressing = Max(pressure.pull_along, row[&RowBlock::force] * inverse_mass + whirl);

            const Wide share = Max(all(rest::least_share), all(2) - all(2) * row[&RowBlock::restitution]);
            Wide rest = pressing * substep * share;
            if (in_heap) {
                rest = Max(
                    rest, rest_speed_in_heap(row, size, pressing, pull, share, pressure.lodged, settings.usual_length));
            }
            const Wide speeds = size_sum(a) + size_sum(b);
            rest = rest + all(rest::least_noise) + all(rest::relative_noise) * speeds;
            const Wide room = Max(gap.distance - all(rest::touch) * size - all(settings.rounding), zero());
            const Mask slow = speed * speed + all(2) * pressing * room <= rest * rest;
            const Mask bound = And(room <= rest * substep, Or(slow, And(loaded, speed <= rest)));
            // The accelerations are not known yet. Should they close a link that this passes over, the solver has it.
            const Wide reach = (all(2) * Max(pressing, pull) * substep - Min(speed, zero())) * substep;
            const Mask may_close = law.boundary == Boundary::measured ? room >= zero() : room <= reach;
            bound_bits |= row.bits(bound);
            due_bits |= row.bits(Or(And(bound, Neg(speed) > rest), AndNot(bound, may_close)));

            const Wide force = IfThenElseZero(bound, row[&RowBlock::force]);
            const Wide side_force = IfThenElseZero(bound, row[&RowBlock::side_force]);
            row.set_normal(gap.normal);
            Wide floor = Min(gap.distance, zero());
            if (in_heap) {
                // Sweeps that stop short let a deep heap sink. A loaded contact wins a little of that back, no faster
                // than its own load will stop it again, nor than its ends are moving, so that a jammed heap can rest.
                const Wide sunk = Max(Neg(floor) - all(law.slop) * size, zero());
                const Wide fastest = Min(force * inverse_mass * substep * all(0.25), speeds * all(0.5));
                floor = floor + Min(sunk * all(recovery), fastest * substep);
            }
            row.set(&RowBlock::floor, floor);
            row.set(&RowBlock::rest_speed, rest);
            row.set(&RowBlock::pressing, pull + whirl);
            row.set(&RowBlock::force, force);
            row.set(&RowBlock::side_force, side_force);
            row.add_to_sums(in_frame(gap.normal, force, side_force), rows.sums.data());
            depth = Max(depth, Neg(gap.distance) * inverse_size);
            fall = Max(fall, IfThenElseZero(loaded, pull * inverse_size));
        }
        block.bound = bound_bits;
        for (due_bits &= (1U << block.count) - 1; due_bits != 0; due_bits &= due_bits - 1) {
            section.due.push_back(block.link[static_cast<std::size_t>(std::countr_zero(due_bits))]);
        }
    }
    return {.fall = law.touches ? greatest(fall) : 0, .depth = greatest(depth)};
}

RowReport aim_rows(Section& section, Rows& rows, const SubstepSettings& settings, bool first_round) {
    const Boundary boundary = section.law().boundary;
    const Wide rate = all(1 / settings.length);
    const Wide half = all(settings.length / 2);
    Wide off = zero();
    for (RowBlock& block : section.blocks()) {
        block.fetch_next(section.blocks());
        unsigned near_bits = first_round ? 0 : block.near;
        for (std::size_t lane = 0; lane < block.count; lane += lanes) {
            const WideRow row{block, lane};
            if (first_round) {
                row.set(&RowBlock::impulse, row[&RowBlock::force] * half);
                row.set(&RowBlock::side_impulse, row[&RowBlock::side_force] * half);
            }
            const Wide2 across = row.across(rows.positions.data());
            const Mask pushing = row[&RowBlock::impulse] > zero();
            const Mask keeps_normal = Or(row.bound(), pushing);
            Wide2 normal = row.normal();
            if (any(Not(keeps_normal))) normal = choose(keeps_normal, normal, row.gap(section, across).normal);
            const Wide room = room_of(row, boundary, row.with_offset(section, across), normal);
            const Wide share = room * row[&RowBlock::inverse_size];
            row.set_normal(normal);
            row.set(&RowBlock::target, dot(normal, row.across(rows.velocities.data())) - room * rate);
            off = Max(off, IfThenElse(pushing, Abs(share), Neg(share)));
            near_bits |= row.bits(Or(pushing, share < all(near_margin)));
        }
        block.near = near_bits;
    }
    return {.off = greatest(off)};
}

RowReport turn_rows(Section& section, Rows& rows) {
    Wide new_error = zero();
    Wide deepest = zero();
    Wide turn = zero();
    Mask newly_loaded = mask_of(0);
    Mask anchored = mask_of(0);
    for (RowBlock& block : section.blocks()) {
        block.fetch_next(section.blocks(), &RowBlock::normal_x, &RowBlock::normal_y, &RowBlock::target,
                         &RowBlock::impulse, &RowBlock::side_impulse, &RowBlock::span, &RowBlock::floor);
        for (std::size_t lane = 0; lane < block.count; lane += lanes) {
            const WideRow row{block, lane};
            const WideGap gap = row.gap(section, row.across(rows.positions.data()));
            const Wide share = gap.distance * row[&RowBlock::inverse_size];
            new_error = Max(new_error, row[&RowBlock::floor] * row[&RowBlock::inverse_size] - share);
            deepest = Max(deepest, Neg(share));

            const Wide impulse = row[&RowBlock::impulse];
            const Mask pushing = And(impulse > zero(), gap.distance < all(out_of_reach));
            turn = Max(turn, IfThenElseZero(pushing, Abs(cross(row.normal(), gap.normal))));
            newly_loaded = Or(newly_loaded, AndNot(row.bound(), pushing));
            const auto ends = [&]() HWY_ATTR { return row.inverse_masses(rows.inverse_masses.data()); };
            // Only rows with offsets can end on the ground.
            if (section.offsets_of(block) != nullptr)
                anchored = Or(anchored, And(pushing, Min(ends().a, ends().b) == zero()));

            Mask holds = Or(pushing, share <= all(rest::closed));
            const Mask unbound = AndNot(row.bound(), holds);
            if (any(unbound)) {
                // A link that the solver only grazed keeps its speed, and meets it as an impact in the next sub-step.
                const Wide speed = Neg(dot(gap.normal, row.across(rows.velocities.data())));
                const Mask grazed = And(speed > row[&RowBlock::rest_speed], all(4) * impulse * ends().sum() < speed);
                holds = AndNot(And(unbound, grazed), holds);
            }
            block.near |= row.bits(holds);
            row.set_normal(gap.normal);
            row.set(&RowBlock::target, IfThenZeroElse(holds, all(-out_of_reach)));
            row.set(&RowBlock::impulse, IfThenElseZero(holds, impulse));
            row.set(&RowBlock::side_impulse, IfThenElseZero(holds, row[&RowBlock::side_impulse]));
            row.add_to_sums(in_frame(gap.normal, row[&RowBlock::impulse], row[&RowBlock::side_impulse]),
                            rows.sums.data());
        }
    }
    return {.new_error = greatest(new_error),
            .turn = greatest(turn),
            .past_slop = greatest(deepest) > section.law().slop,
            .newly_loaded = any(newly_loaded),
            .anchored = any(anchored)};
}

RowReport read_forces(Section& section, Rows& rows, const SubstepSettings& settings, Reading reading) {
    const Wide to_force = all(2 / settings.length);
    const double trust = trust_in(settings, reading);
    Wide shake = zero();
    section.loaded_contacts = 0;
    for (RowBlock& block : section.blocks()) {
        block.fetch_next(section.blocks(), &RowBlock::impulse, &RowBlock::side_impulse, &RowBlock::force,
                         &RowBlock::side_force);
        unsigned loaded_bits = 0;
        for (std::size_t lane = 0; lane < block.count; lane += lanes) {
            const WideRow row{block, lane};
            const auto inverse_mass = [&]() HWY_ATTR { return row.inverse_masses(rows.inverse_masses.data()).sum(); };
            Wide force = row[&RowBlock::impulse] * to_force;
            Wide side_force = row[&RowBlock::side_impulse] * to_force;
            if (trust < 1 || reading == Reading::shocked) {
                const Wide before = row[&RowBlock::force];
                Wide most = before + (force - before) * all(trust);
                if (reading == Reading::shocked) {
                    most = Min(most, all(sudden::growth) * before +
                                         all(sudden::weights) * row[&RowBlock::pressing] / inverse_mass() +
                                         all(sudden::foothold) * force);
                }
                side_force = side_force * Min(most / Max(force, all(1e-200)), all(1));
                force = Min(force, most);
            }
            row.set(&RowBlock::force, force);
            row.set(&RowBlock::side_force, IfThenElseZero(force > zero(), side_force));
            if (section.law().chained)
                shake = Max(shake, force * row[&RowBlock::inverse_size] * inverse_mass() * row[&RowBlock::hub]);
            loaded_bits |= row.bits(row[&RowBlock::force] > zero());
        }
        block.loaded = loaded_bits;
        if (!section.law().touches) continue;
        section.loaded_contacts += static_cast<std::size_t>(std::popcount(loaded_bits));
        for (std::size_t lane = 0; lane < block.count; ++lane) {
            const double loaded = (loaded_bits >> lane) & 1U;
            rows.supports[block.a[lane]].x += loaded;
            rows.supports[block.b[lane]].x += loaded;
        }
    }
    return {.shake = greatest(shake)};
}

}  // namespace tautline::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tautline::physics {

HWY_EXPORT(sort_rows);
HWY_EXPORT(aim_rows);
HWY_EXPORT(turn_rows);
HWY_EXPORT(read_forces);

RowReport sort_rows(Section& section, Rows& rows, const SubstepSettings& settings) {
    return HWY_DYNAMIC_DISPATCH(sort_rows)(section, rows, settings);
}

RowReport aim_rows(Section& section, Rows& rows, const SubstepSettings& settings, bool first_round) {
    return HWY_DYNAMIC_DISPATCH(aim_rows)(section, rows, settings, first_round);
}

RowReport turn_rows(Section& section, Rows& rows) { return HWY_DYNAMIC_DISPATCH(turn_rows)(section, rows); }

RowReport read_forces(Section& section, Rows& rows, const SubstepSettings& settings, Reading reading) {
    return HWY_DYNAMIC_DISPATCH(read_forces)(section, rows, settings, reading);
}

}  // namespace tautline::physics
#endif
