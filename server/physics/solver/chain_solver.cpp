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

/// The first half of the Thomas algorithm, a row at a time. Each pivot waits for the last, so whatever else a loop does
/// meanwhile costs next to nothing.
class ChainSolver::Elimination {
public:
    explicit Elimination(const Rows& rows) : min_pivot_(1 / stiffness_for(rows.total_mass)) {}

    void factorise(Term& term) {
        double pivot = term.diagonal - term.coupling * term.coupling * inverse_;
        if (term.pulling && pivot < min_pivot_) [[unlikely]] {
            pivot = min_pivot_;
            held_ = false;
        }
        term.inverse_pivot = inverse_ = term.pulling ? 1 / pivot : 0;
        term.ratio = next(term).coupling * inverse_;
    }

    /// A row that is not pulling gives up its impulse.
    void carry(Term& term) {
        term.change = change_ = term.pulling
                                    ? term.shortfall * term.inverse_pivot - term.coupling * term.inverse_pivot * change_
                                    : -term.impulse;
    }

    /// False if the chain has to give.
    [[nodiscard]] bool held() const { return held_; }

private:
    double min_pivot_;
    double inverse_ = 0;
    double change_ = 0;
    bool held_ = true;
};

void ChainSolver::prepare(Rows& rows) {
    Section& strings = rows.strings();
    if (store_.size() <= strings.count()) store_.resize(strings.count() + 1);
    store_[strings.count()].coupling = store_[strings.count()].change = 0;
    progress_.resize(rows.chains.size());
    if (!rows.chains.empty() && places_.size() < rows.velocities.size()) places_.resize(rows.velocities.size());
    for (std::uint32_t number = 0; number < rows.chains.size(); ++number) {
        const Chain& chain = rows.chains[number];
        store_[chain.first].coupling = store_[chain.first].change = 0;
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
            places_[term.a] = {number, i - chain.first};
            last_normal = row.normal();
        }
        const RowRef last = strings[chain.first + chain.count - 1];
        progress_[number] = {last.b(), rows.inverse_masses[last.b()]};
        places_[last.b()] = {number, chain.count};
    }
}

ChainSolver::Result ChainSolver::solve(Rows& rows, std::size_t number, double duration) {
    const Chain& chain = rows.chains[number];
    spend(10 + 6 * chain.count);
    if (chain.count == 1) return {relax(rows.strings()[chain.first], rows, duration)};

    terms_ = terms_of(chain);
    const double error = eliminate(rows, progress_[number], false);
    if (progress_[number].exact && error < undisturbed) return {error, true};
    return complete(rows, number, duration);
}

bool ChainSolver::eliminate(Rows& rows, std::size_t number, bool keeps_guess) {
    spend(10 + 6 * rows.chains[number].count);
    terms_ = terms_of(rows.chains[number]);
    eliminate(rows, progress_[number], keeps_guess);
    return progress_[number].held;
}

ChainSolver::Result ChainSolver::complete(Rows& rows, std::size_t number, double duration) {
    const Chain& chain = rows.chains[number];
    Progress& progress = progress_[number];
    terms_ = terms_of(chain);
    Result result{0, false};
    for (int revision = 0; revision < max_revisions; ++revision) {
        spend(14 * chain.count);
        if (substitute() || !revise_pulling()) {
            result = apply(rows.velocities.data(), progress, duration);
            break;
        }
        eliminate_again(rows, progress);
    }
    progress.exact = result.exact && progress.held;
    if (result.exact) return {result.change, progress.held};
    spend(25 * chain.count);
    for (std::uint32_t i = 0; i < chain.count; ++i) {
        result.change = std::max(result.change, relax(rows.strings()[chain.first + i], rows, duration));
    }
    return result;
}

