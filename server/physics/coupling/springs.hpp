#pragma once

#include "server/physics/coupling/coupling_kind.hpp"
#include "server/physics/spring_law.hpp"

namespace tautline::physics {

/// A spring is a soft row, stepped by the midpoint rule in the form that keeps energy exactly however stiff it is. With
/// l its line and s its stretch at the start and the end of a sub-step of h seconds, each half gives the impulse
///
///     p = h/2 (k (s0 + s1) / 2 + c (s1 - s0) / h) = A s1 + B s0     along  g = (l0 + l1) / (|l0| + |l1|)
///
/// for which s1 - s0 = g.(l1 - l0). The first half is solved with the links. The second repeats it.
class Springs : public CouplingKind {
public:
    using CouplingKind::CouplingKind;

    void clear() { springs_.clear(); }

    void load(std::uint32_t /*index*/, const Coupling& coupling) {
        const Spring& spring = frame().state.springs.parts[coupling.part];
        Loaded loaded{.part = &spring, .ends = hold_ends(coupling, spring)};
        loaded.first_energy = energy_of(loaded);
        springs_.add(loaded);
    }

    /// Expects the force that it would have if it acted alone.
    void begin(const SubstepSettings& settings) {
        const double h = settings.usual_length;
        for (Loaded& spring : springs_) {
            const Spring& part = *spring.part;
            spring.start = line_of(spring.ends);
            spring.start_distance = length(spring.start);
            spring.direction = spring.start_distance > 0 ? spring.start / spring.start_distance : Vec2{1, 0};
            const CoupledRow& row = direct(spring.ends, spring.direction);
            const double firmness = part.stiffness * h / 2 + part.damping;
            spring.force = (part.stiffness * (spring.start_distance - part.length) -
                            firmness * coupled().along(row, rows().velocities)) /
                           (1 + inverse_mass_of(spring.ends) * firmness * h / 2);
            coupled().add_to(rows().sums, row, spring.force);
        }
    }

    void aim(const SubstepSettings& settings, bool first_round, RowReport& report) {
        const double h = settings.length;
        for (Loaded& spring : springs_) {
            const Spring& part = *spring.part;
            CoupledRow& row = row_of(spring);
            if (first_round) row.impulse = spring.force * h / 2;
            const double inverse_mass = inverse_mass_of(spring.ends);
            const double of_end = part.stiffness * h / 4 + part.damping / 2;
            row.acts = inverse_mass > 0 && of_end > 0;
            if (!row.acts) continue;
            const Vec2 line = line_of(spring.ends);
            const double distance = length(line);
            const double due =
                of_end * (distance - part.length) + (of_end - part.damping) * (spring.start_distance - part.length);
            if (distance + spring.start_distance > 0)
                spring.direction = (line + spring.start) / (distance + spring.start_distance);
            row.softness = 1 / (of_end * h);
            row.target =
                dot(spring.direction, rows().velocities[spring.ends.a.mover] - rows().velocities[spring.ends.b.mover]) +
                due * row.softness;
            const double off = std::abs(due - row.impulse) * h / (1 / inverse_mass + of_end * h);
            report.off = std::max(report.off, off * row.inverse_size);
        }
    }

    void redirect() {
        for (const Loaded& spring : springs_) {
            const CoupledRow& row = row_of(spring);
            if (!row.acts) continue;
            coupled().push(row, -row.impulse, rows().inverse_masses, rows().velocities);
            coupled().push(direct(spring.ends, spring.direction), row.impulse, rows().inverse_masses,
                           rows().velocities);
        }
    }

    void turn(const SubstepSettings& settings, RowReport& report) {
        for (const Loaded& spring : springs_) {
            const Spring& part = *spring.part;
            CoupledRow& row = row_of(spring);
            const double inverse_mass = inverse_mass_of(spring.ends);
            row.acts = false;
            if (inverse_mass == 0) continue;
            coupled().add_to(rows().sums, row, row.impulse);
            // Damping that would stop the ends within the sub-step would turn them round instead, for ever. It then
            // acts on their last speed in the second half.
            const double decay = part.damping * inverse_mass * settings.length;
            if (decay > 2) {
                row.acts = true;
                row.softness = 2 / (part.damping * settings.length);
                row.target = coupled().along(row, rows().velocities) + row.softness * row.impulse;
            }
            const Vec2 line = line_of(spring.ends);
            const double arm = std::max(spring.start_distance, part.length);
            const double phase = phase_weight * std::sqrt(part.stiffness * inverse_mass) * settings.length;
            report += {.turn = std::max({phase, decay, std::abs(cross(spring.start, line)) / (arm * arm)}),
                       .anchored = row.count < 2};
        }
    }

    void measure(double /*rate*/, PositionError& /*error*/) {
        for (const Loaded& spring : springs_) row_of(spring).acts = false;
    }

    void start_measuring(double /*moment*/) {
        for (const Loaded& spring : springs_) {
            const Parabola line = moving_line_of(spring.ends);
            CoupledRow& row =
                direct(spring.ends, line.position == Vec2{} ? Vec2{1, 0} : line.position / length(line.position));
            row.acts = false;
            coupled().push(row, spring_tension(*spring.part, {line.position, line.velocity}), rows().inverse_masses,
                           rows().velocities);
        }
    }

    /// Whether damping bears a share of some load, which it can only while the ends move, however slowly.
    [[nodiscard]] bool is_creeping() const {
        constexpr double share = 1e-3;
        return std::ranges::any_of(springs_, [&](const Loaded& spring) {
            const Parabola line = moving_line_of(spring.ends);
            const double braking =
                spring.part->damping * inverse_mass_of(spring.ends) * std::abs(dot(line.position, line.velocity));
            return braking > (share * holds().top_pull() + rest::least_noise) * length(line.position);
        });
    }

    /// J stored at the start of the frame, and now.
    [[nodiscard]] std::pair<double, double> energies() const {
        std::pair<double, double> sums;
        for (const Loaded& spring : springs_) {
            sums.first += spring.first_energy;
            sums.second += energy_of(spring);
        }
        return sums;
    }

private:
    static constexpr double phase_weight = 2;  // Of its swing, beside the angle that a string may turn through.

    struct Loaded {
        const Spring* part = nullptr;
        Ends ends;
        Vec2 start;  ///< Its line at the start of the sub-step.
        Vec2 direction;
        double start_distance = 0;
        double force = 0;  ///< N that the paths allow for.
        double first_energy = 0;
    };

    [[nodiscard]] CoupledRow& row_of(const Loaded& spring) const { return coupled().rows[spring.ends.row]; }

    [[nodiscard]] double energy_of(const Loaded& spring) const {
        return spring_energy(*spring.part, moving_line_of(spring.ends).position);
    }

    RareScratch<Loaded> springs_;
};

}  // namespace tautline::physics
