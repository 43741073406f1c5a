// What BoundLinks does where more sub-steps cannot help.
#include "server/physics/island/bound_links.hpp"

namespace tautline::physics {
namespace {

constexpr double blown_up = 2;  // Times the kinetic energy that was predicted.

constexpr double inertia_ratio = 8;    // A body is given inertia up to the heaviest one's mass over this.
constexpr double contact_inertia = 4;  // Times what a string of that force and size would call for.

}  // namespace

/// A force F on a link of size L is a sideways spring of F / L, which a sub-step h follows only for a mass of at
/// least h^2 F / L. The mass added is a tiny share of the load that makes such a force.
void BoundLinks::add_inertia() {
    if (island_.mass_ratio() <= inertia_ratio) return;
    inertia_.resize(island_.movers.size());
    island_.for_each_active([&](std::uint32_t index, Mover&) { inertia_[index] = 0; });
    island_.rows.for_each_row([&](const RowRef& row, LinkKind) {
        const Link& link = island_.links[row.link()];
        const double needed = island_.substep * island_.substep * row[&Batch::force] * row[&Batch::weight] *
                              (link.is_string() ? 1 : contact_inertia);
        inertia_[link.a] += needed;
        inertia_[link.b] += needed;
    });
    island_.for_each_active([&](std::uint32_t index, Mover& mover) {
        const double own = island_.traits(mover).inverse_mass;
        const double inertia = std::min(inertia_[index], island_.top_mass() / inertia_ratio);
        island_.rows.inverse_masses[index] = mover.inverse_mass = inertia * own > 1 ? 1 / inertia : own;
    });
}

/// The last resort, for a body squeezed harder than the solver could answer.
void BoundLinks::keep_inside_walls() {
    Rows& rows = island_.rows;
    for (const std::uint32_t index : escaped_) {
        const Vec2 safe = island_.holds[index].safe_position;
        const WallShape* wall = island_.wall_crossed(index, safe);
        if (wall == nullptr) continue;
        const Vec2 normal = wall->gap_after(safe, rows.positions[index], 0).normal;
        rows.velocities[index] -= normal * std::min(dot(normal, rows.velocities[index]), 0.0);
        rows.positions[index] = island_.movers[index].path.position = safe;
        island_.tangled = island_.anchored = true;
        correction_ = std::max(correction_, 2 * max_correction);
    }
    escaped_.clear();
}

/// Links only ever take energy away, so mean velocities far above those that were predicted are the solver's failure.
bool BoundLinks::has_blown_up() const {
    double excess = 0;
    for (std::uint32_t index = 1; index < island_.movers.size(); ++index) {
        const Mover& mover = island_.movers[index];
        if (!mover.held()) continue;
        const double fall = mover.pull * island_.substep;
        excess += (length_squared(island_.rows.velocities[index]) -
                   blown_up * (length_squared(mover.path.velocity) + fall * fall)) /
                  mover.inverse_mass;
    }
    return excess > 0;
}

/// The last resort, when no positions were found at which the links hold: the held movers stay where they were for
/// this sub-step, and the links act afresh on their velocities alone, which can only lose energy.
void BoundLinks::stand_still() {
    Rows& rows = island_.rows;
    island_.for_each_active([&](std::uint32_t index, Mover& mover) {
        rows.sums[index] = {};
        if (!mover.held()) return;
        const Hold& hold = island_.holds[index];
        rows.positions[index] = mover.path.position = hold.safe_position;
        rows.velocities[index] =
            mover.path.velocity - (mover.path.acceleration + hold.link_acceleration) * (settings_.length / 2);
    });
    for (Section& section : rows.sections()) {
        for (Batch& batch : section.batches()) batch.impulse = batch.side_impulse = {};
    }
}

}  // namespace tautline::physics