ChainSolver::Wake ChainSolver::wake_of(const Rows& rows, std::uint32_t point, Vec2 direction,
                                       Scratch<double>& z) const {
    const auto [number, knot] = places_[point];
    if (rows.inverse_masses[point] == 0 || number >= rows.chains.size() || knot > rows.chains[number].count) return {};
    const std::uint32_t after = rows.chains[number].first + knot;
    const std::uint32_t last = rows.chains[number].first + rows.chains[number].count;
    if ((after < last ? store_[after].a : progress_[number].last_point) != point) return {};

    const Vec2 change = direction * rows.inverse_masses[point];
    const double in_later = after < last ? dot(store_[after].normal, change) : 0;
    const Wake wake = knot == 0 ? Wake{after, last, z.size(), {in_later, 0}}
                                : Wake{after - 1, last, z.size(), {-dot(store_[after - 1].normal, change), in_later}};
    spend(10 + 2 * (last - wake.first));
    z.resize(z.size() + last - wake.first);
    double value = z[wake.start] = wake.shortfalls[0];
    for (std::uint32_t i = 1; i < last - wake.first; ++i)
        z[wake.start + i] = value = (i == 1 ? wake.shortfalls[1] : 0) - store_[wake.first + i - 1].ratio * value;
    return wake;
}

double ChainSolver::speed_taken(const Wake& wake, std::span<const double> z) const {
    double speed = 0;
    for (std::uint32_t row = wake.first; row < wake.last; ++row)
        speed += z[wake.start + row - wake.first] * store_[row].change;
    return speed;
}

double ChainSolver::speed_taken(const Wake& wake, const Wake& other, std::span<const double> z) const {
    const std::uint32_t first = std::max(wake.first, other.first);
    if (wake.last != other.last) return 0;
    spend(wake.last - first);
    double speed = 0;
    for (std::uint32_t row = first; row < wake.last; ++row)
        speed += z[wake.start + row - wake.first] * z[other.start + row - other.first] * store_[row].inverse_pivot;
    return speed;
}

void ChainSolver::add_impulse(const Wake& wake, std::span<const double> z, double impulse) {
    for (std::uint32_t i = 0; i < wake.last - wake.first; ++i) {
        Term& term = store_[wake.first + i];
        if (i < wake.shortfalls.size()) term.shortfall += wake.shortfalls[i] * impulse;
        term.change += z[wake.start + i] * term.inverse_pivot * impulse;
    }
}

/// Reads the shortfalls, and guesses which rows pull. Returns the most by which one of those misses its target,
/// weighted.
double ChainSolver::eliminate(const Rows& rows, Progress& progress, bool keeps_guess) {
    const Vec2* const velocities = rows.velocities.data();
    const bool is_first = !std::exchange(progress.factorised, true);
    assert(!(keeps_guess && is_first) && "only a solve leaves a guess to keep");
    Elimination elimination(rows);
    double error = 0;
    bool same = true;
    Vec2 earlier = velocities[terms_.front().a];
    for (Term& term : terms_) {
        const Vec2 velocity = velocities[&term == &terms_.back() ? progress.last_point : next(term).a];
        term.shortfall = term.target - dot(term.normal, velocity - earlier);
        term.impulse = *term.row_impulse;
        const bool pulling =
            keeps_guess ? term.pulling : term.impulse > 0 || term.shortfall * term.inverse_size > -nearly_taut;
        same &= std::exchange(term.pulling, pulling) == pulling;
        if (pulling) error = std::max(error, std::abs(term.shortfall) * term.inverse_size);
        if (is_first) elimination.factorise(term);
        elimination.carry(term);
        earlier = velocity;
    }
    if (is_first) progress.held = elimination.held();
    if (!is_first && !same) eliminate_again(rows, progress);
    return error;
}

/// For another guess.
void ChainSolver::eliminate_again(const Rows& rows, Progress& progress) {
    Elimination elimination(rows);
    for (Term& term : terms_) {
        elimination.factorise(term);
        elimination.carry(term);
    }
    progress.held = elimination.held();
}

/// The second half of the Thomas algorithm. True if every row pulls, and rightly.
bool ChainSolver::substitute() {
    bool all_pull = true;
    double change = 0;
    for (Term& term : terms_ | std::views::reverse) {
        change = term.change -= term.ratio * change;
        all_pull &= term.pulling && term.impulse + change >= 0;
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
