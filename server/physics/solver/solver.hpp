#pragma once

#include <cstddef>
#include <cstdint>

#include "server/physics/scratch.hpp"
#include "server/physics/solver/chain_contacts.hpp"
#include "server/physics/solver/chain_solver.hpp"
#include "server/physics/solver/direct_solver.hpp"
#include "server/physics/solver/rows.hpp"

namespace tautline::physics {

/// Meets the rows' demands by changing `Rows::velocities`. For a row between points a and b, here and in the solvers
/// that this one calls:
///
///     n, t   its normal, and that turned anticlockwise      c    its target, m/s
///     u      v_b - v_a, m/s                                 s    its shortfall c - n.u, m/s
///     w      a point's inverse mass, 1/kg                   m    1 / (w_a + w_b), kg
///     p, q   its impulse and side impulse, N s              mu   its friction
///
/// A row adds w_b (p n + q t) to v_b and takes w_a (p n + q t) from v_a. The impulses must solve the complementarity
/// problem of contact with Coulomb friction:
///
///     p >= 0,   s <= 0,   p s = 0       it only pushes, and no more than it must
///     |q| <= mu p                       with t.u = 0 short of that limit, and q against t.u at it
///     q = -d t.u                        instead, for a string, where d (kg) is its `side_damping`
///
/// A point may also have a Brake, and each CoupledRow has a demand of its own. They are met along with the rows.
///
/// That is done by Gauss-Seidel sweeps, in which a chain of strings is one exact step, and then directly if those fall
/// short and the rows are few enough. A sweep's error is the greatest (|change of p| + |change of q|) / (m size).
/// Chains with only a few contacts go to ChainContacts first. A large heap gets just two sweeps, of which the first is
/// over-relaxed.
class Solver {
public:
    /// Errors are in shares of a link's size a second.
    static constexpr double converged = 6e-6;

    /// Returns the error that is left. `duration` (s) is that of the step. The work comes out of
    /// `budget`, which may end below zero.
    double solve(Rows& rows, double duration, double& budget);

private:
    double sweep(Rows& rows);
    bool solve_directly(Rows& rows, bool only_coupled, double& budget);
    void pick_rows(Rows& rows, bool only_coupled);
    void put_back(Rows& rows, bool only_coupled);
    void pick_brakes(const Rows& rows);

    ChainSolver chains_;
    ChainContacts chain_contacts_{chains_};
    DirectSolver direct_;
    Problem problem_;
    Scratch<std::uint32_t> points_;     ///< By particle of `problem_`.
    Scratch<std::uint32_t> particles_;  ///< By point; counts only where `points_` points back.
    double duration_ = 0;
};

}  // namespace tautline::physics
