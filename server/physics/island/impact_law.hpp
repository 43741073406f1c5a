#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "server/physics/budget.hpp"
#include "server/physics/island/mover.hpp"

// Poisson's law for hits that share bodies; SimultaneousImpacts gives the equations. `hits` is what holds the bodies'
// velocities, and has for each row: `hit`, `shortfall`, `slip`, `side_mass` and `set_impulses`.
namespace tautline::physics::impact_law {

constexpr double same_instant = 1e-11;  ///< s

/// N s on b; a takes the opposite.
struct Impulse {
    double along_normal = 0;
    Vec2 whole;
};

/// Newton's and Coulomb's laws, for a hit that shares no body. `velocity` is b's less a's, and `mass` the reduced one.
constexpr Impulse lone_impulse(Vec2 normal, Vec2 velocity, double mass, Material material) {
    const double push = (1 + material.restitution) * -dot(normal, velocity) * mass;
    const double grip = material.friction * push;
    const double side = std::clamp(-cross(normal, velocity) * mass, -grip, grip);
    return {push, normal * push + perpendicular(normal) * side};
}

/// A hit this much slower than another on the same body waits its turn. Lumped in, it would ruin a Newton's cradle.
constexpr double slow_share = 0.1;

/// Calls `relax(row)`, which returns the change of speed that it made, until those are all but nothing.
template <class Row, class Relax>
void sweep(std::span<Row> rows, Relax relax) {
    constexpr double precision = 1e-13;  // Of a hit's speed.
    double change = 1;
    for (std::size_t left = std::clamp<std::size_t>(2000 / rows.size(), 4, 400); left > 0 && change > precision;
         --left) {
        spend(12 * rows.size());
        change = 0;
        for (Row& row : rows) change = std::max(change, relax(row) * row.weight);
    }
}

template <class Hits, class Row>
void bounce(Hits& hits, std::span<Row> rows) {
    const auto scale_by = [&](auto factor) {
        for (Row& row : rows) hits.set_impulses(row, row.impulse * factor(row), 0);
    };
    const auto share_that_stops = [&] {
        double before = 0;
        double after = 0;
        for (const Row& row : rows) {
            before += row.impulse * hits.hit(row).speed;
            after += row.impulse * hits.shortfall(row);
        }
        return before > after ? before / (before - after) : 1;
    };
    constexpr double most_share = 4;  // Between a drive and a wall, no impulses stop them all.
    const double share = std::min(share_that_stops(), most_share);
    scale_by([&](const Row& row) { return share * (1 + hits.hit(row).material.restitution); });
    const double most = 2 * share_that_stops();
    if (most < 1) scale_by([&](const Row&) { return most; });
}

/// Stops the hits, bounces them, and then has friction act.
template <class Hits, class Row>
void resolve(Hits& hits, std::span<Row> rows) {
    sweep(rows, [&](Row& row) {
        const double before = row.impulse;
        hits.set_impulses(row, std::max(before + hits.shortfall(row) * row.mass, 0.0), 0);
        return std::abs(row.impulse - before) / row.mass;
    });
    bounce(hits, rows);
    sweep(rows, [&](Row& row) {
        const double before = row.side_impulse;
        const double grip = row.friction * row.impulse;
        hits.set_impulses(row, row.impulse, std::clamp(before - hits.slip(row) * hits.side_mass(row), -grip, grip));
        return std::abs(row.side_impulse - before) / hits.side_mass(row);
    });
}

}  // namespace tautline::physics::impact_law
