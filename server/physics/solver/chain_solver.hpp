#pragma once

#include <array>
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

    /// `solve` in two halves, for a chain of two strings or more, so that other impulses can be weighed in between. The
    /// first finds y, and is false if the chain has to give. `keeps_guess` takes the rows that pull from the last
    /// solve.
    bool eliminate(Rows& rows, std::size_t number, bool keeps_guess);
    Result complete(Rows& rows, std::size_t number, double duration);

    /// What a unit impulse on a point adds to its chain's shortfalls: r, in the rows on either side of it. Its *wake*
    /// is that as the elimination carries it on, from row `first` up to `last`:
    ///
    ///     z_i = r_i - z_(i-1) C_i / P_(i-1)
    struct Wake {
        std::uint32_t first = 0;
        std::uint32_t last = 0;
        std::size_t start = 0;  ///< Of z, in the list that it was added to.
        std::array<double, 2> shortfalls{};
    };

    // These four are for between the halves. A point of no chain has an empty wake.
    Wake wake_of(const Rows& rows, std::uint32_t point, Vec2 direction, Scratch<double>& z) const;

    /// m/s that the point will lose along its direction when the chain is completed: sum(z y).
    [[nodiscard]] double speed_taken(const Wake& wake, std::span<const double> z) const;

    /// 1/kg: what each N s of the other adds to that, sum(z z' / P).
    [[nodiscard]] double speed_taken(const Wake& wake, const Wake& other, std::span<const double> z) const;

    /// Allows for an impulse (N s) that the point has been given.
    void add_impulse(const Wake& wake, std::span<const double> z, double impulse);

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

    /// Where a point is: in which chain, and how many strings along it.
    struct Place {
        std::uint32_t chain = 0;
        std::uint32_t knot = 0;
    };

    class Elimination;

    static const Term& next(const Term& term) { return *(&term + 1); }

    double eliminate(const Rows& rows, Progress& progress, bool keeps_guess);
    void eliminate_again(const Rows& rows, Progress& progress);
    bool substitute();
    bool revise_pulling();
    Result apply(Vec2* velocities, const Progress& progress, double duration);
    std::span<Term> terms_of(const Chain& chain) { return std::span(store_).subspan(chain.first, chain.count); }

    Scratch<Term> store_;  ///< By row, and one more. A chain's first coupling is 0, which also ends the one before.
    Scratch<Progress> progress_;  ///< By chain.
    Scratch<Place> places_;       ///< By point; counts only where its chain has that point there.
    std::span<Term> terms_;
};

}  // namespace tautline::physics
