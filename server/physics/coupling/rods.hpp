#pragma once

#include "server/physics/coupling/coupling_kind.hpp"
#include "server/physics/ranges.hpp"

namespace tautline::physics {

/// A rod is a rigid row that acts both ways. In each sub-step it keeps the length that it began with, so that rods
/// that are more than a frame needs, and whose lengths were rounded, do not fight.
class Rods : public CouplingKind {
public:
    struct Loaded {
        Ends ends;
        double length = 0;  ///< m
        double force = 0;   ///< N
        double held = 0;    ///< m: its length at the start of the sub-step.
        Vec2 direction{1, 0};
        std::uint32_t coupling = 0;
    };

    static constexpr double slop = 5e-6;  ///< As in RowLaw.

    using CouplingKind::CouplingKind;

    void clear() { rods_.clear(); }
    [[nodiscard]] std::span<const Loaded> all() const { return rods_; }

    void load(std::uint32_t index, const Coupling& coupling) {
        const Rod& rod = frame().state.rods.parts[coupling.part];
        rods_.add({.ends = hold_ends(coupling, rod),
                   .length = rod.length,
                   .force = frame().state.rod_tensions[coupling.part],
                   .coupling = index});
    }

    void begin(const SubstepSettings& /*settings*/) {
        for (Loaded& rod : rods_) {
            rod.held = lay(rod);
            coupled().add_to(rows().sums, row_of(rod), rod.force);
        }
    }

    void aim(const SubstepSettings& settings, bool first_round, RowReport& report) {
        for (const Loaded& rod : rods_) {
            CoupledRow& row = row_of(rod);
            if (first_round) row.impulse = rod.force * settings.length / 2;
            const Vec2 line = line_of(rod.ends);
            const double aside = cross(rod.direction, line);
            const double squared = rod.held * rod.held;
            const double over = dot(rod.direction, line) - std::sqrt(std::max(squared - aside * aside, squared / 4));
            row.target = coupled().along(row, rows().velocities) + over / settings.length;
            if (row.acts) report.off = std::max(report.off, std::abs(over) * row.inverse_size);
        }
    }

    void turn(const SubstepSettings& /*settings*/, RowReport& report) {
        for (Loaded& rod : rods_) {
            const Vec2 before = rod.direction;
            const double distance = lay(rod);
            CoupledRow& row = row_of(rod);
            row.target = 0;
            if (!row.acts) continue;
            coupled().add_to(rows().sums, row, row.impulse);
            report += {.depth = std::abs(distance - rod.length) * row.inverse_size,
                       .new_error = std::abs(distance - rod.held) * row.inverse_size,
                       .turn = std::abs(cross(before, rod.direction)),
                       .past_slop = std::abs(distance - rod.length) > slop * rod.length,
                       .anchored = row.count < 2};
        }
    }

    void read_forces(const SubstepSettings& settings, Reading reading, RowReport& report) {
        for (Loaded& rod : rods_) {
            CoupledRow& row = row_of(rod);
            if (!row.acts) continue;
            const double inverse_mass = inverse_mass_of(rod.ends);
            rod.force = steady_force(row.impulse, rod.force, holds().top_pull() / inverse_mass, settings, reading);
            row.stiffening = std::abs(rod.force) * row.inverse_size;
            report.shake = std::max(report.shake, row.stiffening * inverse_mass);
        }
    }

    void measure(double rate, PositionError& error) {
        for (Loaded& rod : rods_) {
            const double over = lay(rod) - rod.length;
            CoupledRow& row = row_of(rod);
            row.impulse = 0;
            row.target = over * rate;
            if (row.acts) note_error(std::abs(over), rod.length, slop, error);
        }
    }

    void start_measuring(double moment) {
        for (Loaded& rod : rods_) {
            const double distance = std::max(lay(rod), ranges::min_size);
            const Vec2 velocity = moving_line_of(rod.ends).velocity;
            const double sideways = cross(rod.direction, velocity);
            CoupledRow& row = row_of(rod);
            row.target = sideways * sideways / distance - dot(rod.direction, velocity) / moment;
            row.impulse = row.acts ? rod.force : 0;
            coupled().push(row, row.impulse, rows().inverse_masses, rows().velocities);
        }
    }

    void finish_measuring() {
        for (Loaded& rod : rods_) rod.force = row_of(rod).impulse;
    }

    /// rad/s, at the start of the frame.
    [[nodiscard]] double fastest_whirl() const {
        double fastest = 0;
        for (const Loaded& rod : rods_) {
            const Parabola line = moving_line_of(rod.ends);
            fastest = std::max(fastest, std::abs(cross(line.position, line.velocity)) / (rod.length * rod.length));
        }
        return fastest;
    }

    void store(Outcome& outcome) {
        for (const Loaded& rod : rods_) outcome.couplings[rod.coupling].memory = {rod.force};
    }

private:
    [[nodiscard]] CoupledRow& row_of(const Loaded& rod) const { return coupled().rows[rod.ends.row]; }

    /// Turns a rod to where its ends are, and returns how far apart that is. Ends on one spot keep its direction.
    double lay(Loaded& rod) const {
        const Vec2 line = line_of(rod.ends);
        const double distance = length(line);
        if (distance > 0) rod.direction = line / distance;
        direct(rod.ends, rod.direction).acts = inverse_mass_of(rod.ends) > 0;
        return distance;
    }

    RareScratch<Loaded> rods_;
};

}  // namespace tautline::physics
