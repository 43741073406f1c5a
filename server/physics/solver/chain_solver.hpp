#pragma once

#include <span>

#include "server/physics/scratch.hpp"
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
        double change = 0;  ///< The largest change of speed, in shares of that string's length a second.
        bool exact = true;
    };

    /// `duration` (s) is that of the step, for `side_damping`.
    Result solve(Rows& rows, const Chain& chain, double duration);

private:
    struct Term {
        double diagonal;
        double coupling;  ///< With the previous row.
        double shortfall;
        double impulse;
        double weight;
        double ratio;
        double change;
        bool pulling;
    };

    void read(Rows& rows, const Chain& chain);
    bool eliminate(double min_pivot);
    bool revise_pulling();
    Result apply(Rows& rows, const Chain& chain, double duration);

    Scratch<Term> store_;
    std::span<Term> terms_;
    bool all_pull_ = false;
};

}  // namespace tautline::physics
