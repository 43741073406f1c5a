#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include <tautline/vec2.hpp>

namespace tautline::physics {

/// A body as the solvers see it. Particle 0 is the ground, which never moves.
struct Particle {
    Vec2 velocity;
    double inverse_mass = 0;
};

/// One link's demand: normal . (velocity of b - velocity of a) >= target, met by an impulse that only pushes b along
/// the normal and a against it, and resisted sideways by at most `friction` times that impulse.
struct Row {
    std::uint32_t a = 0;
    std::uint32_t b = 0;
    Vec2 normal;
    double target = 0;   ///< m/s
    double mass = 0;     ///< kg: 1 / (the sum of the inverse masses).
    double impulse = 0;  ///< N s, already part of the particles' velocities, as is `side_impulse`.
    double side_impulse = 0;
    double friction = 0;
    double lean = 0;    ///< s/m: for a string, the step's length over its own; see `side_damping`.
    double weight = 1;  ///< 1/m: turns this row's error in m/s into shares of the link's size a second.
    std::uint32_t link = 0;
    bool continues_chain = false;  ///< Its `a` is the previous row's `b`, and the chain meets no particle twice.

    /// kg: the side impulse with which a string under this impulse answers each m/s at which it turns.
    ///
    /// A string that pulls along its starting normal throws a light body past the straight line once impulse x lean
    /// nears that body's mass, as in any hard snap. Past that point its pull leans towards where it will lie at the
    /// end of the step instead, which loses a little energy but is stable whatever the tension.
    [[nodiscard]] double side_damping(double pull) const {
        const double full = pull * lean;
        return std::clamp(2 * full - mass, 0.0, full);
    }
};

/// A target that any motion meets.
constexpr double no_demand = -1e30;

/// Particles, and the rows between them. Strings come first, in chains.
struct Problem {
    std::vector<Particle> particles;
    std::vector<Row> rows;
    std::size_t string_count = 0;
    double total_mass = 0;  ///< kg

    [[nodiscard]] Vec2 relative_velocity(const Row& row) const {
        return particles[row.b].velocity - particles[row.a].velocity;
    }

    /// m/s by which the row falls short of its target.
    [[nodiscard]] double shortfall(const Row& row) const {
        return row.target - dot(row.normal, relative_velocity(row));
    }

    void push(const Row& row, Vec2 impulse) {
        particles[row.a].velocity -= impulse * particles[row.a].inverse_mass;
        particles[row.b].velocity += impulse * particles[row.b].inverse_mass;
    }

    void set_impulses(Row& row, double impulse, double side_impulse) {
        push(row, row.normal * (impulse - row.impulse) + perpendicular(row.normal) * (side_impulse - row.side_impulse));
        row.impulse = impulse;
        row.side_impulse = side_impulse;
    }

    /// kg: the most impulse that a direct solver spends per m/s of shortfall. A demand that would take more, such as
    /// holding a rope dead straight under a load, gives a little instead.
    [[nodiscard]] double stiffness() const { return 1e4 * total_mass; }
};

}  // namespace tautline::physics
