#include "server/physics/island/energy_ledger.hpp"

#include "server/physics/prefetch.hpp"

namespace tautline::physics {
namespace {

/// Calls `add(sum, mover)` for every mover, and returns the sum of the regions' sums.
template <class Sum, class Add>
Sum sum_over_movers(Island& island, Add add) {
    const Frame& frame = island.frame();
    return island.rows.sum_over_regions([&](std::size_t region) {
        Sum sum{};
        island.for_each_body_in(
            region,
            [&](std::uint32_t body) {
                prefetch(frame.layout.traits[body]);
                prefetch(frame.state.motions[body]);
                prefetch(frame.state.memories[body]);
            },
            [&](std::uint32_t, std::uint32_t, Mover& mover) { add(sum, mover); });
        return sum;
    });
}

/// The sum of `term(mover)` times its mass, over the held movers.
template <class Term>
auto weigh_held(Island& island, Term term) {
    using Sum = decltype(term(Mover{}));
    return sum_over_movers<Sum>(island, [&](Sum& sum, const Mover& mover) {
        if (mover.held()) sum += term(mover) * island.traits(mover).mass;
    });
}

template <class Change>
void change_held_velocities(Island& island, Change change) {
    island.for_each_active([&](std::uint32_t, Mover& mover) {
        if (mover.held()) mover.path.velocity = change(mover.path.velocity);
    });
}

}  // namespace

[[gnu::flatten]] EnergyLedger::EnergyLedger(Island& island) : island_(island) {
    if (island.held_count == 0) return;
    account_ = sum_over_movers<EnergyAccount>(island, [&](EnergyAccount& account, const Mover& mover) {
        account.add(island.frame(), mover.body, {mover.path.position, mover.path.velocity}, mover.held());
    });
    account_.close();
}

void EnergyLedger::settle() {
    if (island_.held_count == 0) return;
    if (!island_.anchored) restore_momentum();
    if (account_.debt <= account_.allowance) return;
    // An island that nothing outside has pushed keeps its momentum.
    Vec2 drift;
    double kinetic = account_.held_kinetic;
    if (!island_.anchored) {
        drift = weigh_held(island_, [](const Mover& mover) { return mover.path.velocity; }) / account_.held_mass;
        kinetic =
            weigh_held(island_, [&](const Mover& mover) { return length_squared(mover.path.velocity - drift) / 2; });
    }
    const double due = account_.debt - account_.allowance;
    const double scale = kinetic > due ? std::sqrt(1 - due / kinetic) : 0;
    change_held_velocities(island_, [&](Vec2 velocity) { return drift + (velocity - drift) * scale; });
    account_.debt = account_.allowance;
}

void EnergyLedger::restore_momentum() {
    struct Loss {
        Vec2 missing;
        double noise = 0;

        void operator+=(const Loss& other) { *this = {missing + other.missing, noise + other.noise}; }
    };
    if (island_.is_resisted()) return;
    const Frame& frame = island_.frame();
    const Loss loss = sum_over_movers<Loss>(island_, [&](Loss& sum, const Mover& mover) {
        const Traits& traits = island_.traits(mover);
        const Vec2 unlinked = frame.state.motions[mover.body].velocity + traits.acceleration * frame.duration;
        sum += {(unlinked - mover.path.velocity) * traits.mass,
                EnergyAccount::rounding * traits.mass * (std::abs(unlinked.x) + std::abs(unlinked.y))};
    });
    if (length(loss.missing) <= loss.noise) return;
    change_held_velocities(island_, [&](Vec2 velocity) { return velocity + loss.missing / account_.held_mass; });
}

}  // namespace tautline::physics
