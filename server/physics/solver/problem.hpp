#pragma once

#include <cstdint>

#include <tautline/vec2.hpp>

#include "server/physics/scratch.hpp"
#include "server/physics/solver/coupled_rows.hpp"

namespace tautline::physics {

/// Particle 0 is the ground, which never moves. A driven one has no inverse mass either.
struct Particle {
    Vec2 velocity;
    double inverse_mass = 0;
};

/// One row on its own; the fields mean what they do in RowBlock.
struct Row {
    std::uint32_t a = 0;
    std::uint32_t b = 0;
    Vec2 normal;
    double target = 0;
    double mass = 0;  ///< kg: 1 / (the sum of the inverse masses).
    double impulse = 0;
    double side_impulse = 0;
    double friction = 0;
    double lean = 0;  ///< s/m: for a string, the step's length over its own; see `side_damping`.
    double hub = 1;
    double weight = 1;         ///< Turns m/s into the row's error; mostly its inverse size.
    std::uint32_t source = 0;  ///< For whoever made the row.
};

/// A few rows picked out to be solved as a whole, with their particles numbered afresh.
struct Problem {
    Scratch<Particle> particles;
    Scratch<Row> rows;
    CoupledRows coupled;  ///< With no term on the ground.

    /// N s. The last rows stand for as many Brakes: their impulses may point any way, and together reach these sizes.
    RareScratch<double> brake_limits;

    [[nodiscard]] std::size_t first_brake() const { return rows.size() - brake_limits.size(); }

    [[nodiscard]] Vec2 relative_velocity(const Row& row) const {
        return particles[row.b].velocity - particles[row.a].velocity;
    }

    /// m/s by which the row falls short of its target.
    [[nodiscard]] double shortfall(const Row& row) const {
        return row.target - dot(row.normal, relative_velocity(row));
    }

    [[nodiscard]] double shortfall(const CoupledRow& row) const {
        double speed = 0;
        for (const Term& term : coupled.terms_of(row)) speed += dot(term.direction, particles[term.point].velocity);
        return row.target - speed;
    }

    void set_impulse(CoupledRow& row, double impulse) {
        for (const Term& term : coupled.terms_of(row)) {
            Particle& particle = particles[term.point];
            particle.velocity += term.direction * ((impulse - row.impulse) * particle.inverse_mass);
        }
        row.impulse = impulse;
    }

    void set_impulses(Row& row, double impulse, double side_impulse) {
        const Vec2 push =
            row.normal * (impulse - row.impulse) + perpendicular(row.normal) * (side_impulse - row.side_impulse);
        particles[row.a].velocity -= push * particles[row.a].inverse_mass;
        particles[row.b].velocity += push * particles[row.b].inverse_mass;
        row.impulse = impulse;
        row.side_impulse = side_impulse;
    }
};

}  // namespace tautline::physics
