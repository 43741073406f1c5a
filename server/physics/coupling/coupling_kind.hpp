#pragma once

#include <algorithm>
#include <cmath>

#include "server/physics/coupling/hook.hpp"
#include "server/physics/island/holds.hpp"
#include "server/physics/island/position_kernels.hpp"
#include "server/physics/island/substep_kernels.hpp"

namespace tautline::physics {

/// What the class of each kind of coupling starts from: its view of the island, and the stages of a sub-step, in their
/// order. A kind declares those that it has a part in. They do for its rows what the kernels do for links'.
///
/// A row's impulse and force are positive when it pulls.
class CouplingKind {
public:
    CouplingKind(const FrameClock& clock, Movers& movers, Rows& rows, Holds& holds)
        : clock_(clock), movers_(movers), rows_(rows), holds_(holds) {}

    /// Adds the forces that it expects to `Rows::sums`.
    void begin(const SubstepSettings& /*settings*/) {}

    /// The movers have come to the end of the sub-step.
    void arrive(const SubstepSettings& /*settings*/) {}

    /// Sets the rows' targets, as `aim_rows` does.
    void aim(const SubstepSettings& /*settings*/, bool /*first_round*/, RowReport& /*report*/) {}

    /// The round that was aimed is about to be solved.
    void redirect() {}

    /// As `turn_rows`.
    void turn(const SubstepSettings& /*settings*/, RowReport& /*report*/) {}

    void read_forces(const SubstepSettings& /*settings*/, Reading /*reading*/, RowReport& /*report*/) {}

    /// As `measure_error`, once the frame is over.
    void measure(double /*rate*/, PositionError& /*error*/) {}

    /// For TensionMeter, whose T is `moment` (s): sets the rows' targets, and adds their forces to the points.
    void start_measuring(double /*moment*/) {}

    /// Keeps the forces that it found.
    void finish_measuring() {}

    void store(Outcome& /*outcome*/) {}

protected:
    /// The two ends of a rod or a spring.
    struct Ends {
        Hook a;
        Hook b;
        std::uint32_t row = 0;
    };

    [[nodiscard]] const FrameClock& clock() const { return clock_; }
    [[nodiscard]] const Frame& frame() const { return movers_.frame(); }
    [[nodiscard]] Movers& movers() const { return movers_; }
    [[nodiscard]] Rows& rows() const { return rows_; }
    [[nodiscard]] Holds& holds() const { return holds_; }
    [[nodiscard]] CoupledRows& coupled() const { return rows_.coupled; }

    std::uint32_t add_row(std::size_t most_terms, double size) {
        ++rows_.count;
        return coupled().add(most_terms, size);
    }

    Ends hold_ends(const Coupling& coupling, const Tied auto& part) {
        const Ends ends{
            {frame(), coupling.a, part.offset_a}, {frame(), coupling.b, part.offset_b}, add_row(2, part.length)};
        holds_.hold(ends.a.mover);
        holds_.hold(ends.b.mover);
        return ends;
    }

    [[nodiscard]] Vec2 line_of(const Ends& ends) const {
        return ends.b.at(rows_.positions) - ends.a.at(rows_.positions);
    }

    /// The same on the movers' paths, whose clocks must agree.
    [[nodiscard]] Parabola moving_line_of(const Ends& ends) const {
        return line_between(movers_[ends.a.mover].path, movers_[ends.b.mover].path, ends.b.offset - ends.a.offset);
    }

    [[nodiscard]] double inverse_mass_of(const Ends& ends) const {
        return rows_.inverse_masses[ends.a.mover] + rows_.inverse_masses[ends.b.mover];
    }

    /// Makes the row pull its ends together along `direction`, which runs from a to b.
    CoupledRow& direct(const Ends& ends, Vec2 direction) const {
        CoupledRow& row = coupled().rows[ends.row];
        row.count = 0;
        for (const Term& term : {Term{ends.a.mover, direction}, Term{ends.b.mover, -direction}}) {
            if (term.point != 0) coupled().terms[row.first + row.count++] = term;
        }
        return row;
    }

    /// N: what `read_forces` makes of a row's impulse, where its force was `before` and `load` (N) presses it shut.
    static double steady_force(double impulse, double before, double load, const SubstepSettings& settings,
                               Reading reading) {
        const double force = std::abs(impulse) * 2 / settings.length;
        double most = std::abs(before) + (force - std::abs(before)) * trust_in(settings, reading);
        if (reading == Reading::shocked)
            most =
                std::min(most, sudden::growth * std::abs(before) + sudden::weights * load + sudden::foothold * force);
        return std::copysign(std::min(force, most), impulse);
    }

    /// Adds a rigid row's shortfall (m) to the error, and returns the part of it that is to be mended.
    static double note_error(double shortfall, double size, double slop, PositionError& error) {
        const double missing = std::max(shortfall - slop * size / 2, 0.0);
        error += {missing * missing, missing / size, missing > slop * size / 2};
        return missing;
    }

private:
    const FrameClock& clock_;
    Movers& movers_;
    Rows& rows_;
    Holds& holds_;
};

}  // namespace tautline::physics
