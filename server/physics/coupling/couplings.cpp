#include "server/physics/coupling/couplings.hpp"

#include <algorithm>

namespace tautline::physics {

void Couplings::load(std::span<const std::uint32_t> couplings) {
    if (empty() && couplings.empty()) return;
    count_ = couplings.size();
    drives.clear();
    rods.clear();
    springs.clear();
    routes.clear();
    spend(150 * count_);
    const std::span<const Coupling> all = movers_.frame().layout.couplings;
    const auto load_each = [&](Coupling::Kind kind, auto& own) {
        for (const std::uint32_t index : couplings) {
            if (all[index].kind == kind) own.load(index, all[index]);
        }
    };
    load_each(Coupling::Kind::drive, drives);
    load_each(Coupling::Kind::rod, rods);
    load_each(Coupling::Kind::spring, springs);
    load_each(Coupling::Kind::route, routes);
    driving_speed_ = std::max(drives.speed(), routes.reel_speed());
}

/// A drive's work is not counted, only bounded. So it can do all that one could, and a body that it traps, which
/// mechanics would give any speed at all, stays calm.
EnergyBalance Couplings::energy_balance() const {
    if (empty()) return {};
    const auto [before, after] = springs.energies();
    EnergyBalance balance{
        .gain = after - before,
        .allowance = EnergyBalance::tolerance * std::abs(after - before) + 1e3 * EnergyBalance::rounding * before};
    if (driving_speed_ == 0) return balance;
    balance.gain = std::min(balance.gain, 0.0);
    const Frame& frame = movers_.frame();
    for (const Mover& mover : movers_.without_ground()) {
        const double speed = length(frame.state.motions[mover.body].velocity) + mover.pull * frame.duration;
        balance.gain -= movers_.traits(mover).mass * boost() * (speed + boost() / 2);
    }
    return balance;
}

}  // namespace tautline::physics
