#pragma once

#include <cstdint>

#include "server/physics/coupling/couplings.hpp"
#include "server/physics/island/cloth.hpp"
#include "server/physics/island/impulse_meter.hpp"
#include "server/physics/island/link_search.hpp"
#include "server/physics/island/pace.hpp"
#include "server/physics/island/remedies.hpp"
#include "server/physics/island/substep_kernels.hpp"
#include "server/physics/scratch.hpp"
#include "server/physics/solver/solver.hpp"

namespace tautline::physics {

/// Takes the held movers through a sub-step by Andersen's RATTLE, which is what keeps a pendulum's energy. For a body
/// of inverse mass w (1/kg) whose own acceleration is a (m/s^2), a sub-step of h seconds is
///
///     u  = v0 + h/2 (a + w sum(F0 n0))     with F0 such that every gap holds at x1 = x0 + h u
///     v1 = u  + h/2 (a + w sum(F1 n1))     with F1 such that no closed link is still closing
///
/// where the sums are over its links, with their forces F (N) and normals n at the start and the end. Solver finds each
/// set of forces, as impulses p = F h / 2. The first line is not linear, so it is solved in rounds, with the targets
///
///     c = n0.(u_b - u_a) - r / h
///
/// where r (m) is how far b may still move against n0 from the present x1. The second line's targets are 0.
///
/// Between `begin` and `finish` the movers follow the parabolas that the last F1 would give, so that impacts can be
/// found on them; `finish` then corrects that guess.
class SubstepSolver {
public:
    struct Result {
        Excess excess;
        bool past_slop = false;  ///< Some link may be left for PositionSolver to mend.
        bool anchored = false;   ///< The ground pushed on something.
    };

    SubstepSolver(FrameClock& clock, Movers& movers, const Links& links, Rows& rows, Holds& holds, LinkSearch& search,
                  Couplings& couplings, Solver& solver, ImpulseMeter& impulses)
        : clock_(clock),
          movers_(movers),
          links_(links),
          rows_(rows),
          holds_(holds),
          search_(search),
          couplings_(couplings),
          solver_(solver),
          impulses_(impulses) {}

    /// Sorts the rows into bound and not, and steers the held movers. `at_cap` says that there can be no more
    /// sub-steps, so that a body too light for its load must be steadied another way. `braked` is as in
    /// `Movers::Needs`.
    void begin(bool at_cap, bool braked);

    /// `struck_midway` is as ImpactSolver gave it. The solver's work comes out of `budget`.
    Result finish(bool struck_midway, double& budget);

private:
    /// What the rows reported, for the strings and for the rest.
    struct Reports {
        RowReport strings;
        RowReport contacts;

        void operator+=(const Reports& other) {
            strings += other.strings;
            contacts += other.contacts;
        }
    };

    template <class Kernel>
    Reports run(Kernel kernel);
    double hold_positions(double& budget);
    void move();
    double hold_velocities(double& budget);

    FrameClock& clock_;
    Movers& movers_;
    const Links& links_;
    Rows& rows_;
    Holds& holds_;
    LinkSearch& search_;
    Couplings& couplings_;
    Solver& solver_;
    ImpulseMeter& impulses_;
    Cloth cloth_{movers_, rows_, holds_};
    bool braked_ = false;
    Remedies remedies_{movers_, links_, rows_, holds_, couplings_};
    SubstepSettings settings_;
    Reports reports_;
    double correction_ = 0;           ///< The farthest that the solver moved a body, as a share of its radius.
    Scratch<std::uint32_t> escaped_;  ///< Movers that it moved through a wall.
};

}  // namespace tautline::physics
