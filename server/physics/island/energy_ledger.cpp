#include "server/physics/island/energy_ledger.hpp"

namespace tautline::physics {
namespace {

constexpr double peak_fade = 0.2;  // 1/s

template <class AnyIsland, class Visit>
void for_each_held(AnyIsland& island, Visit visit) {
    for (const Hold& hold : std::span(island.holds).subspan(1)) {
        auto& mover = island.movers[hold.mover];
        visit(mover, 1 / island.traits(mover).inverse_mass);
    }
}

}  // namespace

EnergyLedger::EnergyLedger(const Island& island) {
    if (!island.holds_any()) return;
    const Frame& frame = island.frame();
    double rounding = 0;
    for (const Mover& mover : std::span(island.movers).subspan(1)) {
        const Motion& start = frame.state.motions[mover.body];
        const Traits& traits = island.traits(mover);
        const double mass = 1 / traits.inverse_mass;
        const Vec2 velocity = mover.path.velocity;
        gain_ += mass * (dot(velocity - start.velocity, velocity + start.velocity) / 2 -
                         dot(traits.acceleration, mover.path.position - start.position));
        rounding +=
            mass * (length_squared(velocity) + mover.pull * (std::abs(start.position.x) + std::abs(start.position.y)));
        if (!mover.held()) continue;
        const double fall = mover.pull * frame.duration;
        allowance_ += tolerance * (peak_energy(island, mover) + mass * fall * fall / 2);
        held_mass_ += mass;
        if (frame.state.remembered[mover.body] != 0) debt_ += frame.state.memories[mover.body].energy_debt;
    }
    allowance_ += 1e-14 * rounding + std::numeric_limits<float>::min();
    debt_ = std::max(debt_ + gain_, 0.0);
}

double EnergyLedger::peak_energy(const Island& island, const Mover& mover) {
    const State& state = island.frame().state;
    const double earlier = state.remembered[mover.body] != 0 ? state.memories[mover.body].peak_energy : 0;
    // From the start of the frame, so that a gain does not raise its own allowance.
    const double kinetic = length_squared(state.motions[mover.body].velocity) / (2 * island.traits(mover).inverse_mass);
    return std::max(earlier * (1 - peak_fade * island.frame().duration), kinetic);
}

void EnergyLedger::collect(Island& island) {
    if (debt_ <= allowance_) return;
    // An island that nothing outside has pushed keeps its momentum.
    Vec2 drift;
    if (!island.anchored) {
        for_each_held(island,
                      [&](const Mover& mover, double mass) { drift += mover.path.velocity * (mass / held_mass_); });
    }
    double kinetic = 0;
    for_each_held(island, [&](const Mover& mover, double mass) {
        kinetic += mass * length_squared(mover.path.velocity - drift) / 2;
    });
    const double due = debt_ - allowance_;
    const double scale = kinetic > due ? std::sqrt(1 - due / kinetic) : 0;
    for_each_held(island,
                  [&](Mover& mover, double) { mover.path.velocity = drift + (mover.path.velocity - drift) * scale; });
    debt_ = allowance_;
}

void EnergyLedger::restore_momentum(Island& island) const {
    if (island.anchored || std::ranges::any_of(island.movers, &Mover::resisted)) return;
    const Frame& frame = island.frame();
    Vec2 missing;
    for (const Mover& mover : std::span(island.movers).subspan(1)) {
        const Traits& traits = island.traits(mover);
        const Vec2 unlinked = frame.state.motions[mover.body].velocity + traits.acceleration * frame.duration;
        missing += (unlinked - mover.path.velocity) / traits.inverse_mass;
    }
    for_each_held(island, [&](Mover& mover, double) { mover.path.velocity += missing / held_mass_; });
}

void EnergyLedger::remember(const Island& island, const Mover& mover, BodyMemory& memory) const {
    memory.peak_energy = static_cast<float>(peak_energy(island, mover));
    memory.energy_debt = static_cast<float>(debt_ / (held_mass_ * island.traits(mover).inverse_mass));
}

}  // namespace tautline::physics
