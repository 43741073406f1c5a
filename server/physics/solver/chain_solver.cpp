#include "server/physics/solver/chain_solver.hpp"

#include "server/physics/solver/string_law.hpp"

namespace tautline::physics {
namespace {

constexpr int max_revisions = 12;
constexpr double negligible = 1e-8;  // Of a string's length a second.
constexpr double nearly_taut = 1e-3;

/// Meets one string's demand as if it were alone, with its side damping. Returns the change, weighted.
double relax(const RowRef& row, std::vector<Vec2>& velocities, double duration) {
    const Vec2 normal = row.normal();
    const Vec2 velocity = velocities[row.b()] - velocities[row.a()];
    const double inverse_mass = row[&Batch::inverse_mass_a] + row[&Batch::inverse_mass_b];
    const double mass = 1 / inverse_mass;
    const double impulse = std::max(row[&Batch::impulse] + (row[&Batch::target] - dot(normal, velocity)) * mass, 0.0);
    const double damping = side_damping(impulse * duration * row[&Batch::weight], mass / row[&Batch::hub]);
    const double side =
        damping > 0 ? (row[&Batch::side_impulse] - cross(normal, velocity) * mass) * damping / (damping + mass) : 0;
    const double more = impulse - row[&Batch::impulse];
    const double more_side = side - row[&Batch::side_impulse];
    const Vec2 push = normal * more + perpendicular(normal) * more_side;
    velocities[row.a()] -= push * row[&Batch::inverse_mass_a];
    velocities[row.b()] += push * row[&Batch::inverse_mass_b];
    row[&Batch::impulse] = impulse;
    row[&Batch::side_impulse] = side;
    return (std::abs(more) + std::abs(more_side)) * inverse_mass * row[&Batch::weight];
}

}  // namespace

ChainSolver::Result ChainSolver::solve(Rows& rows, const Chain& chain, double duration) {
    Section& strings = rows.strings();
    if (chain.count == 1) return {relax(strings[chain.first], rows.velocities, duration)};

    read(rows, chain);
    Result result{0, false};
    for (int revision = 0; revision < max_revisions; ++revision) {
        const bool held = eliminate(1 / stiffness_for(rows.total_mass));
        if (revise_pulling()) continue;
        result = apply(rows, chain, duration);
        if (result.exact) return {result.change, held};
        break;
    }
    for (std::uint32_t i = 0; i < chain.count; ++i) {
        result.change = std::max(result.change, relax(strings[chain.first + i], rows.velocities, duration));
    }
    return result;
}

void ChainSolver::read(Rows& rows, const Chain& chain) {
    if (store_.size() <= chain.count) store_.resize(chain.count + 1);
    terms_ = std::span(store_).first(chain.count);
    store_[chain.count].coupling = store_[chain.count].change = 0;  // Spares the loops a test for the last row.
    Section& strings = rows.strings();
    Vec2 last_normal;
    Vec2 last_velocity = rows.velocities[strings[chain.first].a()];
    for (std::uint32_t i = 0; i < chain.count; ++i) {
        const RowRef row = strings[chain.first + i];
        const Vec2 normal = row.normal();
        const Vec2 velocity = rows.velocities[row.b()];
        Term& term = terms_[i];
        term.diagonal = row[&Batch::inverse_mass_a] + row[&Batch::inverse_mass_b];
        term.coupling = -row[&Batch::inverse_mass_a] * dot(normal, last_normal);
        term.shortfall = row[&Batch::target] - dot(normal, velocity - last_velocity);
        term.impulse = row[&Batch::impulse];
        term.weight = row[&Batch::weight];
        term.pulling = term.impulse > 0 || term.shortfall * term.weight > -nearly_taut;
        last_normal = normal;
        last_velocity = velocity;
    }
}

/// The Thomas algorithm, in which a row that is not pulling gives up its impulse. False if the chain had to give.
bool ChainSolver::eliminate(double min_pivot) {
    bool held = true;
    double inverse = 0;
    double change = 0;
    all_pull_ = true;
    for (std::size_t i = 0; i < terms_.size(); ++i) {
        Term& term = terms_[i];
        if (term.pulling) {
            double pivot = term.diagonal - term.coupling * term.coupling * inverse;
            if (pivot < min_pivot) [[unlikely]] {
                pivot = min_pivot;
                held = false;
            }
            inverse = 1 / pivot;
            change = (term.shortfall - term.coupling * change) * inverse;
        } else {
            inverse = 0;
            change = -term.impulse;
            all_pull_ = false;
        }
        term.ratio = store_[i + 1].coupling * inverse;
        term.change = change;
    }
    change = 0;
    for (std::size_t i = terms_.size(); i-- > 0;) {
        Term& term = terms_[i];
        change = term.change -= term.ratio * change;
        all_pull_ = all_pull_ && term.impulse + change >= 0;
    }
    return held;
}

bool ChainSolver::revise_pulling() {
    if (all_pull_) return false;
    bool revised = false;
    double last_change = 0;
    for (std::size_t i = 0; i < terms_.size(); ++i) {
        Term& term = terms_[i];
        const double gained =
            term.coupling * last_change + term.diagonal * term.change + store_[i + 1].coupling * store_[i + 1].change;
        const bool pulling =
            term.pulling ? term.impulse + term.change >= 0 : (term.shortfall - gained) * term.weight > negligible;
        revised = revised || pulling != term.pulling;
        term.pulling = pulling;
        last_change = term.change;
    }
    return revised;
}

/// The result is not exact if some string needs its side damping.
ChainSolver::Result ChainSolver::apply(Rows& rows, const Chain& chain, double duration) {
    Section& strings = rows.strings();
    double change = 0;
    double lean = 0;
    double side = 0;
    Vec2 last_push;
    for (std::uint32_t i = 0; i < chain.count; ++i) {
        const RowRef row = strings[chain.first + i];
        const Term& term = terms_[i];
        const Vec2 push = row.normal() * term.change;
        const double impulse = term.impulse + term.change;
        rows.velocities[row.a()] += (last_push - push) * row[&Batch::inverse_mass_a];
        row[&Batch::impulse] = impulse;
        change =
            std::max(change, (term.pulling ? std::abs(term.shortfall) : term.impulse * term.diagonal) * term.weight);
        lean = std::max(lean, impulse * term.weight * term.diagonal * row[&Batch::hub]);
        side = std::max(side, std::abs(row[&Batch::side_impulse]));
        last_push = push;
    }
    const RowRef last = strings[chain.first + chain.count - 1];
    rows.velocities[last.b()] += last_push * last[&Batch::inverse_mass_b];
    return {change, side == 0 && side_damping(lean * duration, 1) == 0};
}

}  // namespace tautline::physics
