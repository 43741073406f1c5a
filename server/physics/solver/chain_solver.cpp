#include "server/physics/solver/chain_solver.hpp"

#include "server/physics/solver/relax.hpp"

namespace tautline::physics {
namespace {

constexpr int max_revisions = 12;
constexpr double negligible = 1e-8;  // Of a string's length a second.
constexpr double nearly_taut = 1e-3;

}  // namespace

ChainSolver::Result ChainSolver::solve(Problem& problem, std::span<Row> chain) {
    if (terms_.size() < chain.size()) terms_.resize(chain.size());
    for (std::size_t i = 0; i < chain.size(); ++i) {
        const Row& row = chain[i];
        const double shared = problem.particles[row.a].inverse_mass;
        Term& term = terms_[i];
        term.diagonal = shared + problem.particles[row.b].inverse_mass;
        term.coupling = i == 0 ? 0 : -shared * dot(row.normal, chain[i - 1].normal);
        term.shortfall = problem.shortfall(row);
        term.pulling = row.impulse > 0 || term.shortfall * row.weight > -nearly_taut;
    }

    Result result;
    for (int revision = 0; revision < max_revisions; ++revision) {
        result.exact = eliminate(chain, 1 / problem.stiffness());
        if (revise_pulling(chain)) continue;
        for (std::size_t i = 0; i < chain.size(); ++i) {
            Row& row = chain[i];
            problem.push(row, row.normal * terms_[i].change);
            row.impulse += terms_[i].change;
            if (terms_[i].pulling)
                result.change = std::max(result.change, std::abs(terms_[i].shortfall) * row.weight);
            else
                result.change = std::max(result.change, -terms_[i].change * terms_[i].diagonal * row.weight);
        }
        if (std::ranges::none_of(
                chain, [](const Row& row) { return row.side_impulse != 0 || row.side_damping(row.impulse) > 0; }))
            return result;
        break;
    }
    result.exact = false;
    for (Row& row : chain) result.change = std::max(result.change, relax(problem, row));
    return result;
}

/// The Thomas algorithm, in which a row that is not pulling gives up its impulse. False if the chain had to give.
bool ChainSolver::eliminate(std::span<const Row> chain, double min_pivot) {
    bool exact = true;
    double ratio = 0;
    double change = 0;
    for (std::size_t i = 0; i < chain.size(); ++i) {
        Term& term = terms_[i];
        if (term.pulling) {
            const double pivot = term.diagonal - term.coupling * ratio;
            exact = exact && pivot >= min_pivot;
            const double inverse = 1 / std::max(pivot, min_pivot);
            change = (term.shortfall - term.coupling * change) * inverse;
            ratio = i + 1 < chain.size() ? terms_[i + 1].coupling * inverse : 0;
        } else {
            change = -chain[i].impulse;
            ratio = 0;
        }
        term.ratio = ratio;
        term.change = change;
    }
    for (std::size_t i = chain.size() - 1; i-- > 0;) terms_[i].change -= terms_[i].ratio * terms_[i + 1].change;
    return exact;
}

bool ChainSolver::revise_pulling(std::span<const Row> chain) {
    bool revised = false;
    for (std::size_t i = 0; i < chain.size(); ++i) {
        Term& term = terms_[i];
        bool pulling = chain[i].impulse + term.change >= 0;
        if (!term.pulling) {
            double gained = term.diagonal * term.change;
            if (i > 0) gained += term.coupling * terms_[i - 1].change;
            if (i + 1 < chain.size()) gained += terms_[i + 1].coupling * terms_[i + 1].change;
            pulling = (term.shortfall - gained) * chain[i].weight > negligible;
        }
        revised = revised || pulling != term.pulling;
        term.pulling = pulling;
    }
    return revised;
}

}  // namespace tautline::physics
