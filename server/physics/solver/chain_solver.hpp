#pragma once

#include <span>
#include <vector>

#include "server/physics/solver/rows.hpp"

namespace tautline::physics {

/// Meets all the demands of a chain of strings at once, whatever the masses along it.
///
/// With w the inverse masses and n the normals, a change x in the impulses changes row i's speed by
///     (w_a + w_b) x_i - w_a (n_i . n_i-1) x_i-1 - w_b (n_i . n_i+1) x_i+1,
/// which is tridiagonal. Rows that would have to push are left out and the rest solved again.
class ChainSolver {
public:
    struct Result {
        double change = 0;  ///< The largest, weighted as `relax` does.
        bool exact = true;
    };

    Result solve(Problem& problem, std::span<Row> chain);

private:
    struct Term {
        double diagonal;
        double coupling;  ///< With the previous row.
        double shortfall;
        double ratio;
        double change;
        bool pulling;
    };

    bool eliminate(std::span<const Row> chain, double min_pivot);
    bool revise_pulling(std::span<const Row> chain);

    std::vector<Term> terms_;
};

}  // namespace tautline::physics
