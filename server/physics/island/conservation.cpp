#include "server/physics/island/conservation.hpp"

#include <cassert>
#include <cmath>

#include "server/physics/geometry/size_sum.hpp"
#include "server/physics/prefetch.hpp"

namespace tautline::physics {
namespace {

/// Calls `add(sum, mover)` for every mover, and returns the sum of the regions' sums.
template <class Sum, class Add>
Sum sum_over_movers(const Movers& movers, Add add) {
    const Frame& frame = movers.frame();
    return movers.regions().sum([&](std::size_t region) {
        Sum sum{};
        movers.for_each_body_in(
            region,
            [&](std::uint32_t body) {
                prefetch(frame.layout.traits[body]);
                prefetch(frame.state.motions[body]);
                prefetch(frame.state.memories[body]);
            },
            [&](std::uint32_t, std::uint32_t, const Mover& mover) { add(sum, mover); });
        return sum;
    });
}

/// The sum of `term(mover)` times its mass, over the held movers.
template <class Term>
auto weigh_held(const Movers& movers, Term term) {
    using Sum = decltype(term(Mover{}));
    return sum_over_movers<Sum>(movers, [&](Sum& sum, const Mover& mover) {
        if (mover.held()) sum += term(mover) * movers.traits(mover).mass;
    });
}

template <class Change>
void change_held_velocities(Movers& movers, Change change) {
    movers.for_each([&](Mover& mover) {
        if (mover.held() && !mover.is_driven()) mover.path.velocity = change(mover.path.velocity);
    });
}

}  // namespace

[[gnu::flatten]] EnergyBalance energy_balance_of(const Movers& movers, const EnergyBalance& others) {
    auto balance = sum_over_movers<EnergyBalance>(movers, [&](EnergyBalance& sum, const Mover& mover) {
        sum.add(movers.frame(), mover.body, {mover.path.position, mover.path.velocity}, mover.held());
    });
    balance += others;
    balance.close();
    return balance;
}

double remove_gain(Movers& movers, EnergyBalance& balance, bool anchored) {
    if (balance.debt <= balance.allowance) return 0;
    Vec2 drift;
    double kinetic = balance.held_kinetic;
    if (!anchored) {
        drift = weigh_held(movers, [](const Mover& mover) { return mover.path.velocity; }) / balance.held_mass;
        kinetic =
            weigh_held(movers, [&](const Mover& mover) { return length_squared(mover.path.velocity - drift) / 2; });
    }
    const double due = balance.debt - balance.allowance;
    const double scale = kinetic > due ? std::sqrt(1 - due / kinetic) : 0;
    assert(scale >= 0 && scale <= 1 && "bodies are only ever slowed");
    change_held_velocities(movers, [&](Vec2 velocity) { return drift + (velocity - drift) * scale; });
    balance.debt = balance.allowance;
    return std::max(due - kinetic, 0.0);
}

void restore_momentum(Movers& movers, const EnergyBalance& balance) {
    struct Loss {
        Vec2 missing;
        double noise = 0;

        void operator+=(const Loss& other) { *this = {missing + other.missing, noise + other.noise}; }
    };
    const Frame& frame = movers.frame();
    const Loss loss = sum_over_movers<Loss>(movers, [&](Loss& sum, const Mover& mover) {
        const Traits& traits = movers.traits(mover);
        const Vec2 unlinked = frame.state.motions[mover.body].velocity + traits.acceleration * frame.duration;
        sum += {(unlinked - mover.path.velocity) * traits.mass,
                EnergyBalance::rounding * traits.mass * size_sum(unlinked)};
    });
    if (length(loss.missing) <= loss.noise) return;
    change_held_velocities(movers, [&](Vec2 velocity) { return velocity + loss.missing / balance.held_mass; });
}

}  // namespace tautline::physics
