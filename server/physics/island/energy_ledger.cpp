#include "server/physics/island/energy_ledger.hpp"

namespace tautline::physics {
namespace {

constexpr double peak_fade = 0.2;   // 1/s
constexpr double rounding = 1e-14;  // Of an energy or a momentum.

template <class Visit>
void for_each_held(Island& island, Visit visit) {
    for (Mover& mover : island.movers) {
        if (mover.held()) visit(mover, island.traits(mover).mass);
    }
}

}  // namespace

EnergyLedger::EnergyLedger(Island& island) : island_(island) {
    if (island.held_count == 0) return;
    sums_ = island.rows.sum_over_regions([&](std::size_t region) {
        Sums sums;
        for (std::uint32_t i = island.rows.region_start(region); i < island.rows.region_start(region + 1); ++i)
            sums += sums_of(island.movers[i]);
        return sums;
    });
    sums_.allowance += std::numeric_limits<float>::min();
    sums_.debt = std::max(sums_.debt + sums_.gain, 0.0);
}

EnergyLedger::Sums EnergyLedger::sums_of(const Mover& mover) const {
    const Frame& frame = island_.frame();
    const Motion& start = frame.state.motions[mover.body];
    const Traits& traits = island_.traits(mover);
    const Vec2 velocity = mover.path.velocity;
    Sums sums;
    sums.gain = traits.mass * (dot(velocity - start.velocity, velocity + start.velocity) / 2 -
                               dot(traits.acceleration, mover.path.position - start.position));
    sums.allowance =
        rounding * traits.mass *
        (length_squared(velocity) + mover.pull * (std::abs(start.position.x) + std::abs(start.position.y)));
    if (!mover.held()) return sums;
    const double fall = mover.pull * frame.duration;
    sums.allowance += tolerance * (peak_energy(mover, traits.mass) + traits.mass * fall * fall / 2);
    sums.held_mass = traits.mass;
    if (frame.state.remembered[mover.body] != 0) sums.debt = frame.state.memories[mover.body].energy_debt;
    return sums;
}

double EnergyLedger::peak_energy(const Mover& mover, double mass) const {
    const State& state = island_.frame().state;
    const double earlier = state.remembered[mover.body] != 0 ? state.memories[mover.body].peak_energy : 0;
    // From the start of the frame, so that a gain does not raise its own allowance.
    return std::max(earlier * (1 - peak_fade * island_.frame().duration),
                    mass * length_squared(state.motions[mover.body].velocity) / 2);
}

void EnergyLedger::settle() {
    if (island_.held_count == 0) return;
    if (!island_.anchored) restore_momentum();
    if (sums_.debt <= sums_.allowance) return;
    // An island that nothing outside has pushed keeps its momentum.
    Vec2 drift;
    if (!island_.anchored) {
        for_each_held(
            island_, [&](const Mover& mover, double mass) { drift += mover.path.velocity * (mass / sums_.held_mass); });
    }
    double kinetic = 0;
    for_each_held(island_, [&](const Mover& mover, double mass) {
        kinetic += mass * length_squared(mover.path.velocity - drift) / 2;
    });
    const double due = sums_.debt - sums_.allowance;
    const double scale = kinetic > due ? std::sqrt(1 - due / kinetic) : 0;
    for_each_held(island_,
                  [&](Mover& mover, double) { mover.path.velocity = drift + (mover.path.velocity - drift) * scale; });
    sums_.debt = sums_.allowance;
}

void EnergyLedger::restore_momentum() {
    const Frame& frame = island_.frame();
    Vec2 missing;
    double noise = 0;
    for (const Mover& mover : std::span(island_.movers).subspan(1)) {
        if (mover.resisted) return;
        const Traits& traits = island_.traits(mover);
        const Vec2 unlinked = frame.state.motions[mover.body].velocity + traits.acceleration * frame.duration;
        missing += (unlinked - mover.path.velocity) * traits.mass;
        noise += rounding * traits.mass * (std::abs(unlinked.x) + std::abs(unlinked.y));
    }
    if (length(missing) <= noise) return;
    for_each_held(island_, [&](Mover& mover, double) { mover.path.velocity += missing / sums_.held_mass; });
}

void EnergyLedger::remember(const Mover& mover, BodyMemory& memory) const {
    const double mass = island_.traits(mover).mass;
    memory.peak_energy = static_cast<float>(peak_energy(mover, mass));
    memory.energy_debt = sums_.debt > 0 ? static_cast<float>(sums_.debt * std::min(mass / sums_.held_mass, 1.0)) : 0;
}

}  // namespace tautline::physics
