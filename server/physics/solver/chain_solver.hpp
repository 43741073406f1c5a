#pragma once

#include <span>

#include "server/physics/scratch.hpp"
#include "server/physics/solver/rows.hpp"

namespace tautline::physics {

/// Meets all the demands of a chain of strings at once, whatever the masses along it.
///
/// With the symbols of Solver, a change x (N s) in the impulses meets the demands if, for each row i that pulls,
///
///     C_i x_(i-1) + D_i x_i + C_(i+1) x_(i+1) = s_i
///     D_i = w_a + w_b                               `diagonal`, 1/kg
///     C_i = -w_a n_i.n_(i-1)                        `coupling`, 1/kg
///
/// That is tridiagonal, and the Thomas algorithm solves it in one pass each way:
///
///     P_i = D_i - C_i^2 / P_(i-1)                   the pivot, no less than 1 / `stiffness_for`
///     y_i = (s_i - C_i y_(i-1)) / P_i
///     x_i = y_i - x_(i+1) C_(i+1) / P_i
///
/// A slack row has x_i = -p_i instead. Which rows pull is guessed, and revised until no impulse is negative and no
/// slack row falls short (an active-set method). If that fails, or side damping is needed, the rows are swept as well.
class ChainSolver {
public:
    struct Result {
        double change = 0;  ///< The largest change of speed, in shares of that string's length a second.
        bool exact = true;
    };

    /// Call whenever the rows' normals, masses or targets have changed. Until then a chain keeps its factorisation.
    void prepare(Rows& rows);

    /// Solves `rows.chains[number]`. `duration` (s) is that of the step, for `side_damping`.
    Result solve(Rows& rows, std::size_t number, double duration);

    /// For a chain of two strings or more that has just been solved exactly: adds to some `changes` in its points'
    /// velocities what its pulling strings would do about them.
    void answer(const Rows& rows, std::size_t number, Vec2* changes);

    /// Calls `visit(point)` for each point of a chain of two strings or more.
    template <class Visit>
    void for_each_point(const Rows& rows, std::size_t number, Visit visit) const {
        const Chain& chain = rows.chains[number];
        for (const Term& term : std::span(store_).subspan(chain.first, chain.count)) visit(term.a);
        visit(progress_[number].last_point);
    }

private:
    struct Term {
        Vec2 normal;
        double inverse_mass_a;
        double diagonal;
        double coupling;  ///< With the previous row.
        double target;
        double inverse_size;
        double hub;
        double* row_impulse;
        const double* row_side_impulse;
        std::uint32_t a;
        bool pulling;

        double inverse_pivot;
        double ratio;
        double shortfall;
        double impulse;
        double change;
    };

    struct Progress {
        std::uint32_t last_point = 0;
        double last_inverse_mass = 0;
        bool factorised = false;
        bool held = false;   ///< The factorisation did not have to let the chain give.
        bool exact = false;  ///< Nor did the last solve leave anything undone.
    };

    static const Term& next(const Term& term) { return *(&term + 1); }

    double read(const Vec2* velocities, Progress& progress);
    bool factorise(double min_pivot);
    bool substitute();
    bool revise_pulling();
    Result apply(Vec2* velocities, const Progress& progress, double duration);

    Scratch<Term> store_;  ///< By row, and one more. A chain's first coupling is 0, which also ends the one before.
    Scratch<Progress> progress_;  ///< By chain.
    std::span<Term> terms_;
};

}  // namespace tautline::physics
