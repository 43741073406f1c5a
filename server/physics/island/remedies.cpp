#include "server/physics/island/remedies.hpp"

namespace tautline::physics {
namespace {

constexpr double blown_up = 2;       // Times the kinetic energy that was predicted.
constexpr double inertia_ratio = 8;  // A body is given inertia up to the heaviest one's mass over this.

}  // namespace

void Remedies::add_inertia(double substep) {
    if (holds_.mass_ratio() <= inertia_ratio) return;
    inertia_.resize(movers_.size());
    holds_.for_each_point([&](std::uint32_t index) { inertia_[index] = 0; });
    rows_.for_each_row([&](const RowRef& row, const RowLaw& law) {
        const Link& link = links_[row.link()];
        const double needed = substep * substep * row[&RowBlock::force] * row[&RowBlock::inverse_size] * law.inertia;
        inertia_[link.a] += needed;
        inertia_[link.b] += needed;
    });
    holds_.for_each_active([&](std::uint32_t index, Mover& mover) {
        const double own = movers_.traits(mover).inverse_mass;
        const double inertia = std::min(inertia_[index], holds_.top_mass() / inertia_ratio);
        rows_.inverse_masses[index] = mover.inverse_mass = inertia * own > 1 ? 1 / inertia : own;
    });
}

bool Remedies::keep_inside_walls(std::uint32_t index) {
    const Vec2 safe = holds_[index].safe_position;
    const WallShape* wall = links_.walls().crossed(index, safe);
    if (wall == nullptr) return false;
    const Vec2 normal = wall->gap_after(safe, rows_.positions[index], 0).normal;
    rows_.velocities[index] -= normal * std::min(dot(normal, rows_.velocities[index]), 0.0);
    rows_.positions[index] = movers_[index].path.position = safe;
    return true;
}

bool Remedies::has_blown_up(double substep) const {
    double excess = 0;
    for (const Mover& mover : movers_.without_ground()) {
        if (!mover.held()) continue;
        const double fall = mover.pull * substep;
        excess += (length_squared(rows_.velocities[movers_.index_of(mover)]) -
                   blown_up * (length_squared(mover.path.velocity) + fall * fall)) /
                  mover.inverse_mass;
    }
    return excess > 0;
}

void Remedies::stand_still(double substep) {
    holds_.for_each_active([&](std::uint32_t index, Mover& mover) {
        rows_.sums[index] = {};
        if (!mover.held()) return;
        const Hold& hold = holds_[index];
        rows_.positions[index] = mover.path.position = hold.safe_position;
        rows_.velocities[index] =
            mover.path.velocity - (mover.path.acceleration + hold.link_acceleration) * (substep / 2);
    });
    for (Section& section : rows_.sections()) {
        for (RowBlock& block : section.blocks()) block.impulse = block.side_impulse = {};
    }
}

}  // namespace tautline::physics
