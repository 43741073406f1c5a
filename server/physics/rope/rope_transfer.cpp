#include "server/physics/rope/rope_transfer.hpp"

#include "server/physics/island/energy_balance.hpp"
#include "server/physics/island/stillness.hpp"
#include "server/physics/solver/string_law.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/physics/rope/rope_transfer.cpp"
#include <hwy/foreach_target.h>

#include "server/physics/rope/wide_ropes.hpp"
#include "server/physics/simd/wide_paths.hpp"

HWY_BEFORE_NAMESPACE();
namespace tautline::physics::HWY_NAMESPACE {
namespace {

class Transfer : WideRopes {
public:
    HWY_INLINE Transfer(const Frame& frame, RopeBundle& bundle, std::size_t lane)
        : WideRopes(bundle, lane),
          duration_(frame.duration),
          traits_(frame.layout.traits.data()),
          strings_(frame.layout.string_traits.data()),
          motions_(frame.state.motions.data()),
          memories_(frame.state.memories.data()),
          string_memories_(frame.state.string_memories.data()) {
        std::copy_n(bundle.ties.begin() + static_cast<std::ptrdiff_t>(lane), lanes, ties_.begin());
    }

    HWY_INLINE void load() {
        set(bundle_.audit.mass, zero());
        set(bundle_.audit.debt, zero());
        set(bundle_.audit.top_pull, zero());
        load_body(0);
        set(knots_[0].tension, zero());
        for (std::size_t i = 1; i < knots_.size(); ++i) {
            Knot& knot = knots_[i];
            load_body(i);
            const auto string = [&](std::size_t lane) { return ties_[lane][i - 1].string; };
            set(knot.offset, points_abreast([&](std::size_t lane) { return &ties_[lane][i - 1].offset; }));
            set(knot.length, numbers_abreast([&](std::size_t lane) { return strings_[string(lane)].length; }));
            set(knot.tension,
                numbers_abreast([&](std::size_t lane) { return string_memories_[string(lane)].tension; }));
        }
        set(bundle_.least_pivot, all(1) / (all(stiffness_for(1)) * get(bundle_.audit.mass)));
    }

    /// As `stillness::without_noise`, `EnergyBalance::add` and `kept_to_room` do for one body.
    HWY_INLINE void unload(Motion* ends, StringMemory* string_memories) {
        Wide gain = zero();
        Wide allowance = zero();
        Wide top_deviation = zero();
        Mask fit = mask_of(~0U);
        for (std::size_t i = 0; i < knots_.size(); ++i) {
            Knot& knot = knots_[i];
            const WidePath start{get(knot.first_position), get(knot.first_velocity), get(knot.weight)};
            const Wide2 end = get(knot.position);
            const Wide squared_speed = dot(get(knot.velocity), get(knot.velocity));
            const Mask is_noise = squared_speed < all(stillness::no_speed * stillness::no_speed);
            const Wide2 velocity = choose(is_noise, {zero(), zero()}, get(knot.velocity));

            const Wide mass = get(knot.mass);
            const Wide pull = get(knot.pull);
            const Wide fall = pull * all(duration_);
            const Wide peak = Max(get(knot.peak_energy) * all(1 - EnergyBalance::peak_fade * duration_),
                                  mass * dot(start.velocity, start.velocity) * all(0.5));
            gain = gain + mass * (dot(velocity - start.velocity, velocity + start.velocity) * all(0.5) -
                                  dot(start.acceleration, end - start.position));
            allowance =
                allowance + (all(EnergyBalance::rounding) * mass * (squared_speed + pull * size_sum(start.position)) +
                             all(EnergyBalance::tolerance) * (peak + mass * fall * fall * all(0.5)));
            set(knot.peak_energy, peak);

            const Wide deviation = get(knot.top_acceleration) * all(duration_ * duration_ / 8);
            const WideBox room = start.room_until(duration_, get(knot.radius), all(room::held_skin));
            const WideBox way = WideBox::at(start.position).with(end).widened(deviation);
            fit = And(fit, Or(get(knot.radius) == zero(), room.encloses(way)));
            top_deviation = Max(top_deviation, deviation);

            store_motions(bodies_at(i), mass > zero(), end, velocity, ends);
            for (std::size_t lane = 0; lane < lanes && i > 0; ++lane)
                string_memories[ties_[lane][i - 1].string] = {knot.tension[lane_ + lane], 1};
        }
        RopeBundle::Audit& audit = bundle_.audit;
        set(audit.gain, gain);
        set(audit.allowance, allowance);
        set(audit.deviation, top_deviation);
        require(fit);
    }

private:
    [[nodiscard]] HWY_INLINE WideBodies::Indices bodies_at(std::size_t i) const {
        WideBodies::Indices bodies{};
        HWY_UNROLL(4)
        for (std::size_t lane = 0; lane < lanes; ++lane) bodies[lane] = i == 0 ? ties_[lane]->a : ties_[lane][i - 1].b;
        return bodies;
    }

