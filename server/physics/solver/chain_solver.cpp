#include "server/physics/solver/chain_solver.hpp"

#include <cassert>
#include <ranges>
#include <utility>

#include "server/physics/solver/string_law.hpp"

namespace tautline::physics {
namespace {

constexpr int max_revisions = 12;
constexpr double negligible = 1e-8;  // Of a string's length a second.
constexpr double nearly_taut = 1e-3;
constexpr double undisturbed = 1e-6;  // A chain that was solved exactly and is still this near is left alone.

/// Meets one string's demand as if it were alone, with its side damping: q' = (q - m t.u) d / (d + m).
/// Returns the error.
double relax(const RowRef& row, Rows& rows, double duration) {
    std::vector<Vec2>& velocities = rows.velocities;
    const Vec2 normal = row.normal();
    const Vec2 velocity = velocities[row.b()] - velocities[row.a()];
    const double inverse_mass = rows.inverse_masses[row.a()] + rows.inverse_masses[row.b()];
    const double mass = 1 / inverse_mass;
    const double impulse =
        std::max(row[&RowBlock::impulse] + (row[&RowBlock::target] - dot(normal, velocity)) * mass, 0.0);
    const double damping = side_damping(impulse * duration * row[&RowBlock::inverse_size], mass / row[&RowBlock::hub]);
    const double side =
        damping > 0 ? (row[&RowBlock::side_impulse] - cross(normal, velocity) * mass) * damping / (damping + mass) : 0;
    const double more = impulse - row[&RowBlock::impulse];
    const double more_side = side - row[&RowBlock::side_impulse];
    const Vec2 push = normal * more + perpendicular(normal) * more_side;
    velocities[row.a()] -= push * rows.inverse_masses[row.a()];
    velocities[row.b()] += push * rows.inverse_masses[row.b()];
    row[&RowBlock::impulse] = impulse;
    row[&RowBlock::side_impulse] = side;
    return (std::abs(more) + std::abs(more_side)) * inverse_mass * row[&RowBlock::inverse_size];
}

}  // namespace

void ChainSolver::prepare(Rows& rows) {
    Section& strings = rows.strings();
    if (store_.size() <= strings.count()) store_.resize(strings.count() + 1);
    store_[strings.count()].coupling = store_[strings.count()].change = 0;
    progress_.resize(rows.chains.size());
    for (std::size_t number = 0; number < rows.chains.size(); ++number) {
        const Chain& chain = rows.chains[number];
        store_[chain.first].coupling = 0;
        if (chain.count == 1) continue;
        Vec2 last_normal;
        for (std::uint32_t i = chain.first; i < chain.first + chain.count; ++i) {
            const RowRef row = strings[i];
            assert((i == chain.first || row.a() == strings[i - 1].b()) && "each row of a chain starts at the last");
            Term& term = store_[i];
            term.normal = row.normal();
            term.inverse_mass_a = rows.inverse_masses[row.a()];
            term.diagonal = term.inverse_mass_a + rows.inverse_masses[row.b()];
            term.coupling = -term.inverse_mass_a * dot(row.normal(), last_normal);
            term.target = row[&RowBlock::target];
            term.inverse_size = row[&RowBlock::inverse_size];
            term.hub = row[&RowBlock::hub];
            term.row_impulse = &row[&RowBlock::impulse];
            term.row_side_impulse = &row[&RowBlock::side_impulse];
            term.a = row.a();
            last_normal = row.normal();
        }
        const RowRef last = strings[chain.first + chain.count - 1];
        progress_[number] = {last.b(), rows.inverse_masses[last.b()]};
    }
}

ChainSolver::Result ChainSolver::solve(Rows& rows, std::size_t number, double duration) {
    Section& strings = rows.strings();
    const Chain& chain = rows.chains[number];
    spend(10 + 6 * chain.count);
    if (chain.count == 1) return {relax(strings[chain.first], rows, duration)};

    Progress& progress = progress_[number];
    terms_ = std::span(store_).subspan(chain.first, chain.count);
    const double error = read(rows.velocities.data(), progress);
    if (progress.exact && error < undisturbed) return {error, true};
    Result result{0, false};
    for (int revision = 0; revision < max_revisions; ++revision) {
        spend(14 * chain.count);
        if (!std::exchange(progress.factorised, true)) progress.held = factorise(1 / stiffness_for(rows.total_mass));
        if (!substitute() && revise_pulling()) {
            progress.factorised = false;
            continue;
        }
        result = apply(rows.velocities.data(), progress, duration);
        break;
    }
    progress.exact = result.exact && progress.held;
    if (result.exact) return {result.change, progress.held};
    spend(25 * chain.count);
    for (std::uint32_t i = 0; i < chain.count; ++i) {
        result.change = std::max(result.change, relax(strings[chain.first + i], rows, duration));
    }
    return result;
}

void ChainSolver::answer(const Rows& rows, std::size_t number, Vec2* changes) {
    const Chain& chain = rows.chains[number];
    const Progress& progress = progress_[number];
    assert(progress.exact && "a chain answers by the factorisation that solved it");
    spend(10 + 8 * chain.count);
    terms_ = std::span(store_).subspan(chain.first, chain.count);
    double change = 0;
    for (Term& term : terms_) {
        const std::uint32_t b = &term == &terms_.back() ? progress.last_point : next(term).a;
        const double shortfall = dot(term.normal, changes[term.a] - changes[b]);
        term.change = change = shortfall * term.inverse_pivot - term.coupling * term.inverse_pivot * change;
    }
    change = 0;
    Vec2 later_push;
    std::uint32_t b = progress.last_point;
    for (const Term& term : terms_ | std::views::reverse) {
        change = term.change - term.ratio * change;
        const Vec2 push = term.normal * change;
        changes[b] += (push - later_push) * rows.inverse_masses[b];
        later_push = push;
        b = term.a;
    }
    changes[b] -= later_push * rows.inverse_masses[b];
}

/// Guesses which rows pull, and returns the most by which one of those misses its target, weighted.
double ChainSolver::read(const Vec2* velocities, Progress& progress) {
    double error = 0;
    bool same = progress.factorised;
    Vec2 later = velocities[progress.last_point];
    for (Term& term : terms_ | std::views::reverse) {
        const Vec2 velocity = velocities[term.a];
        term.shortfall = term.target - dot(term.normal, later - velocity);
        term.impulse = *term.row_impulse;
        const bool pulling = term.impulse > 0 || term.shortfall * term.inverse_size > -nearly_taut;
        same &= std::exchange(term.pulling, pulling) == pulling;
        if (pulling) error = std::max(error, std::abs(term.shortfall) * term.inverse_size);
        later = velocity;
    }
    progress.factorised = same;
    return error;
}

/// The first half of the Thomas algorithm. False if the chain has to give.
bool ChainSolver::factorise(double min_pivot) {
    bool held = true;
    double inverse = 0;
    for (Term& term : terms_) {
        double pivot = term.diagonal - term.coupling * term.coupling * inverse;
        if (term.pulling && pivot < min_pivot) [[unlikely]] {
            pivot = min_pivot;
            held = false;
        }
        term.inverse_pivot = inverse = term.pulling ? 1 / pivot : 0;
        term.ratio = next(term).coupling * inverse;
    }
    return held;
}

/// The second half, in which a row that is not pulling gives up its impulse. True if every row pulls, and rightly.
bool ChainSolver::substitute() {
    bool all_pull = true;
    double change = 0;
    for (Term& term : terms_) {
        all_pull &= term.pulling;
        term.change = change = term.pulling
                                   ? term.shortfall * term.inverse_pivot - term.coupling * term.inverse_pivot * change
                                   : -term.impulse;
    }
    change = 0;
    for (Term& term : terms_ | std::views::reverse) {
        change = term.change -= term.ratio * change;
        all_pull &= term.impulse + change >= 0;
    }
    return all_pull;
}

bool ChainSolver::revise_pulling() {
    bool revised = false;
    double last_change = 0;
    for (Term& term : terms_) {
        const double gained =
            term.coupling * last_change + term.diagonal * term.change + next(term).coupling * next(term).change;
        const bool pulling =
            term.pulling ? term.impulse + term.change >= 0 : (term.shortfall - gained) * term.inverse_size > negligible;
        revised = revised || pulling != term.pulling;
        term.pulling = pulling;
        last_change = term.change;
    }
    return revised;
}

/// The result is not exact if some string needs its side damping.
ChainSolver::Result ChainSolver::apply(Vec2* velocities, const Progress& progress, double duration) {
    double change = 0;
    double lean = 0;
    double side = 0;
    Vec2 last_push;
    for (const Term& term : terms_) {
        const Vec2 push = term.normal * term.change;
        const double impulse = term.impulse + term.change;
        velocities[term.a] += (last_push - push) * term.inverse_mass_a;
        *term.row_impulse = impulse;
        change = std::max(change,
                          (term.pulling ? std::abs(term.shortfall) : term.impulse * term.diagonal) * term.inverse_size);
        lean = std::max(lean, impulse * term.inverse_size * term.diagonal * term.hub);
        side = std::max(side, std::abs(*term.row_side_impulse));
        last_push = push;
    }
    velocities[progress.last_point] += last_push * progress.last_inverse_mass;
    return {change, side == 0 && side_damping(lean * duration, 1) == 0};
}

}  // namespace tautline::physics
