#include "server/physics/solver/solver.hpp"

#include "server/physics/solver/relax.hpp"

namespace tautline::physics {
namespace {

constexpr std::size_t rows_per_solve = 12'000;  // Sweeps times rows, between the two limits below.
constexpr std::size_t fewest_sweeps = 3;
constexpr std::size_t most_sweeps = 12;
constexpr std::size_t sweeps_after_direct = 3;

constexpr int max_direct_passes = 4;
constexpr int max_revisions = 10;
constexpr int min_revisions = 4;

/// The error that is not worth a direct solve. For a few rows one is cheap; and a heap of contacts, unlike a net,
/// loses nothing by giving a little.
double tolerable_error(const Problem& problem) {
    constexpr std::size_t few_rows = 40;
    if (problem.rows.size() <= few_rows) return 10 * Solver::converged;
    return 2 * problem.string_count > problem.rows.size() ? 2e-3 : 0.1;
}

}  // namespace

double Solver::solve(Problem& problem, double& budget) {
    if (problem.rows.empty()) return 0;
    double error =
        sweep_until_converged(problem, std::clamp(rows_per_solve / problem.rows.size(), fewest_sweeps, most_sweeps));
    const double tolerable = tolerable_error(problem);
    if (error <= tolerable || budget <= 0 || problem.particles.size() > DirectSolver::max_particles) return error;

    const auto work = static_cast<double>(direct_.prepare(problem));
    budget -= work;
    for (int pass = 0; pass < max_direct_passes && error > tolerable && budget >= min_revisions * work; ++pass) {
        budget -= work * direct_.improve(problem, static_cast<int>(std::min<double>(budget / work, max_revisions)));
        error = sweep_until_converged(problem, sweeps_after_direct);
    }
    return error;
}

double Solver::sweep_until_converged(Problem& problem, std::size_t max_sweeps) {
    double error = sweep(problem);
    for (std::size_t i = 1; i < max_sweeps && error > converged; ++i) error = sweep(problem);
    return error;
}

double Solver::sweep(Problem& problem) {
    const std::span<Row> rows = problem.rows;
    double error = 0;
    for (std::size_t first = 0, last = 1; first < problem.string_count; first = last++) {
        while (last < problem.string_count && rows[last].continues_chain) ++last;
        if (last - first == 1) {
            error = std::max(error, relax(problem, rows[first]));
            continue;
        }
        const ChainSolver::Result result = chains_.solve(problem, rows.subspan(first, last - first));
        if (result.exact && last - first == rows.size()) return 0;
        error = std::max(error, result.change);
    }
    for (Row& row : rows.subspan(problem.string_count)) error = std::max(error, relax(problem, row));
    return rows.size() == 1 ? 0 : error;
}

}  // namespace tautline::physics
