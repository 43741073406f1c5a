#include "server/physics/solver/direct_solver.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "server/physics/budget.hpp"
#include "server/physics/geometry/polynomial.hpp"
#include "server/physics/solver/row_block.hpp"
#include "server/physics/solver/string_law.hpp"

namespace tautline::physics {
namespace {

constexpr double max_condition = 1e13;  // Stiffness over the lightest mass; past this, doubles lose that mass.
constexpr double negligible = 1e-6;     // Of a link's size a second.
constexpr double nearly_closed = 1e-3;
constexpr double friction_agreement = 1e-2;
constexpr double damping_agreement = 0.1;
constexpr int revisions_that_only_drop = 3;  // So that a guess that will not settle still ends with no row pulling.

constexpr std::size_t max_edges = 20'000;  // A route joins each two of its bodies.
constexpr double max_length_ratio = 100;   // Up to which a shorter coupled row is stiffer.

/// Calls `visit(one term, a later one)`.
template <class Visit>
void for_each_pair(std::span<const Term> terms, Visit visit) {
    for (std::size_t second = 1; second < terms.size(); ++second) {
        for (const Term& first : terms.first(second)) visit(first, terms[second]);
    }
}

}  // namespace

double DirectSolver::stiffness_among(std::span<const double> masses) {
    double total = 0;
    for (const double mass : masses) total += mass < out_of_reach ? mass : 0;
    return std::min(stiffness_for(total), max_condition * std::ranges::min(masses));
}

std::size_t DirectSolver::prepare(const Problem& problem) {
    masses_.resize(problem.particles.size() - 1);
    for (std::size_t i = 0; i < masses_.size(); ++i)
        masses_[i] = std::min(1 / problem.particles[i + 1].inverse_mass, out_of_reach);
    stiffness_ = stiffness_among(masses_);
    edges_.clear();
    for (const Row& row : problem.rows) {
        const auto [low, high] = std::minmax(row.a, row.b);
        edges_.emplace_back(low == 0 ? BlockCholesky::fixed : low - 1, high - 1);
    }
    for (const CoupledRow& row : problem.coupled.rows) {
        for_each_pair(problem.coupled.terms_of(row), [&](const Term& first, const Term& second) {
            edges_.emplace_back(first.point - 1, second.point - 1);
        });
        if (edges_.size() > max_edges) return BlockCholesky::max_work + 1;
    }
    matrix_.analyse(static_cast<std::uint32_t>(masses_.size()), edges_);
    // As if the layout were new, since whether it is depends on what this thread did before.
    spend(2 * matrix_.work() + masses_.size() * masses_.size() / 8);
    return matrix_.work() + 6 * (edges_.size() + problem.coupled.rows.size());
}

int DirectSolver::improve(Problem& problem, int max_revisions, Start start) {
    guesses_.clear();
    for (const Row& row : problem.rows) {
        const bool pushing =
            start == Start::all_push || row.impulse > 0 || problem.shortfall(row) * row.weight > -nearly_closed;
        const bool sticking = std::abs(row.side_impulse) < row.friction * row.impulse;
        guesses_.push_back({row.impulse, row.side_impulse, side_damping(row.impulse * row.lean, row.mass / row.hub),
                            pushing, sticking});
    }
    guess_brakes(problem);
    guess_coupled(problem, start);
    int revisions = 0;
    bool settled = false;
    while (!settled && revisions < max_revisions) {
        spend(3 * matrix_.work() + 25 * (edges_.size() + coupled_guesses_.size()) + 20 * masses_.size());
        solve_guess(problem);
        ++revisions;
        const bool may_add = revisions + revisions_that_only_drop <= max_revisions;
        settled = !revise_guess(problem, may_add);
        if (revise_brakes(problem, may_add)) settled = false;
        if (revise_coupled(problem, may_add)) settled = false;
    }
    const double share = settled ? 1 : best_share(problem);
    for (std::size_t i = 0; i < guesses_.size(); ++i) {
        Row& row = problem.rows[i];
        const Guess& guess = guesses_[i];
        problem.set_impulses(row, guess.impulse + (1 - share) * (row.impulse - guess.impulse),
                             guess.side_impulse + (1 - share) * (row.side_impulse - guess.side_impulse));
    }
    for (std::size_t i = 0; i < coupled_guesses_.size(); ++i) {
        CoupledRow& row = problem.coupled.rows[i];
        problem.set_impulse(row,
                            coupled_guesses_[i].impulse + (1 - share) * (row.impulse - coupled_guesses_[i].impulse));
    }
    return revisions;
}

Vec2 DirectSolver::relative_change(const Row& row) const {
    return (row.b == 0 ? Vec2{} : changes_[row.b - 1]) - (row.a == 0 ? Vec2{} : changes_[row.a - 1]);
}

void DirectSolver::add_impulse(const Row& row, Vec2 impulse) {
    if (row.a != 0) changes_[row.a - 1] -= impulse;
    if (row.b != 0) changes_[row.b - 1] += impulse;
}

/// Leaves the change in each particle's velocity in `changes_`.
void DirectSolver::solve_guess(const Problem& problem) {
    matrix_.start(masses_);
    changes_.assign(masses_.size(), {});
    for (std::size_t i = 0; i < guesses_.size(); ++i) {
        const Row& row = problem.rows[i];
        const Guess& guess = guesses_[i];
        double push = guess.impulse - row.impulse;
        double side = guess.side_impulse - row.side_impulse;
        if (guess.pushing) {
            matrix_.add_spring(i, row.normal, stiffness_);
            push += stiffness_ * problem.shortfall(row);
        }
        if (guess.sticking) {
            matrix_.add_spring(i, perpendicular(row.normal), stiffness_);
            side -= stiffness_ * cross(row.normal, problem.relative_velocity(row));
        }
        if (row.lean > 0) {
            matrix_.add_spring(i, perpendicular(row.normal), guess.damping);
            side = -row.side_impulse - guess.damping * cross(row.normal, problem.relative_velocity(row));
        }
        add_impulse(row, row.normal * push + perpendicular(row.normal) * side);
    }
    for (std::size_t i = problem.first_brake(); i < guesses_.size(); ++i) {
        const Guess& guess = guesses_[i];
        if (guess.sticking) continue;
        const Vec2 impulse{guess.impulse, guess.side_impulse};
        const Vec2 across = perpendicular(impulse) / length(impulse);
        matrix_.add_spring(i, across, guess.damping);
        add_impulse(problem.rows[i],
                    across * (-guess.damping * dot(across, problem.relative_velocity(problem.rows[i]))));
    }
    add_coupled(problem);
    matrix_.factorise();
    matrix_.solve(changes_);
}

void DirectSolver::guess_coupled(const Problem& problem, Start start) {
    double longest = never;
    for (const CoupledRow& row : problem.coupled.rows) longest = std::min(longest, row.inverse_size);
    coupled_guesses_.clear();
    for (const CoupledRow& row : problem.coupled.rows) {
        const double stiffness = stiffness_ * std::min(row.inverse_size / longest, max_length_ratio);
        const bool acting =
            !row.only_pulls || row.impulse > 0 || problem.shortfall(row) * row.inverse_size > -nearly_closed;
        const bool forgets = start == Start::afresh && row.is_rigid();
        coupled_guesses_.push_back({forgets ? 0 : row.impulse, 1 / (1 / stiffness + row.softness), acting});
    }
    coupled_error_ = start == Start::afresh ? never : 0;
}

void DirectSolver::add_coupled(const Problem& problem) {
    std::size_t edge = problem.rows.size();
    for (std::size_t i = 0; i < coupled_guesses_.size(); ++i) {
        const CoupledRow& row = problem.coupled.rows[i];
        const CoupledGuess& guess = coupled_guesses_[i];
        const double stiffness = guess.acting ? guess.stiffness : 0;
        const double push =
            guess.impulse - row.impulse + stiffness * (problem.shortfall(row) - row.softness * guess.impulse);
        for (const Term& term : problem.coupled.terms_of(row)) {
            matrix_.add_own(term.point - 1, term.direction, stiffness);
            changes_[term.point - 1] += term.direction * push;
        }
        for_each_pair(problem.coupled.terms_of(row), [&](const Term& first, const Term& second) {
            matrix_.add_mutual(edge++, first.direction, second.direction, stiffness);
        });
    }
}

/// As `revise_guess`.
bool DirectSolver::revise_coupled(const Problem& problem, bool may_add) {
    bool revised = false;
    double error = 0;
    for (std::size_t i = 0; i < coupled_guesses_.size(); ++i) {
        const CoupledRow& row = problem.coupled.rows[i];
        CoupledGuess& guess = coupled_guesses_[i];
        double shortfall = problem.shortfall(row) - row.softness * guess.impulse;
        for (const Term& term : problem.coupled.terms_of(row))
            shortfall -= dot(term.direction, changes_[term.point - 1]);
        if (!guess.acting) {
            guess.acting = may_add && shortfall * row.inverse_size > negligible;
            revised = revised || guess.acting;
            continue;
        }
        guess.impulse += guess.stiffness * shortfall;
        if (row.softness == 0) error = std::max(error, std::abs(shortfall) * row.inverse_size);
        if (!row.only_pulls || guess.impulse >= 0) continue;
        guess = {0, guess.stiffness, false};
        revised = true;
    }
    const bool is_gaining = may_add && error > negligible / 10 && error < coupled_error_ / 2;
    if (coupled_error_ > 0) coupled_error_ = revised ? never : error;
    return revised || is_gaining;
}

/// Reads the impulses off the answer, cuts them to what is allowed, and says whether the guess was wrong.
bool DirectSolver::revise_guess(const Problem& problem, bool may_add) {
    bool revised = false;
    for (std::size_t i = 0, count = problem.first_brake(); i < count; ++i) {
        const Row& row = problem.rows[i];
        Guess& guess = guesses_[i];
        const Vec2 change = relative_change(row);
        const double shortfall = problem.shortfall(row) - dot(row.normal, change);
        if (!guess.pushing) {
            guess.pushing = may_add && shortfall * row.weight > negligible;
            revised = revised || guess.pushing;
            continue;
        }
        guess.impulse += stiffness_ * shortfall;
        if (guess.impulse < 0) {
            revised = revised || -guess.impulse * row.weight > negligible * row.mass;
            guess = {};
            continue;
        }
        const double slip = cross(row.normal, problem.relative_velocity(row) + change);
        if (row.lean > 0) {
            guess.side_impulse = -guess.damping * slip;
            const double damping = side_damping(guess.impulse * row.lean, row.mass / row.hub);
            revised = revised || std::abs(damping - guess.damping) > damping_agreement * (damping + row.mass / row.hub);
            guess.damping = damping;
        }
        if (row.friction == 0) continue;
        const double grip = row.friction * guess.impulse;
        if (guess.sticking) {
            const double needed = guess.side_impulse - stiffness_ * slip;
            guess.side_impulse = std::clamp(needed, -grip, grip);
            guess.sticking = std::abs(needed) <= grip;
            revised = revised || !guess.sticking;
        } else if ((slip * guess.side_impulse >= 0 ||
                    std::abs(guess.side_impulse - slip * row.mass) < (1 - friction_agreement) * grip) &&
                   may_add) {
            guess.side_impulse = std::clamp(guess.side_impulse, -grip, grip);
            guess.sticking = true;
            revised = true;
        } else {
            const double sliding = std::copysign(grip, guess.side_impulse == 0 ? -slip : guess.side_impulse);
            revised = revised || std::abs(sliding - guess.side_impulse) > friction_agreement * grip;
            guess.side_impulse = sliding;
        }
    }
    return revised;
}

void DirectSolver::guess_brakes(const Problem& problem) {
    for (std::size_t i = problem.first_brake(); i < guesses_.size(); ++i) {
        const Row& row = problem.rows[i];
        const double limit = problem.brake_limits[i - problem.first_brake()];
        const Vec2 velocity = problem.relative_velocity(row);
        const bool holds = !(dot(velocity, {row.impulse, row.side_impulse}) < 0);
        guesses_[i] = {row.impulse, row.side_impulse, holds ? 0 : std::min(limit / length(velocity), stiffness_), holds,
                       holds};
    }
}

/// As `revise_guess`.
bool DirectSolver::revise_brakes(const Problem& problem, bool may_add) {
    bool revised = false;
    for (std::size_t i = problem.first_brake(); i < guesses_.size(); ++i) {
        const Row& row = problem.rows[i];
        Guess& guess = guesses_[i];
        const double limit = problem.brake_limits[i - problem.first_brake()];
        const Vec2 velocity = problem.relative_velocity(row) + relative_change(row);
        const Vec2 guessed{guess.impulse, guess.side_impulse};
        const Vec2 across = perpendicular(guessed) / limit;
        Vec2 needed =
            guessed - (guess.sticking ? velocity * stiffness_ : across * (guess.damping * dot(across, velocity)));
        const bool holds = guess.sticking ? length(needed) <= limit : may_add && dot(velocity, guessed) >= 0;
        if (!holds || !guess.sticking) needed = needed * (limit / length(needed));
        revised =
            revised || holds != guess.sticking || (!holds && length(needed - guessed) > friction_agreement * limit);
        // One that has only just let go has no speed to go by.
        const double damping = guess.sticking ? row.mass : std::min(limit / length(velocity), stiffness_);
        guess = {needed.x, needed.y, damping, holds, holds};
    }
    return revised;
}

/// How far towards an unsettled guess to go: the share that leaves the least kinetic energy, given the targets.
double DirectSolver::best_share(const Problem& problem) {
    changes_.assign(masses_.size(), {});
    double slope = 0;
    for (std::size_t i = 0; i < guesses_.size(); ++i) {
        const Row& row = problem.rows[i];
        const double push = guesses_[i].impulse - row.impulse;
        const double side = guesses_[i].side_impulse - row.side_impulse;
        add_impulse(row, row.normal * push + perpendicular(row.normal) * side);
        slope += push * problem.shortfall(row) - side * cross(row.normal, problem.relative_velocity(row));
    }
    double curvature = 0;
    for (std::size_t i = 0; i < coupled_guesses_.size(); ++i) {
        const CoupledRow& row = problem.coupled.rows[i];
        const double push = coupled_guesses_[i].impulse - row.impulse;
        for (const Term& term : problem.coupled.terms_of(row)) changes_[term.point - 1] += term.direction * push;
        slope += push * (problem.shortfall(row) - row.softness * row.impulse);
        curvature += push * push * row.softness;
    }
    for (std::size_t i = 0; i < masses_.size(); ++i) curvature += length_squared(changes_[i]) / masses_[i];
    return curvature > 0 ? std::clamp(slope / curvature, 0.0, 1.0) : 0;
}

}  // namespace tautline::physics
