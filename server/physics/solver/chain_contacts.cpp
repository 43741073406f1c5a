#include "server/physics/solver/chain_contacts.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "server/physics/budget.hpp"

namespace tautline::physics {
namespace {

constexpr std::size_t max_pushes = 24;
constexpr int max_matrices = 4;
constexpr int max_sweeps = 60;

// Of a push's free inverse mass. Along a taut string it moves nothing, and must not be given an endless impulse.
constexpr double least_mobility = 1e-3;

}  // namespace

std::optional<double> ChainContacts::solve(Rows& rows, double duration, double tolerance, double& budget) {
    const auto is_single = [](const Chain& chain) { return chain.count == 1; };
    if (rows.chains.empty() || rows.chains_meet || !rows.coupled.rows.empty() || !rows.brakes.empty() || budget <= 0 ||
        std::ranges::any_of(rows.chains, is_single) || !pick_pushes(rows))
        return std::nullopt;
    for (int matrices = 0; matrices < max_matrices && eliminate_chains(rows, matrices > 0); ++matrices) {
        const auto pushes = static_cast<double>(pushes_.size());
        budget -= static_cast<double>(rows.string_count) * (4 + pushes + pushes * pushes / 16);
        find_wakes(rows);
        if (measure(rows) > tolerance / 4) {
            fill_matrix(rows);
            if (!settle(tolerance / 4)) break;
        }
        for (Push& push : pushes_) {
            for (ChainSolver::Wake& wake : push.wakes)
                chains_.add_impulse(std::exchange(wake, {}), z_, push.impulse - *push.row_impulse);
        }
        apply(rows);
        if (!complete_chains(rows, duration)) break;
        if (const double error = measure(rows); error <= tolerance) return error;
    }
    for (Push& push : pushes_) push.impulse = push.first_impulse;
    apply(rows);
    return std::nullopt;
}

/// False if there are none, or too many.
bool ChainContacts::pick_pushes(Rows& rows) {
    pushes_.clear();
    pushes_.expect(max_pushes + 2);
    for (Section& section : rows.sections()) {
        if (section.law().chained) continue;
        for (RowBlock& block : section.blocks()) {
            for (unsigned bits = block.near & ((1U << block.count) - 1); bits != 0; bits &= bits - 1) {
                const RowRef row{block, static_cast<std::uint32_t>(std::countr_zero(bits))};
                const auto add = [&](Vec2 direction, double target, double friction, double& impulse) {
                    pushes_.push_back({row.a(), row.b(), direction, target, friction,
                                       rows.inverse_masses[row.a()] + rows.inverse_masses[row.b()],
                                       row[&RowBlock::inverse_size], &impulse, impulse, impulse});
                };
                add(row.normal(), row[&RowBlock::target], 0, row[&RowBlock::impulse]);
                if (const double friction = row[&RowBlock::friction]; friction > 0)
                    add(perpendicular(row.normal()), 0, friction, row[&RowBlock::side_impulse]);
                if (pushes_.size() > max_pushes) return false;
            }
        }
    }
    return !pushes_.empty();
}

/// False if one has to give.
bool ChainContacts::eliminate_chains(Rows& rows, bool keeps_guess) {
    for (std::size_t chain = 0; chain < rows.chains.size(); ++chain) {
        if (!chains_.eliminate(rows, chain, keeps_guess)) return false;
    }
    return true;
}

/// False unless all are met exactly.
bool ChainContacts::complete_chains(Rows& rows, double duration) {
    for (std::size_t chain = 0; chain < rows.chains.size(); ++chain) {
        if (!chains_.complete(rows, chain, duration).exact) return false;
    }
    return true;
}

void ChainContacts::find_wakes(const Rows& rows) {
    z_.clear();
    for (Push& push : pushes_)
        push.wakes = {chains_.wake_of(rows, push.a, -push.direction, z_),
                      chains_.wake_of(rows, push.b, push.direction, z_)};
}

/// The nearest impulse to this that the push may have.
double ChainContacts::allowed(std::size_t push, double impulse) const {
    if (pushes_[push].friction == 0) return std::max(impulse, 0.0);
    const double grip = pushes_[push].friction * pushes_[push - 1].impulse;
    return std::clamp(impulse, -grip, grip);
}

/// Finds the shortfalls, with what the chains have yet to take, and returns the error that a sweep would have.
double ChainContacts::measure(const Rows& rows) {
    double error = 0;
    for (std::size_t i = 0; i < pushes_.size(); ++i) {
        Push& push = pushes_[i];
        push.shortfall = push.target - dot(push.direction, rows.velocities[push.b] - rows.velocities[push.a]);
        for (const ChainSolver::Wake& wake : push.wakes) push.shortfall += chains_.speed_taken(wake, z_);
        const double more = allowed(i, push.impulse + push.shortfall / push.inverse_mass) - push.impulse;
        error = std::max(error, std::abs(more) * push.inverse_mass * push.inverse_size);
    }
    return error;
}

void ChainContacts::fill_matrix(const Rows& rows) {
    const std::size_t count = pushes_.size();
    spend(10 * count * count);
    matrix_.expect(max_pushes * max_pushes);
    matrix_.resize(count * count);
    for (std::size_t column = 0; column < count; ++column) {
        Push& push = pushes_[column];
        const auto gain_at = [&](std::uint32_t point) {
            return ((point == push.b ? 1 : 0) - (point == push.a ? 1 : 0)) * rows.inverse_masses[point];
        };
        for (std::size_t i = 0; i <= column; ++i) {
            const Push& other = pushes_[i];
            double speed = dot(other.direction, push.direction) * (gain_at(other.b) - gain_at(other.a));
            for (const ChainSolver::Wake& wake : other.wakes) {
                for (const ChainSolver::Wake& own : push.wakes) speed -= chains_.speed_taken(wake, own, z_);
            }
            matrix_[column * count + i] = matrix_[i * count + column] = speed;
        }
        push.mass = 1 / std::max(matrix_[column * count + column], least_mobility * push.inverse_mass);
    }
}

/// Sweeps the matrix. False if the error stays over `tolerance`.
bool ChainContacts::settle(double tolerance) {
    const std::size_t count = pushes_.size();
    for (int sweep = 0; sweep < max_sweeps; ++sweep) {
        spend(count * (10 + count));
        double error = 0;
        for (std::size_t column = 0; column < count; ++column) {
            Push& push = pushes_[column];
            const double impulse = allowed(column, push.impulse + push.shortfall * push.mass);
            const double more = impulse - push.impulse;
            if (more == 0) continue;
            push.impulse = impulse;
            for (std::size_t i = 0; i < count; ++i) pushes_[i].shortfall -= matrix_[column * count + i] * more;
            error = std::max(error, std::abs(more) * push.inverse_mass * push.inverse_size);
        }
        if (error <= tolerance) return true;
    }
    return false;
}

/// Gives the rows the pushes' impulses.
void ChainContacts::apply(Rows& rows) {
    for (const Push& push : pushes_) {
        const Vec2 more = push.direction * (push.impulse - *push.row_impulse);
        rows.velocities[push.a] -= more * rows.inverse_masses[push.a];
        rows.velocities[push.b] += more * rows.inverse_masses[push.b];
        *push.row_impulse = push.impulse;
    }
}

}  // namespace tautline::physics
