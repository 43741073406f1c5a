#pragma once

#include <cstdint>
#include <memory>

#include "server/physics/coupling/couplings.hpp"
#include "server/physics/scratch.hpp"
#include "server/physics/solver/solver.hpp"

namespace tautline::physics {

/// Finds the forces that an island's links carry at one instant. Those that the step remembers are means over half a
/// sub-step, which take in snaps, are off in a fast whirl, and are not known before the first step.
///
/// It gives Solver accelerations in place of velocities, and gets forces in place of impulses. A point starts from
/// a + v / T, where a is its own acceleration, and a closed link has the target
///
///     c = n.u / T - n'.u
///
/// where n' (1/s) is how fast its normal turns. So the link keeps the speed at which it closes, and a snap does not
/// count. The velocities only tell friction which way to act: what it could stop in the time T counts as stuck.
class TensionMeter {
public:
    TensionMeter(Movers& movers, const Links& links, Rows& rows, Holds& holds, Couplings& couplings, Solver& solver)
        : movers_(movers), links_(links), rows_(rows), holds_(holds), couplings_(couplings), solver_(solver) {}

    /// Whether the strings could share a load in more than one way.
    [[nodiscard]] bool may_be_redundant();

    /// For movers whose clocks agree. Leaves the tensions in the strings' `RowBlock::force` and with the couplings, and
    /// the island of no further use.
    void measure();

private:
    struct Sharing {
        DirectSolver direct;
        Problem taut;                      ///< A row's `source` is its number among the strings.
        Scratch<std::uint32_t> particles;  ///< Of `taut`, by mover.
    };

    [[nodiscard]] bool is_closed(const Link& link);
    [[nodiscard]] double target_of(const Link& link, Vec2 normal) const;
    void start_points();
    void start_rows();
    void share_evenly();

    Movers& movers_;
    const Links& links_;
    Rows& rows_;
    Holds& holds_;
    Couplings& couplings_;
    Solver& solver_;
    std::unique_ptr<Sharing> sharing_;  ///< Made at its first use, which most worlds never come to.
};

}  // namespace tautline::physics
