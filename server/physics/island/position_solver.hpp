#pragma once

#include <cstdint>

#include "server/physics/coupling/couplings.hpp"
#include "server/physics/geometry/disjoint_sets.hpp"
#include "server/physics/island/link_search.hpp"
#include "server/physics/island/position_kernels.hpp"
#include "server/physics/scratch.hpp"
#include "server/physics/solver/solver.hpp"

namespace tautline::physics {

/// Mends overlap and excess length by moving bodies, never through their velocities. A move that does not help is
/// undone, so demands that cannot all be met end in a compromise and stay there.
///
/// A link with the gap g (m) falls short by d = max(-g - slop size / 2, 0), and a move is kept if it lowers sum(d^2) by
/// 2% or more. With n a link's normal and w the inverse masses, the moves dx (m) are:
///
///     together   the least sum(dx^2 / w) with n.(dx_b - dx_a) >= d - max(g, 0) on every link: Newton's method
///     in turn    dx_b = n d w_b / (w_a + w_b), and likewise a the other way: nonlinear Gauss-Seidel
///
/// and, for a crowd that lies deep in itself, a scaling about its centre of mass.
class PositionSolver {
public:
    PositionSolver(Movers& movers, const Links& links, Rows& rows, Holds& holds, LinkSearch& search,
                   Couplings& couplings, Solver& solver)
        : movers_(movers),
          links_(links),
          rows_(rows),
          holds_(holds),
          search_(search),
          couplings_(couplings),
          solver_(solver) {}

    /// Every mover's clock must be at the end of the frame. Returns whether anything moved enough to see.
    bool run(const Ration& ration);

private:
    /// Sums over bodies that lie deep in each other.
    struct Crowd {
        double count = 0;
        double mass = 0;
        Vec2 moment;
        double radii_squared = 0;
        double spread_squared = 0;
    };

    PositionError measure();
    bool solve_together(double& budget);
    bool spread_crowds(double cover);
    double push_apart();
    void start_move();
    void finish_move();
    bool keep_if_better();

    Movers& movers_;
    const Links& links_;
    Rows& rows_;
    Holds& holds_;
    LinkSearch& search_;
    Couplings& couplings_;
    Solver& solver_;
    PositionError error_;
    Scratch<Vec2> step_;  ///< By mover.
    DisjointSets crowds_;
    Scratch<Crowd> crowd_sums_;  ///< By root.
};

}  // namespace tautline::physics