    HWY_INLINE void load_body(std::size_t i) {
        Knot& knot = knots_[i];
        const WideBodies bodies(bodies_at(i), motions_, traits_);
        const auto if_free = [&](const auto* table, auto field) HWY_ATTR {
            return IfThenElseZero(bodies.inverse_mass > zero(), numbers_abreast([&](std::size_t lane) {
                                      return table[bodies.indices[lane]].*field;
                                  }));
        };
        set(knot.position, bodies.path.position);
        set(knot.velocity, bodies.path.velocity);
        set(knot.first_position, bodies.path.position);
        set(knot.first_velocity, bodies.path.velocity);
        set(knot.weight, bodies.path.acceleration);
        set(knot.inverse_mass, bodies.inverse_mass);
        set(knot.radius, bodies.radius);
        set(knot.mass, if_free(traits_, &Traits::mass));
        set(knot.pull, if_free(traits_, &Traits::pull));
        set(knot.peak_energy, if_free(memories_, &BodyMemory::peak_energy));

        RopeBundle::Audit& audit = bundle_.audit;
        set(audit.mass, get(audit.mass) + get(knot.mass));
        set(audit.debt, get(audit.debt) + if_free(memories_, &BodyMemory::energy_debt));
        set(audit.top_pull, Max(get(audit.top_pull), get(knot.pull)));
    }

    /// Not those of fixed ends, which other threads' ropes may hang from.
    HWY_INLINE static void store_motions(const WideBodies::Indices& bodies, Mask is_free, Wide2 position,
                                         Wide2 velocity, Motion* ends) {
        const unsigned free = bits_of(is_free);
        Motion unwanted;
        Ends positions{};
        Ends velocities{};
        HWY_UNROLL(4)
        for (std::size_t lane = 0; lane < lanes; ++lane) {
            Motion& motion = ((free >> lane) & 1U) != 0 ? ends[bodies[lane]] : unwanted;
            positions[lane] = &motion.position;
            velocities[lane] = &motion.velocity;
        }
        scatter(position, positions);
        scatter(velocity, velocities);
    }

    double duration_;
    std::array<const Tie*, lanes> ties_{};
    const Traits* traits_;
    const StringTraits* strings_;
    const Motion* motions_;
    const BodyMemory* memories_;
    const StringMemory* string_memories_;
};

}  // namespace

HWY_FLATTEN void load_bundle(const Frame& frame, RopeBundle& bundle) {
    for (std::size_t lane = 0; lane < RopeBundle::width; lane += lanes) Transfer(frame, bundle, lane).load();
}

HWY_FLATTEN void unload_bundle(const Frame& frame, RopeBundle& bundle, Outcome& outcome) {
    for (std::size_t lane = 0; lane < RopeBundle::width; lane += lanes)
        Transfer(frame, bundle, lane).unload(outcome.motions.data(), outcome.string_memories.data());
}

}  // namespace tautline::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tautline::physics {

HWY_EXPORT(load_bundle);
HWY_EXPORT(unload_bundle);

void load_bundle(const Frame& frame, RopeBundle& bundle) { HWY_DYNAMIC_DISPATCH(load_bundle)(frame, bundle); }

void unload_bundle(const Frame& frame, RopeBundle& bundle, Outcome& outcome) {
    HWY_DYNAMIC_DISPATCH(unload_bundle)(frame, bundle, outcome);
}

}  // namespace tautline::physics
#endif
