#include "server/physics/solver/chain_contacts.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "server/physics/budget.hpp"

namespace tautline::physics {
namespace {

constexpr std::size_t max_pushes = 24;
constexpr int max_matrices = 3;
constexpr int max_sweeps = 60;
constexpr std::uint32_t no_chain = ~0U;

// Of a push's free inverse mass. Along a taut string it moves nothing, and must not be given an endless impulse.
constexpr double least_mobility = 1e-3;

}  // namespace

std::optional<double> ChainContacts::solve(Rows& rows, double duration, double tolerance, double& budget) {
    const auto is_single = [](const Chain& chain) { return chain.count == 1; };
    if (rows.chains.empty() || rows.chains_meet || !rows.coupled.rows.empty() || !rows.brakes.empty() || budget <= 0 ||
        std::ranges::any_of(rows.chains, is_single) || !pick_pushes(rows))
        return std::nullopt;
    for (int matrices = 0; solve_chains(rows, duration); ++matrices) {
        budget -= static_cast<double>(rows.string_count * (4 + pushes_.size()));
        if (const double error = measure(rows); error <= tolerance) return error;
        if (matrices == max_matrices) break;
        if (matrices == 0) find_chains(rows);
        fill_matrix(rows);
        if (!settle(tolerance / 4)) break;
        apply(rows);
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

/// False unless all are met exactly.
bool ChainContacts::solve_chains(Rows& rows, double duration) {
    for (std::size_t chain = 0; chain < rows.chains.size(); ++chain) {
        if (!chains_.solve(rows, chain, duration).exact) return false;
    }
    return true;
}

/// The nearest impulse to this that the push may have.
double ChainContacts::allowed(std::size_t push, double impulse) const {
    if (pushes_[push].friction == 0) return std::max(impulse, 0.0);
    const double grip = pushes_[push].friction * pushes_[push - 1].impulse;
    return std::clamp(impulse, -grip, grip);
}

/// Finds the shortfalls, and returns the error that a sweep would have.
double ChainContacts::measure(const Rows& rows) {
    double error = 0;
    for (std::size_t i = 0; i < pushes_.size(); ++i) {
        Push& push = pushes_[i];
        push.shortfall = push.target - dot(push.direction, rows.velocities[push.b] - rows.velocities[push.a]);
        const double more = allowed(i, push.impulse + push.shortfall / push.inverse_mass) - push.impulse;
        error = std::max(error, std::abs(more) * push.inverse_mass * push.inverse_size);
    }
    return error;
}

void ChainContacts::find_chains(Rows& rows) {
    changes_.assign(rows.velocities.size(), {});  // A solve that ran out of budget may have left some.
    chain_of_.resize(rows.velocities.size());
    for (const Push& push : pushes_) chain_of_[push.a] = chain_of_[push.b] = no_chain;
    for (std::uint32_t chain = 0; chain < rows.chains.size(); ++chain)
        chains_.for_each_point(rows, chain, [&](std::uint32_t point) { chain_of_[point] = chain; });
}

void ChainContacts::fill_matrix(Rows& rows) {
    const std::size_t count = pushes_.size();
    spend(4 * count * count);
    matrix_.expect(max_pushes * max_pushes);
    matrix_.resize(count * count);
    for (std::size_t column = 0; column < count; ++column) {
        Push& push = pushes_[column];
        const auto chain_at = [&](std::uint32_t end) {
            return rows.inverse_masses[end] > 0 ? chain_of_[end] : no_chain;
        };
        const auto for_each_chain = [&](auto visit) {
            if (chain_at(push.a) != no_chain) visit(chain_at(push.a));
            if (chain_at(push.b) != no_chain && chain_at(push.b) != chain_at(push.a)) visit(chain_at(push.b));
        };
        changes_[push.a] = push.direction * -rows.inverse_masses[push.a];
        changes_[push.b] = push.direction * rows.inverse_masses[push.b];
        for_each_chain([&](std::uint32_t chain) { chains_.answer(rows, chain, changes_.data()); });
        for (std::size_t i = 0; i < count; ++i)
            matrix_[column * count + i] = dot(pushes_[i].direction, changes_[pushes_[i].b] - changes_[pushes_[i].a]);
        push.mass = 1 / std::max(matrix_[column * count + column], least_mobility * push.inverse_mass);

        changes_[push.a] = changes_[push.b] = {};
        for_each_chain([&](std::uint32_t chain) {
            chains_.for_each_point(rows, chain, [&](std::uint32_t point) { changes_[point] = {}; });
        });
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
