#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "server/physics/scratch.hpp"
#include "server/physics/solver/chain_solver.hpp"
#include "server/physics/solver/rows.hpp"

namespace tautline::physics {

/// Solves a few contacts together with the chains that they press on. A sweep is slow at that, since it pushes a bead
/// as if it were free, and its chain then takes much of the push back.
///
/// So the strings that pull are eliminated (a Schur complement). A *push* is a contact's impulse or its side impulse,
/// and A_ij (1/kg) is the speed that a unit of push j gives push i, less what the chains take back. The pushes are
/// found by Gauss-Seidel on that small matrix, between the two halves of the chains' solve. If the second half changes
/// which strings pull, it is all done again.
class ChainContacts {
public:
    explicit ChainContacts(ChainSolver& chains) : chains_(chains) {}

    /// Returns the error, which is at most `tolerance`. Empty, with the contacts' impulses as they were, if the rows
    /// are not of this sort or do not settle. The chains must be prepared. The rest is as in `Solver::solve`.
    std::optional<double> solve(Rows& rows, double duration, double tolerance, double& budget);

private:
    /// A side impulse comes just after its contact's own.
    struct Push {
        std::uint32_t a = 0;
        std::uint32_t b = 0;
        Vec2 direction;
        double target = 0;
        double friction = 0;      ///< 0 unless it is a side impulse.
        double inverse_mass = 0;  ///< Of its ends when they are free.
        double inverse_size = 0;
        double* row_impulse = nullptr;
        double first_impulse = 0;
        double impulse = 0;
        double shortfall = 0;
        double mass = 0;                           ///< 1 / A_ii
        std::array<ChainSolver::Wake, 2> wakes{};  ///< Of a and b.
    };

    bool pick_pushes(Rows& rows);
    bool eliminate_chains(Rows& rows, bool keeps_guess);
    bool complete_chains(Rows& rows, double duration);
    void find_wakes(const Rows& rows);
    double measure(const Rows& rows);
    void fill_matrix(const Rows& rows);
    bool settle(double tolerance);
    void apply(Rows& rows);
    [[nodiscard]] double allowed(std::size_t push, double impulse) const;

    ChainSolver& chains_;
    RareScratch<Push> pushes_;
    RareScratch<double> matrix_;  ///< A, by column.
    RareScratch<double> z_;       ///< Of the wakes.
};

}  // namespace tautline::physics
