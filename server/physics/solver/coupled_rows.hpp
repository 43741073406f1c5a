#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>

#include <tautline/vec2.hpp>

#include "server/physics/budget.hpp"
#include "server/physics/scratch.hpp"

namespace tautline::physics {

/// A point's part in a CoupledRow: the way in which each N s of the row pushes it.
struct Term {
    std::uint32_t point = 0;
    Vec2 direction;
};

/// A row that joins any number of points, and may act both ways or give like a spring. With g its terms' directions,
/// v their points' velocities and p its impulse, it demands
///
///     sum(g.v) + softness p = target
///
/// One that only pulls has p >= 0, and lets the left side be greater where p is 0.
struct CoupledRow {
    std::uint32_t first = 0;  ///< Of its terms, no two of which share a point.
    std::uint32_t count = 0;
    double target = 0;        ///< m/s
    double impulse = 0;       ///< N s, already part of the velocities.
    double softness = 0;      ///< 1/kg
    double inverse_size = 1;  ///< 1/m; see LinkShape.
    double stiffening = 0;    ///< N/m: how hard its force resists its points' moving sideways.
    bool only_pulls = false;
    bool acts = false;  ///< The solver passes over one that does not.

    [[nodiscard]] bool is_rigid() const { return acts && softness == 0; }
};

/// They are few beside an island's contacts, and are taken one at a time.
struct CoupledRows {
    RareScratch<Term> terms;
    RareScratch<CoupledRow> rows;

    void clear() {
        terms.clear();
        rows.clear();
    }

    /// Returns the number of a new row that has room for so many terms.
    std::uint32_t add(std::size_t most_terms, double size) {
        rows.add({.first = static_cast<std::uint32_t>(terms.size()), .inverse_size = 1 / size});
        terms.resize(terms.size() + most_terms);
        return static_cast<std::uint32_t>(rows.size() - 1);
    }

    [[nodiscard]] std::span<Term> terms_of(const CoupledRow& row) { return {terms.data() + row.first, row.count}; }
    [[nodiscard]] std::span<const Term> terms_of(const CoupledRow& row) const {
        return {terms.data() + row.first, row.count};
    }

    /// sum(g.x) for a vector x of each point.
    [[nodiscard]] double along(const CoupledRow& row, std::span<const Vec2> by_point) const {
        double sum = 0;
        for (const Term& term : terms_of(row)) sum += dot(term.direction, by_point[term.point]);
        return sum;
    }

    /// 1/kg: the speed that a unit of its impulse gives it.
    [[nodiscard]] double inverse_mass(const CoupledRow& row, std::span<const double> by_point) const {
        double sum = 0;
        for (const Term& term : terms_of(row)) sum += length_squared(term.direction) * by_point[term.point];
        return sum;
    }

    /// Hands out a force or an impulse along the row.
    void add_to(std::span<Vec2> sums, const CoupledRow& row, double amount) const {
        for (const Term& term : terms_of(row)) sums[term.point] += term.direction * amount;
    }

    void push(const CoupledRow& row, double impulse, std::span<const double> inverse_masses,
              std::span<Vec2> velocities) const {
        for (const Term& term : terms_of(row))
            velocities[term.point] += term.direction * (impulse * inverse_masses[term.point]);
    }

    /// One sweep of Gauss-Seidel, in which no row spends more than `stiffness` (kg) on each m/s that it falls short.
    /// Returns the error, as in Solver.
    double sweep(std::span<const double> inverse_masses, std::span<Vec2> velocities, double stiffness) {
        spend(20 * rows.size() + 4 * terms.size());
        double error = 0;
        for (CoupledRow& row : rows) {
            if (!row.acts) continue;
            const double own = inverse_mass(row, inverse_masses);
            const double shortfall = row.target - along(row, velocities) - row.softness * row.impulse;
            double more = shortfall / std::max(own + row.softness, 1 / stiffness);
            if (row.only_pulls) more = std::max(more, -row.impulse);
            push(row, more, inverse_masses, velocities);
            row.impulse += more;
            error = std::max(error, std::abs(more) * own * row.inverse_size);
        }
        return error;
    }
};

}  // namespace tautline::physics
