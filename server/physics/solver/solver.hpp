#pragma once

#include <cstddef>
#include <cstdint>

#include "server/physics/scratch.hpp"
#include "server/physics/solver/chain_solver.hpp"
#include "server/physics/solver/direct_solver.hpp"
#include "server/physics/solver/rows.hpp"

namespace tautline::physics {

/// Meets the rows' demands by changing `Rows::velocities`: by Gauss-Seidel sweeps, in which a chain of strings is one
/// exact step, and then directly if those fall short and there are few enough.
class Solver {
public:
    /// Errors are in shares of a link's size a second.
    static constexpr double converged = 6e-6;

    /// Returns the error that is left. `duration` (s) is that of the step. The work comes out of
    /// `budget`, which may end below zero.
    double solve(Rows& rows, double duration, double& budget);

private:
    double sweep(Rows& rows);
    bool solve_directly(Rows& rows, double& budget);
    void pick_near_rows(Rows& rows);
    void put_back(Rows& rows);

    ChainSolver chains_;
    DirectSolver direct_;
    Problem problem_;
    Scratch<std::uint32_t> points_;     ///< By particle of `problem_`.
    Scratch<std::uint32_t> particles_;  ///< By point; counts only where `points_` points back.
    double duration_ = 0;
};

}  // namespace tautline::physics
