#pragma once

#include <cstdint>

#include "server/physics/scratch.hpp"
#include "server/physics/solver/block_cholesky.hpp"
#include "server/physics/solver/problem.hpp"

namespace tautline::physics {

/// Solves all of a problem's rows together, for what sweeps are slow at: nets, hubs, wedges, heavy on light.
///
/// Each row that pushes or sticks is a very stiff spring on top of its present impulse (an augmented Lagrangian).
/// With M the masses, J the rows and K the stiffness, (M + K J^T J) dv = K J^T shortfall, and the impulses change by
/// K (shortfall - J dv). That matrix is positive definite however redundant the rows are. Which rows push, stick
/// and slide is guessed from the present impulses and revised from the answer.
class DirectSolver {
public:
    static constexpr std::size_t max_particles = 1200;

    /// Returns the work of one revision.
    std::size_t prepare(const Problem& problem);

    /// Moves the impulses towards the solution, and returns the revisions that it used.
    int improve(Problem& problem, int max_revisions);

private:
    struct Guess {
        double impulse;
        double side_impulse;
        double damping;
        bool pushing;
        bool sticking;
    };

    void solve_guess(const Problem& problem);
    bool revise_guess(const Problem& problem, bool may_add);
    double best_share(const Problem& problem);
    [[nodiscard]] Vec2 relative_change(const Row& row) const;
    void add_impulse(const Row& row, Vec2 impulse);

    BlockCholesky matrix_;
    Scratch<BlockCholesky::Edge> edges_;
    Scratch<double> masses_;  ///< These leave the ground out, as does `changes_`.
    Scratch<Vec2> changes_;
    Scratch<Guess> guesses_;
    double stiffness_ = 0;
};

}  // namespace tautline::physics
