#include "server/physics/solver/direct_solver.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "server/physics/budget.hpp"
#include "server/physics/solver/string_law.hpp"

namespace tautline::physics {
namespace {

constexpr double max_condition = 1e13;  // Stiffness over the lightest mass; past this, doubles lose that mass.
constexpr double negligible = 1e-6;     // Of a link's size a second.
constexpr double nearly_closed = 1e-3;
constexpr double friction_agreement = 1e-2;
constexpr double damping_agreement = 0.1;
constexpr int revisions_that_only_drop = 3;  // So that a guess that will not settle still ends with no row pulling.

}  // namespace

std::size_t DirectSolver::prepare(const Problem& problem) {
    masses_.resize(problem.particles.size() - 1);
    for (std::size_t i = 0; i < masses_.size(); ++i) masses_[i] = 1 / problem.particles[i + 1].inverse_mass;
    stiffness_ = std::min(stiffness_for(std::accumulate(masses_.begin(), masses_.end(), 0.0)),
                          max_condition * std::ranges::min(masses_));
    edges_.clear();
    for (const Row& row : problem.rows) {
        const auto [low, high] = std::minmax(row.a, row.b);
        edges_.emplace_back(low == 0 ? BlockCholesky::fixed : low - 1, high - 1);
    }
    matrix_.analyse(static_cast<std::uint32_t>(masses_.size()), edges_);
    // As if the layout were new, since whether it is depends on what this thread did before.
    spend(2 * matrix_.work() + masses_.size() * masses_.size() / 8);
    return matrix_.work() + 6 * edges_.size();
}

int DirectSolver::improve(Problem& problem, int max_revisions, bool all_push) {
    guesses_.clear();
    for (const Row& row : problem.rows) {
        const bool pushing = all_push || row.impulse > 0 || problem.shortfall(row) * row.weight > -nearly_closed;
        const bool sticking = std::abs(row.side_impulse) < row.friction * row.impulse;
        guesses_.push_back({row.impulse, row.side_impulse, side_damping(row.impulse * row.lean, row.mass / row.hub),
                            pushing, sticking});
    }
    guess_brakes(problem);
    int revisions = 0;
    bool settled = false;
    while (!settled && revisions < max_revisions) {
        spend(3 * matrix_.work() + 25 * guesses_.size() + 20 * masses_.size());
        solve_guess(problem);
        ++revisions;
        const bool may_add = revisions + revisions_that_only_drop <= max_revisions;
        settled = !revise_guess(problem, may_add);
        if (revise_brakes(problem, may_add)) settled = false;
    }
    const double share = settled ? 1 : best_share(problem);
    for (std::size_t i = 0; i < guesses_.size(); ++i) {
        Row& row = problem.rows[i];
        const Guess& guess = guesses_[i];
        problem.set_impulses(row, guess.impulse + (1 - share) * (row.impulse - guess.impulse),
                             guess.side_impulse + (1 - share) * (row.side_impulse - guess.side_impulse));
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
    matrix_.factorise();
    matrix_.solve(changes_);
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
    for (std::size_t i = 0; i < masses_.size(); ++i) curvature += length_squared(changes_[i]) / masses_[i];
    return curvature > 0 ? std::clamp(slope / curvature, 0.0, 1.0) : 0;
}

}  // namespace tautline::physics
