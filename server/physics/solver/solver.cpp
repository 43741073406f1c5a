#include "server/physics/solver/solver.hpp"

#include <cassert>
#include <utility>

#include "server/physics/budget.hpp"
#include "server/physics/solver/contact_sweep.hpp"
#include "server/physics/solver/string_law.hpp"

namespace tautline::physics {
namespace {

constexpr std::size_t rows_per_solve = 24'000;  // Sweeps times rows, between the two limits below.
constexpr std::size_t fewest_sweeps = 3;
constexpr std::size_t most_sweeps = 12;
constexpr std::size_t sweeps_after_direct = 2;
constexpr double good_progress = 0.5;  // The share of the error that a sweep leaves.

// A heap of more rows than this is never near to converging, and what is slow to settle in it is the smooth part of the
// error. One sweep that overshoots and one that does not leave less of that than three plain ones.
constexpr std::size_t large_heap = rows_per_solve / fewest_sweeps;
constexpr double over_relaxation = 1.7;

// Work is counted in contacts swept, each of which costs about as much as a block product of the direct solver.
constexpr std::size_t string_work = 6;
constexpr double least_direct_work = 8;  // For each row, in a revision.

constexpr std::size_t max_direct_rows = 6'000;
constexpr int max_direct_passes = 4;
constexpr int max_revisions = 10;
constexpr int min_revisions = 4;

/// The error that is not worth a direct solve. For a few rows one is cheap; and a heap of contacts, unlike a net,
/// loses nothing by giving a little.
double tolerable_error(const Rows& rows) {
    constexpr std::size_t few_rows = 48;
    if (rows.count <= few_rows) return 10 * Solver::converged;
    return 4 * rows.tie_count() > rows.count ? 2e-3 : 0.1;
}

template <class Visit>
void for_each_near_row(Rows& rows, Visit visit) {
    rows.for_each_row([&](const RowRef& row, const RowLaw& law) {
        if (law.chained || row.is_near()) visit(row, law.chained);
    });
}

[[maybe_unused]] bool only_pushes(const Rows& rows) {
    const auto pulls = [](const RowBlock& block) {
        return std::ranges::any_of(block.impulse, [](double impulse) { return impulse < 0; });
    };
    return std::ranges::none_of(rows.sections(),
                                [&](const Section& it) { return std::ranges::any_of(it.blocks(), pulls); });
}

/// For a large heap. Each region has both of its sweeps while it is in the cache, and the borders have one before and
/// one after. Walls are never over-relaxed, since they have the last word.
double sweep_twice(Rows& rows) {
    const auto sweep = [&](Section& section, double relaxation = 1) {
        spend(section.pass_work());
        return sweep_contacts(section.blocks(), rows.inverse_masses.data(), rows.velocities.data(), relaxation);
    };
    sweep(rows.borders(), over_relaxation);
    Greatest error = rows.regions.sum([&](std::size_t region) {
        sweep(rows.contacts(region), over_relaxation);
        sweep(rows.walls(region));
        return Greatest{sweep(rows.contacts(region))};
    });
    error += {sweep(rows.borders())};
    for (std::size_t region = 0; region < rows.regions.count(); ++region) error += {sweep(rows.walls(region))};
    return error.value;
}

}  // namespace

double Solver::solve(Rows& rows, double duration, double& budget) {
    if (rows.count == 0) return 0;
    assert(duration > 0 && "a step takes time");
    duration_ = duration;
    spend(10 * rows.string_count);
    chains_.prepare(rows);
    if (const std::optional<double> left = chain_contacts_.solve(rows, duration, converged, budget)) return *left;
    if (!rows.brakes.empty()) sweep_brakes(rows.brakes, rows.velocities.data());
    const auto sweep_work = static_cast<double>(rows.count + (string_work - 1) * rows.tie_count());
    if (rows.count > large_heap && rows.tie_count() == 0 && rows.brakes.empty()) {
        budget -= 2 * sweep_work;
        return sweep_twice(rows);
    }
    std::size_t sweeps = 0;
    double error = never;
    const auto sweep_while = [&](auto wanted) {
        for (double last = never; error > converged && wanted(last); ++sweeps) {
            last = std::exchange(error, sweep(rows));
            budget -= sweep_work;
        }
    };
    // Sweeps are hopeless in a frame of rods, and would leave it with stresses that depend on their order.
    if (std::ranges::count_if(rows.coupled.rows, &CoupledRow::is_rigid) > 1) solve_directly(rows, true, budget);

    const std::size_t most = std::clamp(rows_per_solve / rows.count, fewest_sweeps, most_sweeps);
    sweep_while([&](double last) { return sweeps < fewest_sweeps || (sweeps < most && error < good_progress * last); });

    const double tolerable = tolerable_error(rows);
    for (int pass = 0; pass < max_direct_passes && error > tolerable && solve_directly(rows, false, budget); ++pass) {
        error = never;
        sweep_while([&, until = sweeps + sweeps_after_direct](double) { return sweeps < until; });
    }
    sweep_while([&](double) { return sweeps < most && budget > 0; });
    assert(only_pushes(rows) && "no row has a negative impulse");
    return error;
}

/// False if the rows are too many, or the budget too small.
bool Solver::solve_directly(Rows& rows, bool only_coupled, double& budget) {
    const std::size_t count = only_coupled ? rows.coupled.rows.size() : rows.count;
    if (count > max_direct_rows || budget < min_revisions * least_direct_work * static_cast<double>(count))
        return false;
    pick_rows(rows, only_coupled);
    if (problem_.particles.size() == 1 || problem_.particles.size() > DirectSolver::max_particles) return false;
    // Rows that share no point need only a sweep.
    if (only_coupled && problem_.particles.size() > problem_.coupled.terms.size()) return false;
    problem_.brake_limits.clear();
    if (!only_coupled) pick_brakes(rows);
    const auto work = static_cast<double>(direct_.prepare(problem_));
    budget -= work;
    if (budget < min_revisions * work || work > BlockCholesky::max_work) return false;
    const auto revisions = static_cast<int>(std::min<double>(budget / work, max_revisions));
    budget -= work * direct_.improve(problem_, revisions,
                                     only_coupled ? DirectSolver::Start::afresh : DirectSolver::Start::warm);
    put_back(rows, only_coupled);
    return true;
}

double Solver::sweep(Rows& rows) {
    const auto sweep_section = [&](Section& section) {
        if (!section.law().chained) {
            return Greatest{sweep_contacts(section.blocks(), rows.inverse_masses.data(), rows.velocities.data())};
        }
        Greatest error;
        for (std::size_t chain = 0; chain < rows.chains.size(); ++chain) {
            const ChainSolver::Result result = chains_.solve(rows, chain, duration_);
            if (rows.chains_meet || !result.exact) error += {result.change};
        }
        return error;
    };
    double error = rows.coupled.rows.empty()
                       ? 0
                       : rows.coupled.sweep(rows.inverse_masses, rows.velocities, stiffness_for(rows.total_mass));
    error = std::max(error, rows.sum_over_sections(sweep_section).value);
    return rows.brakes.empty() ? error : std::max(error, sweep_brakes(rows.brakes, rows.velocities.data()));
}

void Solver::pick_rows(Rows& rows, bool only_coupled) {
    problem_.particles.assign(1, {});
    problem_.rows.clear();
    points_.assign(1, 0);
    if (particles_.size() < rows.velocities.size()) particles_.resize(rows.velocities.size());
    const auto particle_for = [&](std::uint32_t point) {
        const double inverse_mass = rows.inverse_masses[point];
        if (inverse_mass == 0 && rows.velocities[point] == Vec2{}) return 0U;
        std::uint32_t& particle = particles_[point];
        if (particle >= points_.size() || points_[particle] != point) {
            particle = static_cast<std::uint32_t>(points_.size());
            points_.push_back(point);
            problem_.particles.push_back({rows.velocities[point], inverse_mass});
        }
        return particle;
    };
    problem_.coupled.clear();
    for (const CoupledRow& row : rows.coupled.rows) {
        if (!row.acts) continue;
        problem_.coupled.rows.add(row);
        CoupledRow& copy = problem_.coupled.rows.back();
        copy.first = static_cast<std::uint32_t>(problem_.coupled.terms.size());
        for (const Term& term : rows.coupled.terms_of(row)) {
            if (const std::uint32_t particle = particle_for(term.point))
                problem_.coupled.terms.add({particle, term.direction});
        }
        copy.count = static_cast<std::uint32_t>(problem_.coupled.terms.size()) - copy.first;
    }
    if (only_coupled) return;
    for_each_near_row(rows, [&](const RowRef& row, bool chained) {
        if (problem_.particles.size() > DirectSolver::max_particles) return;  // It is of no use now.
        problem_.rows.add({.a = particle_for(row.a()),
                           .b = particle_for(row.b()),
                           .normal = row.normal(),
                           .target = row[&RowBlock::target],
                           .mass = 1 / (rows.inverse_masses[row.a()] + rows.inverse_masses[row.b()]),
                           .impulse = row[&RowBlock::impulse],
                           .side_impulse = row[&RowBlock::side_impulse],
                           .friction = row[&RowBlock::friction],
                           .lean = chained ? duration_ * row[&RowBlock::inverse_size] : 0,
                           .hub = row[&RowBlock::hub],
                           .weight = row[&RowBlock::inverse_size]});
    });
}

void Solver::pick_brakes(const Rows& rows) {
    for (std::uint32_t i = 0; i < rows.brakes.size(); ++i) {
        const Brake& brake = rows.brakes[i];
        const std::uint32_t particle = particles_[brake.point];
        if (particle >= points_.size() || points_[particle] != brake.point) continue;
        const double mass = 1 / rows.inverse_masses[brake.point];
        problem_.brake_limits.add(brake.limit * mass);
        problem_.rows.add({.b = particle,
                           .normal = {1, 0},
                           .mass = mass,
                           .impulse = brake.change.x * mass,
                           .side_impulse = brake.change.y * mass,
                           .weight = brake.inverse_size,
                           .source = i});
    }
}

void Solver::put_back(Rows& rows, bool only_coupled) {
    for (std::size_t i = 1; i < points_.size(); ++i) rows.velocities[points_[i]] = problem_.particles[i].velocity;
    auto solved_coupled = problem_.coupled.rows.begin();
    for (CoupledRow& row : rows.coupled.rows) {
        if (row.acts) row.impulse = solved_coupled++->impulse;
    }
    if (only_coupled) return;
    auto solved = problem_.rows.begin();
    for_each_near_row(rows, [&](const RowRef& row, bool) {
        row[&RowBlock::impulse] = solved->impulse;
        row[&RowBlock::side_impulse] = solved->side_impulse;
        ++solved;
    });
    for (; solved != problem_.rows.end(); ++solved)
        rows.brakes[solved->source].change = Vec2{solved->impulse, solved->side_impulse} / solved->mass;
}

}  // namespace tautline::physics
