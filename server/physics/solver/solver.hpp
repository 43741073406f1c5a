#pragma once

#include <cstddef>

#include "server/physics/solver/chain_solver.hpp"
#include "server/physics/solver/direct_solver.hpp"
#include "server/physics/solver/rows.hpp"

namespace tautline::physics {

/// Meets a problem's demands: by Gauss-Seidel sweeps, in which a chain of strings is one exact step, and then
/// directly if those fall short and the problem is small enough.
class Solver {
public:
    /// Errors are in shares of a link's size a second.
    static constexpr double converged = 6e-6;

    /// Returns the error that is left. The direct solver's work comes out of `budget`, which may end below zero.
    double solve(Problem& problem, double& budget);

private:
    double sweep(Problem& problem);
    double sweep_until_converged(Problem& problem, std::size_t max_sweeps);

    ChainSolver chains_;
    DirectSolver direct_;
};

}  // namespace tautline::physics
