#include "server/physics/rope/rope_bundle.hpp"

#include "server/physics/island/links/strings.hpp"
#include "server/physics/island/rest_speed.hpp"
#include "server/physics/solver/string_law.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/physics/rope/rope_bundle.cpp"
#include <hwy/foreach_target.h>

#include "server/physics/rope/wide_ropes.hpp"

HWY_BEFORE_NAMESPACE();
namespace tautline::physics::HWY_NAMESPACE {
namespace {

constexpr int max_rounds = 6;

class Ropes : WideRopes {
public:
    HWY_INLINE Ropes(RopeBundle& bundle, std::size_t lane) : WideRopes(bundle, lane) {}

    HWY_INLINE void start() {
        set(knots_[0].direction, {zero(), zero()});
        for (Knot& knot : knots_) set(knot.top_acceleration, zero());
        for (Knot& knot : knots_.subspan(1)) set(knot.inverse_length, all(1) / get(knot.length));
        for (RopeBundle::Numbers* worst : {&bundle_.new_stretch, &bundle_.turn, &bundle_.shake}) set(*worst, zero());
        Mask fit = turn_strings<false>();
        const Mask held = factorise([&](std::size_t i) HWY_ATTR {
            const Knot& knot = knots_[i];
            const Wide speed = dot(get(knot.direction), get(knot.velocity) - get(knots_[i - 1].velocity));
            const Wide pressing = get(knot.tension) * inverse_mass(i);
            fit = And(fit, Abs(speed) < pressing * all(bundle_.substep * rest::least_share));
        });
        require(held);
        require(fit);
    }

    HWY_INLINE void advance() {
        drift();
        Mask unsettled = mask_of(~0U);
        for (int round = 0;; ++round) {
            const Wide off = aim();
            if (round > 0) unsettled = AndNot(off <= all(bundle_.settled), unsettled);
            unsettled = AndNot(mask_of(bundle_.failed >> lane_), unsettled);
            if (!any(unsettled) || round == max_rounds) break;
            correct(unsettled);
        }
        require(AndNot(unsettled, turn_strings<true>()));
        hold_velocities();
    }

private:
    HWY_INLINE void raise(RopeBundle::Numbers& numbers, Wide value) const { set(numbers, Max(get(numbers), value)); }

    [[nodiscard]] HWY_INLINE Wide inverse_mass(std::size_t i) const {
        return get(knots_[i - 1].inverse_mass) + get(knots_[i].inverse_mass);
    }
    [[nodiscard]] HWY_INLINE Wide2 line(std::size_t i) const {
        return get(knots_[i].position) - get(knots_[i - 1].position) + get(knots_[i].offset);
    }

    /// Whether a string pulls, and gently enough to need no `side_damping`.
    [[nodiscard]] HWY_INLINE Mask pulls(std::size_t i, Wide impulse) const {
        const Wide lean = impulse * all(bundle_.substep) * inverse_mass(i);
        return And(impulse > zero(), lean <= get(knots_[i].length) * all(undamped_lean));
    }

    /// Moves the knots as the last tensions would.
    HWY_INLINE void drift() {
        const Wide half = all(bundle_.substep / 2);
        Wide2 later{zero(), zero()};
        for (std::size_t i = knots_.size(); i-- > 0;) {
            Knot& knot = knots_[i];
            const Wide impulse = get(knot.tension) * half;
            const Wide2 pull = get(knot.direction) * impulse;
            const Wide2 mean = get(knot.velocity) + get(knot.weight) * half + (later - pull) * get(knot.inverse_mass);
            set(knot.impulse, impulse);
            set(knot.mean_velocity, mean);
            set(knot.position, get(knot.position) + mean * all(bundle_.substep));
            later = pull;
        }
    }

    /// Eliminates the mean speeds that the strings must lose along their starting directions to end at their lengths.
    /// Returns the greatest share of its length by which one misses that.
    HWY_INLINE Wide aim() {
        const Wide rate = all(1 / bundle_.substep);
        Wide off = zero();
        Wide change = zero();
        for (std::size_t i = 1; i < knots_.size(); ++i) {
            Knot& knot = knots_[i];
            const Wide2 now = line(i);
            // A step of Newton's method for s, with a series for 1 / (2 e.l), which spares a square root.
            const Wide slant = cross(get(knot.direction), now) * get(knot.inverse_length);
            const Wide per_length = get(knot.inverse_length) * (all(0.5) + all(0.25) * slant * slant);
            const Wide over = (dot(now, now) - get(knot.longest) * get(knot.longest)) * per_length;
            off = Max(off, Abs(over) * get(knot.inverse_length));
            change = over * rate - get(knot.ratio) * change;
            set(knot.change, change);
        }
        return off;
    }

    /// Calls `apply(i, impulse, change of velocity)` for each knot from the last, with the answer to what was
    /// eliminated.
    template <class Apply>
    HWY_INLINE void substitute(Apply apply) {
        Wide carried = zero();
        Wide2 later{zero(), zero()};
        for (std::size_t i = knots_.size() - 1; i > 0; --i) {
            const Knot& knot = knots_[i];
            const Wide impulse = get(knot.change) * get(knot.inverse_pivot) - carried;
            const Wide2 pull = get(knot.direction) * impulse;
            carried = get(knot.ratio) * impulse;
            apply(i, impulse, (later - pull) * get(knot.inverse_mass));
            later = pull;
        }
        apply(0, zero(), later * get(knots_[0].inverse_mass));
    }

