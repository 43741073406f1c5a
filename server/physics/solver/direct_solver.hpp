#pragma once

#include <cstdint>

#include "server/physics/scratch.hpp"
#include "server/physics/solver/block_cholesky.hpp"
#include "server/physics/solver/problem.hpp"

namespace tautline::physics {

/// Solves all of a problem's rows together, for what sweeps are slow at: nets, hubs, wedges, heavy on light.
///
/// It is the method of multipliers, or augmented Lagrangian: each row that pushes is a very stiff spring on top of a
/// guess at its impulse. With the symbols of Solver, M the masses (kg), g the guesses (N s), K the stiffness (kg; see
/// `stiffness_for`) and J the matrix that turns the velocities into the rows' n.u, one revision is
///
///     (M + K J^T J) dv = J^T (g - p + K s)
///     g' = g + K (s - J dv)
///
/// A row that sticks adds a like spring along t, for q and with a shortfall of -t.u. A string adds one of stiffness d.
/// A brake that holds adds both; one that slips adds a spring across its impulse, of its limit over its speed.
/// A coupled row has its own softness in series with K.
/// The matrix is positive definite however redundant the rows are. Which rows push, stick and slide is guessed from the
/// present impulses, and revised where g' is negative, friction is past its limit or an open row falls short.
class DirectSolver {
public:
    static constexpr std::size_t max_particles = 1200;

    /// kg: K for particles of these masses.
    static double stiffness_among(std::span<const double> masses);

    /// Returns the work of one revision.
    std::size_t prepare(const Problem& problem);

    /// The first guess.
    enum class Start : std::uint8_t {
        warm,      ///< The present impulses.
        all_push,  ///< The same, but that every row pushes.
        /// That rigid coupled rows have none. Where they are more than the bodies need, they then share the load as
        /// bars of one stock would.
        afresh,
    };

    /// Moves the impulses towards the solution, and returns the revisions that it used.
    int improve(Problem& problem, int max_revisions, Start start);

private:
    struct Guess {
        double impulse;
        double side_impulse;
        double damping;
        bool pushing;
        bool sticking;
    };

    struct CoupledGuess {
        double impulse;
        double stiffness;
        bool acting;
    };

    void guess_coupled(const Problem& problem, Start start);
    void add_coupled(const Problem& problem);
    bool revise_coupled(const Problem& problem, bool may_add);
    void solve_guess(const Problem& problem);
    bool revise_guess(const Problem& problem, bool may_add);
    void guess_brakes(const Problem& problem);
    bool revise_brakes(const Problem& problem, bool may_add);
    double best_share(const Problem& problem);
    [[nodiscard]] Vec2 relative_change(const Row& row) const;
    void add_impulse(const Row& row, Vec2 impulse);

    BlockCholesky matrix_;
    Scratch<BlockCholesky::Edge> edges_;
    Scratch<double> masses_;  ///< These leave the ground out, as does `changes_`.
    Scratch<Vec2> changes_;
    Scratch<Guess> guesses_;
    RareScratch<CoupledGuess> coupled_guesses_;
    double stiffness_ = 0;
    double coupled_error_ = 0;  ///< After the last revision. A further one is worth while only if it fell fast.
};

}  // namespace tautline::physics