    HWY_INLINE void correct(Mask unsettled) {
        substitute([&](std::size_t i, Wide impulse, Wide2 change) HWY_ATTR {
            Knot& knot = knots_[i];
            const Wide2 position = get(knot.position);
            const Wide2 mean = get(knot.mean_velocity);
            set(knot.impulse, get(knot.impulse) + IfThenElseZero(unsettled, impulse));
            set(knot.mean_velocity, choose(unsettled, mean + change, mean));
            set(knot.position, choose(unsettled, position + change * all(bundle_.substep), position));
        });
    }

    /// Turns the strings to where they lie now. Returns which ropes are still taut and whole.
    template <bool Moved>
    HWY_INLINE Mask turn_strings() {
        Mask fit = mask_of(~0U);
        Wide new_stretch = zero();
        Wide turn = zero();
        for (std::size_t i = 1; i < knots_.size(); ++i) {
            Knot& knot = knots_[i];
            const Wide distance = Sqrt(dot(line(i), line(i)));
            const Wide2 direction = line(i) * (all(1) / distance);
            const Wide length = get(knot.length);
            fit = And(fit, Abs(distance - length) <= length * all(Strings::law.slop));
            if constexpr (Moved) {
                fit = And(fit, pulls(i, get(knot.impulse)));
                new_stretch = Max(new_stretch, (distance - get(knot.longest)) * get(knot.inverse_length));
                turn = Max(turn, Abs(cross(get(knot.direction), direction)));
            }
            set(knot.longest, Max(distance, length));
            set(knot.direction, direction);
        }
        raise(bundle_.new_stretch, new_stretch);
        raise(bundle_.turn, turn);
        return fit;
    }

    /// Returns which ropes need not give. Each pivot waits for the last, so `meanwhile(i)` costs next to nothing.
    template <class Meanwhile>
    HWY_INLINE Mask factorise(Meanwhile meanwhile) {
        Mask fit = mask_of(~0U);
        Wide inverse_pivot = zero();
        for (std::size_t i = 1; i < knots_.size(); ++i) {
            Knot& knot = knots_[i];
            const Knot& last = knots_[i - 1];
            const Wide coupling = Neg(get(last.inverse_mass)) * dot(get(knot.direction), get(last.direction));
            const Wide pivot = inverse_mass(i) - coupling * coupling * inverse_pivot;
            fit = And(fit, pivot >= get(bundle_.least_pivot));
            set(knot.ratio, coupling * inverse_pivot);
            inverse_pivot = all(1) / pivot;
            set(knot.inverse_pivot, inverse_pivot);
            meanwhile(i);
        }
        return fit;
    }

    HWY_INLINE void hold_velocities() {
        const Wide half = all(bundle_.substep / 2);
        const Wide per_half = all(2 / bundle_.substep);
        const auto unheld = [&](const Knot& knot)
                                HWY_ATTR { return get(knot.mean_velocity) + get(knot.weight) * half; };
        Wide change = zero();
        Wide2 earlier = unheld(knots_[0]);
        Mask fit = factorise([&](std::size_t i) HWY_ATTR {
            Knot& knot = knots_[i];
            const Wide2 own = unheld(knot);
            change = dot(get(knot.direction), own - earlier) - get(knot.ratio) * change;
            set(knot.change, change);
            earlier = own;
        });
        substitute([&](std::size_t i, Wide impulse, Wide2 more) HWY_ATTR {
            Knot& knot = knots_[i];
            const Wide2 velocity = unheld(knot) + more;
            const Wide2 first_half = (get(knot.mean_velocity) - get(knot.velocity)) * per_half;
            const Wide2 second_half = (velocity - get(knot.mean_velocity)) * per_half;
            set(knot.velocity, velocity);
            set(knot.acceleration, (first_half + second_half) * all(0.5));
            raise(knot.top_acceleration, Max(size_sum(first_half), size_sum(second_half)));
            if (i == 0) return;
            set(knot.tension, impulse * per_half);
            fit = And(fit, pulls(i, impulse));
            raise(bundle_.shake, impulse * per_half * inverse_mass(i) * get(knot.inverse_length));
        });
        require(fit);
    }
};

}  // namespace

HWY_FLATTEN void start_bundle(RopeBundle& bundle) {
    bundle.failed = 0;
    for (std::size_t lane = 0; lane < RopeBundle::width; lane += lanes) Ropes(bundle, lane).start();
}

HWY_FLATTEN void advance_bundle(RopeBundle& bundle) {
    for (std::size_t lane = 0; lane < RopeBundle::width; lane += lanes) Ropes(bundle, lane).advance();
}

}  // namespace tautline::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tautline::physics {

HWY_EXPORT(start_bundle);
HWY_EXPORT(advance_bundle);

void start_bundle(RopeBundle& bundle) { HWY_DYNAMIC_DISPATCH(start_bundle)(bundle); }

void advance_bundle(RopeBundle& bundle) { HWY_DYNAMIC_DISPATCH(advance_bundle)(bundle); }

}  // namespace tautline::physics
#endif
